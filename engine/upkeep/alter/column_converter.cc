#include "engine/upkeep/alter/column_converter.h"

#include "engine/upkeep/alter/conversion.h"
#include "stemdb/syntax.h"

namespace stemdb::engine::upkeep {

ColumnConverter::ColumnConverter(const query::Source& source, const Channel& from,
                                 const Channel& to, const std::vector<std::string>& missing)
    : from_(from),
      to_(to),
      missing_(missing),
      position_(&from - source.catalog.schema.channels.data()),
      column_(source.catalog.column_of(from)),
      // Every channel may have a converter at once.
      max_known_bytes_((std::size_t{64} << 20) / source.catalog.schema.channels.size()),
      decoder_(source) {}

void ColumnConverter::find(const storage::Column& cells, std::size_t row, Outcome& outcome) {
  decoder_.read_value(position_, cells, row, outcome.before);
  const auto* number = std::get_if<double>(&outcome.before);
  outcome.is_missing = std::ranges::any_of(missing_, [&](const std::string& word) {
    return number != nullptr ? parse_number(word) == *number
                             : word == spelling_of(outcome.before, from_);
  });
  outcome.after = outcome.is_missing ? std::nullopt : convert(outcome.before, from_, to_);
}

const ColumnConverter::Outcome& ColumnConverter::operator()(const storage::Column& cells,
                                                            std::size_t row) {
  if (from_.value_type() != ValueType::label) {
    find(cells, row, latest_);
    return latest_;
  }
  if (known_bytes_ > max_known_bytes_) {
    known_.clear();
    known_bytes_ = 0;
  }
  const auto codes = cells.values<storage::LabelCode>(row);
  storage::expect(codes.size() == 1, "a symbol has no single label");
  const auto [entry, is_new] = known_.try_emplace(codes[0]);
  if (is_new) {
    find(cells, row, entry->second);
    // Two bytes of a label may become a string of their own.
    known_bytes_ += 2 * sizeof(Outcome) + 16 * std::get<std::string>(entry->second.before).size();
  }
  return entry->second;
}

}  // namespace stemdb::engine::upkeep
