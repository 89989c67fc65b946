// Writes a commit as the lines of an archive. Indexes are left out: restore builds them again.
#include "engine/episodes/store/dropped_tally.h"
#include "engine/fields/query/field_reader.h"
#include "engine/read/cursor.h"
#include "engine/upkeep/archive_lines.h"
#include "engine/upkeep/commit_view.h"

namespace stemdb::engine::upkeep {
namespace {

using storage::ShelfKind;
using storage::TableId;
using Emit = std::function<void(Line)>;

constexpr std::size_t labels_per_line = 256;

void emit_labels(const Channel& channel, const storage::Dictionary& dictionary, const Emit& emit) {
  for (storage::LabelCode code = 0; code < dictionary.code_limit();) {
    LabelsLine line{channel.name, code};
    for (; code < dictionary.code_limit() && line.texts.size() < labels_per_line; ++code) {
      line.texts.emplace_back(dictionary.find_text(code));
    }
    emit(std::move(line));
  }
}

void emit_nodes(const fields::FieldReader& field, const Emit& emit) {
  emit(FieldLine{field.layout().name, field.header().scales});
  NodeId next = 0;
  const auto emit_removed_before = [&](NodeId id) {
    while (next < id) emit(NodeLine{next++});
  };
  field.for_each(0, [&](NodeId id, const storage::NodeRecord& node) {
    emit_removed_before(id);
    emit(NodeLine{next++, node});
    return true;
  });
  emit_removed_before(field.header().next_node);
}

template <class RowLine>
void emit_rows(std::shared_ptr<const View> view, const Emit& emit) {
  Cursor::Impl cursor{std::move(view), {}};
  for (Event event; cursor.next(event);) emit(RowLine{event});
}

// In the schema's order, which unlike that of the columns is the same in a restored store.
void emit_dropped(const query::Source& source, const Emit& emit) {
  const std::vector<std::string> names = source.catalog.column_names();
  const auto emit_column = [&](std::size_t column) {
    episodes::for_each_dropped(source, column, [&](storage::DroppedGroup group) {
      DroppedLine line;
      if (column != storage::episode_column) line.channel = names[column];
      for (const auto& label : group.shared) line.shared[names[label.column]].push_back(label.code);
      line.group = std::move(group);
      emit(std::move(line));
    });
  };
  std::ranges::for_each(source.catalog.channel_columns, emit_column);
  std::ranges::for_each(source.catalog.field_columns, emit_column);
  emit_column(storage::episode_column);
}

void emit_store(const std::shared_ptr<const View>& view, const Emit& emit) {
  const query::Source& source = view->source();
  const storage::Root& root = source.root;
  emit(StartLine{});
  emit(StoreLine{view->schema(), root.table(TableId::events).next_id - 1,
                 root.table(TableId::mems).next_id - 1,
                 static_cast<ScriptVersion>(root.shelf({ShelfKind::scripts}).counter),
                 root.shelf({ShelfKind::episodes}).counter});
  for (const auto& [key, value] : storage::read_properties(source.records, root.properties)) {
    emit(PropertyLine{key, value});
  }
  for_each_label_channel(source.catalog, [&](const Channel& channel, std::size_t column) {
    emit_labels(channel, source.dictionary(column), emit);
  });
  for (const Field& field : view->schema().fields) emit_nodes({view, field.name}, emit);
  emit_rows<EventLine>(view, emit);
  emit_rows<MemLine>(view->of(TableId::mems), emit);
  source.shelf({ShelfKind::scripts}).for_each([&](std::uint64_t /*version*/, storage::Ref ref) {
    emit(storage::decode_script(source.records.get(ref)));
  });
  source.shelf({ShelfKind::episodes}).for_each([&](std::uint64_t /*id*/, storage::Ref ref) {
    emit(storage::decode_episode(source.records.get(ref)));
  });
  emit_dropped(source, emit);
}

}  // namespace
}  // namespace stemdb::engine::upkeep

namespace stemdb {

void write_archive(const std::filesystem::path& store,
                   const std::function<void(std::string_view line)>& write) {
  using namespace engine::upkeep;
  LineSum sum;
  const auto emit = [&](Line line) {
    std::string text = format_line(std::move(line));
    sum.add(text);
    write(text += '\n');
  };
  emit_store(view_of(open_sound(store)), emit);
  emit(EndLine{sum.text()});
}

}  // namespace stemdb
