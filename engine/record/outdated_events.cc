#include "engine/record/outdated_events.h"

#include <fmt/core.h>

#include "engine/schema/schema_rules.h"
#include "engine/upkeep/alter/conversion.h"

namespace stemdb::engine {
namespace {

// Finds or adds a channel like `old`, and returns its name.
std::string refuge_for(Transaction& write, Channel old, const std::string& name) {
  storage::Catalog catalog = write.draft().catalog();
  old.columns.clear();
  old.name = name + "_unconverted";
  for (int copy = 2; catalog.column_of(old.name); ++copy) {
    const Channel* there = catalog.schema.find_channel(old.name);
    if (there != nullptr && holds_alike(*there, old)) return old.name;
    old.name = fmt::format("{}_unconverted_{}", name, copy);
  }
  catalog.add(old);
  write.redefine(std::move(catalog));
  return old.name;
}

}  // namespace

void append_outdated(Transaction& write, const storage::Catalog& known, const Event& event) {
  Event carried{event.time, event.end};
  for (const auto& [name, value] : event.values) {
    const Channel& from = known.schema.channel(name);
    const Channel* to = write.draft().catalog().with_serial(known.serial_of(from));
    if (to == nullptr) continue;
    if (auto converted = upkeep::convert(value, from, *to)) {
      carried.set(to->name, std::move(*converted));
    } else {
      carried.set(refuge_for(write, from, to->name), value);
    }
  }
  write.append(carried);
}

void append_outdated(Transaction& write, const storage::Catalog& known, const Batch& batch) {
  std::vector<std::size_t> next_codes(batch.columns.size());
  for (std::size_t row = 0; row < batch.times.size(); ++row) {
    Event event{batch.times[row], batch.ends.empty() ? std::nullopt : batch.ends[row]};
    for (std::size_t i = 0; i < batch.columns.size(); ++i) {
      const BatchColumn& column = batch.columns[i];
      const Channel* channel = known.schema.find_channel(column.channel);
      if (channel == nullptr) continue;  // A field's.
      const bool is_set = channel->value_type() == ValueType::labels;
      const std::size_t first = next_codes[i];
      next_codes[i] += is_set ? column.sizes[row] : 1;
      if (!column.has(row)) continue;
      if (const std::size_t parts = channel->numbers_per_value(); parts != 0) {
        const auto numbers = std::span{column.numbers}.subspan(row * parts, parts);
        event.set(channel->name, Vector{numbers.begin(), numbers.end()});
        continue;
      }
      Labels labels;
      for (std::size_t at = first; at < next_codes[i]; ++at)
        labels.push_back(column.labels[column.codes[at]]);
      event.set(channel->name, is_set ? Value{labels} : Value{labels[0]});
    }
    append_outdated(write, known, event);
  }
}

}  // namespace stemdb::engine
