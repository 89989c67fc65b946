#include "engine/write/scales.h"

#include "storage/table/table_reader.h"

namespace stemdb::engine {

AutoScales::AutoScales(storage::ShelfWriter& shelf, const storage::Table& events)
    : shelf_(shelf), events_(events), rows_(events.extent().rows) {}

void AutoScales::observe(const storage::Catalog& catalog, const storage::Rows& rows) {
  rows_ += rows.size();
  for (std::size_t i = 0; i < catalog.schema.channels.size(); ++i) {
    const Channel& channel = catalog.schema.channels[i];
    const std::size_t column = catalog.channel_columns[i];
    const storage::Column& cells = rows.columns[column];
    if (!channel.has_auto_scale() || cells.bytes(rows.all()).empty()) continue;
    if (!open_.contains(column)) {
      if (!storage::concerns_sample(shelf_, column, rows)) continue;
      const auto stored = shelf_.find(column);
      open_.emplace(column, Open{stored ? storage::ScaleSample{channel.dimensions, *stored}
                                        : storage::ScaleSample{channel.dimensions}});
    }
    Open& open = open_.at(column);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (cells.has(row))
        open.changed |= open.sample.offer(rows.times[row], cells.values<double>(row));
    }
  }
}

void AutoScales::note_erased(std::uint64_t rows, const std::set<std::size_t>& concerned) {
  rows_ -= rows;
  stale_.insert(concerned.begin(), concerned.end());
  for (const auto& [column, open] : open_) stale_.insert(column);
}

void AutoScales::redefine(const storage::Catalog& before, const storage::Catalog& after) {
  for (std::size_t i = 0; i < before.schema.channels.size(); ++i) {
    if (before.schema.channels[i].has_auto_scale() != after.schema.channels[i].has_auto_scale()) {
      stale_.insert(before.channel_columns[i]);
    }
  }
}

void AutoScales::start_again(const storage::Catalog& catalog) {
  shelf_.for_each([&](std::uint64_t column, storage::Ref /*ref*/) { shelf_.erase(column); });
  open_.clear();
  stale_ = {catalog.channel_columns.begin(), catalog.channel_columns.end()};
}

void AutoScales::update(const storage::Catalog& catalog) {
  const std::uint64_t rows = events_.extent().rows;
  for (std::size_t i = 0; i < catalog.schema.channels.size(); ++i) {
    const std::size_t column = catalog.channel_columns[i];
    if (!catalog.schema.channels[i].has_auto_scale()) {
      if (stale_.contains(column)) shelf_.erase(column);
    } else if (rows != rows_ || stale_.contains(column)) {
      resample(catalog.layout, column);
    } else if (const auto open = open_.find(column); open != open_.end() && open->second.changed) {
      open->second.sample.put(shelf_, column);
    }
  }
  rows_ = rows;
  open_.clear();
  stale_.clear();
}

void AutoScales::resample(const storage::Layout& layout, std::size_t column) {
  storage::ScaleSample sample{layout[column].dimensions};
  storage::for_each_cell<double>(shelf_.records(), events_, layout, column,
                                 [&](std::int64_t time, auto value) { sample.offer(time, value); });
  if (sample.empty()) return shelf_.erase(column);
  sample.put(shelf_, column);
}

Schema with_sampled_scales(Schema schema, const storage::Catalog& catalog,
                           const storage::Shelf& samples) {
  for (Channel& channel : schema.channels) {
    const auto column = catalog.column_of(channel.name);
    if (!channel.has_auto_scale() || !column) continue;
    if (const auto scale = storage::sampled_scale(samples, *column)) channel.scale = {*scale};
  }
  return schema;
}

}  // namespace stemdb::engine
