// The rules for a channel's values, and their stored form. Checks throw invalid_argument.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "stemdb/schema.h"
#include "storage/catalog/dictionary.h"
#include "storage/columns/rows.h"

namespace stemdb::engine {

/// How many doubles make a value. 0 for labels and text.
std::size_t numbers_per_value(const Channel& channel);

void check_times(Time time, const std::optional<Time>& end);
/// A label, or a text channel's text.
void check_string(const Channel& channel, std::string_view text);
void check_set_size(const Channel& channel, std::size_t size);
/// Of any number of whole values.
void check_numbers(const Channel& channel, std::span<const double> numbers);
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
