// Selections, hits and counts as streams.
#include <deque>
#include <unordered_map>

#include "engine/arrow/batch_arrays.h"
#include "engine/read/access.h"
#include "query/select/row_cursor.h"
#include "stemdb/syntax.h"

namespace stemdb::engine::arrow {
namespace {

/// Builds one column of a Batch, a row at a time. The labels that it is given must outlive it.
class ColumnBuilder {
 public:
  explicit ColumnBuilder(std::string name) : column_{std::move(name)} {}

  /// Null stands for no value, in these two.
  void add_label(const std::string* label) {
    column_.present.push_back(label != nullptr);
    column_.codes.push_back(label != nullptr ? code_of(*label) : 0);
  }
  void add_node(const NodeId* node) {
    column_.present.push_back(node != nullptr);
    column_.codes.push_back(node != nullptr ? *node : 0);
  }

  void add_value(const Channel& channel, const Event& event) {
    const std::string& name = channel.name;
    const bool present = event.has(name);
    const ValueType type = channel.value_type();
    if (type == ValueType::label || type == ValueType::text)
      return add_label(present ? &event.label(name) : nullptr);
    column_.present.push_back(present);
    if (type == ValueType::labels) {
      const auto labels = present ? event.labels(name) : std::span<const std::string>{};
      column_.sizes.push_back(labels.size());
      for (const std::string& label : labels) column_.codes.push_back(code_of(label));
      return;
    }
    const Vector numbers =
        present ? numbers_of(type, name, event) : Vector(channel.numbers_per_value());
    if (numbers.size() != channel.numbers_per_value())
      refuse("'{}' has {} parts, not {}", name, channel.numbers_per_value(), numbers.size());
    column_.numbers.insert(column_.numbers.end(), numbers.begin(), numbers.end());
  }

  BatchColumn finish() { return std::move(column_); }

 private:
  static Vector numbers_of(ValueType type, const std::string& name, const Event& event) {
    if (type == ValueType::number) return {event.number(name)};
    if (type == ValueType::place) return {event.geo(name).latitude, event.geo(name).longitude};
    if (type == ValueType::bits) return {event.bits(name).begin(), event.bits(name).end()};
    return event.vector(name);
  }

  std::uint32_t code_of(const std::string& label) {
    const auto [entry, is_new] = codes_.try_emplace(label, codes_.size());
    if (is_new) column_.labels.push_back(label);
    return entry->second;
  }

