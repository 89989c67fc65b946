// The store line, the properties and the labels.
#include "engine/upkeep/archive/sections.h"
#include "stemdb/limits.h"

namespace stemdb::engine::upkeep {

using storage::ShelfKind;
using storage::TableId;

struct PropertyLine {
  std::string key{};
  std::string value{};
};

struct LabelsLine {
  std::string channel{};
  storage::LabelCode first = 0;
  std::vector<std::optional<std::string>> texts{};  ///< Empty where a label was erased.
};

inline auto names_of(Enum<Kind> /*type*/) { return kind_names(); }
constexpr auto names_of(Enum<Precision> /*type*/) { return std::array{"float64", "float32"}; }
constexpr auto names_of(Enum<Metric> /*type*/) {
  return std::array{"distance", "cosine", "rotation"};
}

// clang-format off
void members(Channel& x, auto& member) {
  member("name", x.name)("kind", x.kind)("dimensions", x.dimensions)("precision", x.precision)
        ("metric", x.metric)("scale", x.scale)("columns", x.columns)("separator", x.separator)
        .if_set("period", x.period).if_set("language", x.language);
}
void members(Field& x, auto& member) {
  member("name", x.name)("channels", x.channels)("vigilance", x.vigilance)("weight", x.weight)
        ("alpha", x.alpha)("beta", x.beta).if_set("size", x.size);
}
void members(Schema& x, auto& member) {
  member("channels", x.channels)("fields", x.fields)("zone", x.zone)("time_scale", x.time_scale)
        ("time_columns", x.time_columns)("end_columns", x.end_columns);
}
void members(StoreLine& x, auto& member) {
  member("schema", x.schema)("last_event", x.last_event)("last_mem", x.last_mem)
        ("last_script", x.last_script)("last_episode", x.last_episode);
}
void members(PropertyLine& x, auto& member) { member("key", x.key)("value", x.value); }
void members(LabelsLine& x, auto& member) {
  member("channel", x.channel)("first", x.first)("texts", x.texts);
}
// clang-format on

void write_head(const query::Source& source, ArchiveWriter& lines) {
  constexpr std::size_t labels_per_line = 256;
  const storage::Root& root = source.root;
  lines.put("store", StoreLine{source.catalog.schema, root.table(TableId::events).next_id - 1,
                               root.table(TableId::mems).next_id - 1,
                               static_cast<ScriptVersion>(root.shelf({ShelfKind::scripts}).counter),
                               root.shelf({ShelfKind::episodes}).counter});
  for (const auto& [key, value] : storage::read_properties(source.records, root.properties)) {
    lines.put("property", PropertyLine{key, value});
  }
  source.catalog.for_each_label_channel([&](const Channel& channel, std::size_t column) {
    const storage::Dictionary dictionary = source.dictionary(column);
    storage::LabelReader texts = dictionary.texts();
    for (storage::LabelCode code = 0; code < dictionary.code_limit();) {
      LabelsLine line{channel.name, code};
      for (; code < dictionary.code_limit() && line.texts.size() < labels_per_line; ++code) {
        line.texts.emplace_back(texts.find(code));
      }
      lines.put("labels", std::move(line));
    }
  });
}

StoreLine read_store_line(ArchiveReader& lines) {
  auto store = lines.take<StoreLine>("store");
  if (!store) refuse("expected the 'store' line");
  return std::move(*store);
}

void restore_head(const StoreLine& store, ArchiveReader& lines, Draft& draft) {
  constexpr std::uint64_t max_id = std::uint64_t{1} << 59;  // Leaves room on a shelf.
  if (std::max({store.last_event, store.last_mem, store.last_episode}) > max_id) {
    refuse("ids go up to {}", max_id);
  }
  draft.table(TableId::events).next_id = store.last_event + 1;
  draft.table(TableId::mems).next_id = store.last_mem + 1;
  draft.shelf({ShelfKind::scripts}).set_counter(store.last_script);
  draft.shelf({ShelfKind::episodes}).set_counter(store.last_episode);

  storage::Properties properties;
  while (auto line = lines.take<PropertyLine>("property")) {
    expect_text(line->key, limits::label_bytes, "the key of a", "property");
    expect_text(line->value, limits::property_bytes, "property", line->key);
    properties[line->key] = std::move(line->value);
  }
  draft.set_properties(properties);

  std::map<std::size_t, std::uint64_t> next_codes;  // By column.
  while (const auto line = lines.take<LabelsLine>("labels")) {
    const Channel& channel = draft.catalog().schema.channel(line->channel);
    if (!channel.has_labels()) refuse("'{}' has no labels", channel.name);
    const std::size_t column = draft.catalog().column_of(channel);
    std::uint64_t& code = next_codes[column];
    if (line->first != code) refuse("the next code of '{}' is {}", channel.name, code);
    for (const auto& text : line->texts) {
      if (text) {
        channel.check(*text);
        if (draft.labels(column).intern(*text) != code) refuse("label {} repeats another", code);
      } else {
        draft.labels(column).skip();
      }
      ++code;
    }
    draft.checkpoint();
  }
}

}  // namespace stemdb::engine::upkeep
