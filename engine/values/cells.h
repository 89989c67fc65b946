// The rules for events beyond Channel::check(), and the stored form of values. Checks throw
// invalid_argument.
#pragma once

#include <optional>
#include <span>

#include "stemdb/schema.h"
#include "storage/catalog/dictionary.h"
#include "storage/columns/rows.h"

namespace stemdb::engine {

bool are_finite(std::span<const double> numbers);
/// Whether all lie in the years 1 to 9999.
bool are_storable(std::span<const Time> times);

void check_times(Time time, const std::optional<Time>& end);
void check_set_size(const Channel& channel, std::size_t size);
void check_event_size(std::size_t bytes);

inline void push_times(storage::Rows& out, Time time, const std::optional<Time>& end) {
  out.times.push_back(time.time_since_epoch().count());
  out.ends.push_back(end ? end->time_since_epoch().count() : storage::no_end);
}
/// Any number of whole values, each of which becomes a row.
void push_numbers(const Channel& channel, std::span<const double> numbers, storage::Column& out);
/// One row. Removes repeats from `codes`.
void push_set(std::vector<storage::LabelCode>& codes, storage::Column& out);

}  // namespace stemdb::engine
