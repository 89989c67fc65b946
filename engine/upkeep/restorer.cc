#include "engine/upkeep/restorer.h"

#include <utility>

#include "engine/values/cells.h"
#include "engine/values/refusal.h"
#include "engine/write/event_encoder.h"
#include "stemdb/limits.h"

namespace stemdb::engine::upkeep {
namespace {

using storage::ShelfKind;
using storage::TableId;

constexpr std::size_t max_waiting_weight = std::size_t{16} << 20;
constexpr std::uint64_t max_id = std::uint64_t{1} << 59;  // Leaves room on a shelf.

void expect_new_id(const storage::Shelf& shelf, std::uint64_t id, std::string_view what) {
  if (id == 0 || id > shelf.counter()) refuse("{} {} was never given out", what, id);
  if (shelf.ref(id)) refuse("{} {} comes twice", what, id);
}

}  // namespace

Restorer::Restorer(Draft& draft, const StoreLine& store)
    : draft_(draft),
      rows_(draft.catalog().layout.size()),
      episodes_(draft.shelf({ShelfKind::episodes}), draft.shelf({ShelfKind::episode_index})) {
  if (std::max({store.last_event, store.last_mem, store.last_episode}) > max_id) {
    refuse("ids go up to {}", max_id);
  }
  draft.table(TableId::events).next_id = store.last_event + 1;
  draft.table(TableId::mems).next_id = store.last_mem + 1;
  draft.shelf({ShelfKind::scripts}).set_counter(store.last_script);
  draft.shelf({ShelfKind::episodes}).set_counter(store.last_episode);
}

void Restorer::add(Line line) {
  // Nodes belong to the section of their field.
  const std::size_t section = line.index() - (std::holds_alternative<NodeLine>(line) ? 1 : 0);
  if (section < section_) refuse("this line belongs earlier in the archive");
  if (std::exchange(section_, section) != section) finish_section();

  if (auto* property = std::get_if<PropertyLine>(&line)) {
    expect_text(property->key, limits::label_bytes, "the key of a", "property");
    expect_text(property->value, limits::property_bytes, "property", property->key);
    properties_[property->key] = std::move(property->value);
  } else if (const auto* labels = std::get_if<LabelsLine>(&line)) {
    add_labels(*labels);
  } else if (const auto* field = std::get_if<FieldLine>(&line)) {
    add_field(*field);
  } else if (auto* node = std::get_if<NodeLine>(&line)) {
    add_node(std::move(*node));
  } else if (const auto* event = std::get_if<EventLine>(&line)) {
    add_row(TableId::events, event->event);
  } else if (const auto* mem = std::get_if<MemLine>(&line)) {
    add_row(TableId::mems, mem->event);
  } else if (const auto* script = std::get_if<storage::Script>(&line)) {
    add_script(*script);
  } else if (const auto* episode = std::get_if<storage::Episode>(&line)) {
    add_episode(*episode);
  } else if (auto* dropped = std::get_if<DroppedLine>(&line)) {
    add_dropped(std::move(*dropped));
  } else {
    refuse("another archive starts here, before the first has ended");
  }
  draft_.checkpoint();
}

void Restorer::finish() {
  finish_section();
  episodes_.flush();
  dropped_.save(draft_);
  draft_.set_properties(properties_);
}

void Restorer::finish_section() {
  if (nodes_) nodes_->finish();
  nodes_.reset();
  flush_rows();
}

void Restorer::add_labels(const LabelsLine& line) {
  const Channel& channel = draft_.catalog().schema.channel(line.channel);
  if (!channel.has_labels()) {
    refuse("'{}' has no labels", channel.name);
  }
  const std::size_t column = draft_.catalog().column_of(channel.name).value_or(0);
  std::uint64_t& code = next_codes_[column];
  if (line.first != code) refuse("the next code of '{}' is {}", channel.name, code);
  for (const auto& text : line.texts) {
    if (text) {
      channel.check(*text);
      if (draft_.labels(column).intern(*text) != code) refuse("label {} repeats another", code);
    } else {
      draft_.labels(column).skip();
    }
    ++code;
  }
}

void Restorer::add_field(const FieldLine& line) {
  const Schema& schema = draft_.catalog().schema;
  const Field* field = schema.find_field(line.name);
  if (field == nullptr || !fields_.insert(line.name).second) {
    refuse("the field is not in the schema, or comes twice");
  }
  finish_section();
  nodes_.emplace(draft_, field - schema.fields.data(), line.scales);
}

void Restorer::add_node(NodeLine line) {
  if (!nodes_) refuse("a node needs a field before it");
  if (line.id != nodes_->next_id()) refuse("the next node is {}", nodes_->next_id());
  nodes_->add(std::move(line.node));
}

void Restorer::add_row(TableId table, const Event& event) {
  const storage::Catalog& catalog = draft_.catalog();
  if (event.id == 0 || event.id >= draft_.table(table).next_id) {
    refuse("id {} was never given out", event.id);
  }
  table_ = table;
  EventEncoder{catalog.schema, event}.encode(draft_, rows_);
  rows_.ids.push_back(event.id);
  std::size_t placed = 0;
  for (std::size_t i = 0; i < catalog.field_columns.size(); ++i) {
    storage::Column& column = rows_.columns[catalog.field_columns[i]];
    if (const auto node = event.nodes.find(catalog.schema.fields[i].name);
        node != event.nodes.end()) {
      column.push(storage::bytes_of_one(node->second));
      ++placed;
    } else {
      column.push_missing();
    }
  }
  if (placed != event.nodes.size()) refuse("'nodes' names a field that is not in the schema");
  if (rows_.weight(rows_.all()) + rows_.size() * rows_.columns.size() * 5 > max_waiting_weight) {
    flush_rows();
  }
}

void Restorer::flush_rows() {
  draft_.table_writer(table_).insert(std::exchange(rows_, storage::Rows{rows_.columns.size()}));
}

void Restorer::add_script(const storage::Script& script) {
  storage::ShelfWriter& shelf = draft_.shelf({ShelfKind::scripts});
  expect_new_id(shelf, script.version, "script");
  shelf.put(script.version, storage::encode_script(script));
}

void Restorer::add_episode(const storage::Episode& episode) {
  expect_new_id(draft_.shelf({ShelfKind::episodes}), episode.id, "episode");
  episodes_.put(episode);
}

void Restorer::add_dropped(DroppedLine line) {
  const auto column_of = [&](const std::string& name) {
    const auto column = draft_.catalog().column_of(name);
    if (!column || draft_.catalog().layout[*column].shape != storage::Shape::labels) {
      refuse("'{}' has no labels", name);
    }
    return static_cast<std::uint32_t>(*column);
  };
  line.group.subject.column = line.channel ? column_of(*line.channel) : storage::episode_column;
  for (const auto& [name, codes] : line.shared) {
    for (const auto code : codes) line.group.shared.push_back({column_of(name), code});
  }
  std::ranges::sort(line.group.shared);
  dropped_.add(std::move(line.group));
}

}  // namespace stemdb::engine::upkeep