  BatchColumn column_;
  std::unordered_map<std::string_view, std::uint32_t> codes_;
};

/// What `cell` gives for each item.
template <class Item>
auto cells_of(std::span<const Item> items, const auto& cell) {
  std::vector<std::decay_t<std::invoke_result_t<decltype(cell), const Item&>>> cells;
  cells.reserve(items.size());
  for (const Item& item : items) cells.push_back(std::invoke(cell, item));
  return cells;
}

template <class SomeHit>
Batch batch_of(const Schema& schema, std::span<const SomeHit> hits) {
  Batch batch{cells_of(hits, [](const Hit& hit) { return hit.event.id; }),
              cells_of(hits, [](const Hit& hit) { return hit.event.time; }),
              cells_of(hits, [](const Hit& hit) { return hit.event.end; })};
  for (const Channel& channel : schema.channels) {
    ColumnBuilder column{channel.name};
    for (const Hit& hit : hits) column.add_value(channel, hit.event);
    batch.columns.push_back(column.finish());
  }
  for (const Field& field : schema.fields) {
    ColumnBuilder column{field.name};
    for (const Hit& hit : hits) {
      const auto node = hit.event.nodes.find(field.name);
      column.add_node(node != hit.event.nodes.end() ? &node->second : nullptr);
    }
    batch.columns.push_back(column.finish());
  }
  return batch;
}

template <class SomeHit>
Array hit_table(const Schema& schema, std::span<const SomeHit> hits) {
  std::vector<Array> columns = event_arrays(schema, batch_of(schema, hits));
  columns.insert(columns.begin() + 1, plain_array("_score", "g", cells_of(hits, &Hit::score)));
  if constexpr (std::is_same_v<SomeHit, FleetHit>) {
    ColumnBuilder stores{"_store"};
    for (const FleetHit& hit : hits) stores.add_label(&hit.store);
    columns.push_back(label_array(stores.finish()));
  }
  return table_of(std::move(columns));
}

/// Bytes in a batch, roughly. A missing vector takes its room too.
std::size_t weight_of(const Schema& schema, const Hit& hit) {
  std::size_t bytes = 0;
  for (const Channel& channel : schema.channels)
    bytes += channel.numbers_per_value() * sizeof(double);
  for (const auto& [name, value] : hit.event.values) {
    if (const auto* text = std::get_if<std::string>(&value)) bytes += text->size();
    if (const auto* labels = std::get_if<Labels>(&value))
      bytes += labels->size() * sizeof(Labels::value_type);
  }
  return bytes;
}

Array group_labels(const Schema& schema, const std::string& name, std::size_t place,
                   std::span<const Group> groups) {
  if (schema.find_field(name) != nullptr) {
    const auto nodes = cells_of(groups, [&](const Group& group) -> std::optional<std::int64_t> {
      const auto& label = group.labels[place];
      return label ? parse_number(*label) : std::nullopt;
    });
    return plain_array(name, "l", nodes);
  }
  ColumnBuilder column{name};
  for (const Group& group : groups) {
    const auto& label = group.labels[place];
    column.add_label(label ? &*label : nullptr);
  }
  return label_array(column.finish());
}

Array group_table(const Schema& schema, const Counting& counting, std::span<const Group> groups) {
  std::vector<Array> columns;
  for (std::size_t i = 0; i < counting.by.size(); ++i)
    columns.push_back(group_labels(schema, counting.by[i], i, groups));
  const auto add = [&](std::string name, std::string format, const auto& cell) {
    columns.push_back(plain_array(std::move(name), std::move(format), cells_of(groups, cell)));
  };
  const std::string times = time_format(
      schema.zone == simulated_zone ? schema.zone : counting.zone.value_or(schema.zone));
  if (counting.per) add("_period", times, &Group::period);
  add("_events", "l", &Group::events);
  add("_covered", "tDu", &Group::covered);
  add("_first", times, &Group::first);
  add("_last", times, &Group::last);
  for (std::size_t i = 0; i < counting.of.size(); ++i) {
    const auto add_part = [&](const char* suffix, double Summary::*part) {
      add(counting.of[i] + suffix, "g", [&](const Group& group) {
        const std::optional<Summary>& summary = group.of[i];
        return summary ? std::optional{*summary.*part} : std::nullopt;
      });
    };
    add_part(".least", &Summary::least);
    add_part(".mean", &Summary::mean);
    add_part(".greatest", &Summary::greatest);
  }
  return table_of(std::move(columns));
}

/// Makes all its batches now, by `table`, so that the items need not outlive it.
template <class Item>
ArrowArrayStream stream_of_items(std::span<const Item> items, const auto& weigh,
                                 const auto& table) {
  std::deque<Array> batches;
  while (!items.empty()) {
    std::size_t count = 0;
    for (std::size_t weight = 0;
         count < std::min(items.size(), batch_rows) && weight < query::max_batch_weight; ++count)
      weight += weigh(items[count]);
    batches.push_back(table(items.first(count)));
    items = items.subspan(count);
  }
  batches.emplace_back();
  return stream_of(table(items), [left = std::move(batches)]() mutable {
    Array batch = std::move(left.front());
    left.pop_front();
    return batch;
  });
}

template <class SomeHit>
ArrowArrayStream hit_stream(const Schema& schema, std::span<const SomeHit> hits) {
  return stream_of_items(
      hits, [&](const Hit& hit) { return weight_of(schema, hit); },
      [&](std::span<const SomeHit> some) { return hit_table(schema, some); });
}

}  // namespace
}  // namespace stemdb::engine::arrow

namespace stemdb {

ArrowArrayStream to_arrow(const Reader& reader, const Selection& selection) {
  using namespace engine::arrow;
  const Snapshot snapshot = engine::Access::snapshot(engine::Access::view(reader));
  const auto next = [schema = selection.part_of(snapshot.schema()),
                     cursor = std::make_shared<Cursor>(snapshot.select(selection))](
                        std::size_t rows = batch_rows) {
    return table_of(event_arrays(schema, cursor->next_batch(rows)));
  };
  return stream_of(next(0), next);
}

ArrowArrayStream to_arrow(const Schema& schema, std::span<const Hit> hits) {
  return engine::arrow::hit_stream(schema, hits);
}

ArrowArrayStream to_arrow(const Schema& schema, std::span<const FleetHit> hits) {
  return engine::arrow::hit_stream(schema, hits);
}

ArrowArrayStream to_arrow(const Schema& schema, const Counting& counting,
                          std::span<const Group> groups) {
  using namespace engine::arrow;
  for (const Group& group : groups) {
    if (group.labels.size() != counting.by.size() || group.of.size() != counting.of.size())
      engine::refuse("the groups are not those of this count");
  }
  return stream_of_items(
      groups, [](const Group& /*group*/) { return 0; },
      [&](std::span<const Group> some) { return group_table(schema, counting, some); });
}

}  // namespace stemdb
