#include "engine/read/comparison.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "engine/values/refusal.h"
#include "query/select/row_cursor.h"
#include "storage/table/table_reader.h"

namespace stemdb::engine {
namespace {

constexpr std::size_t sampled_rows = 256;
// Fewer values could rise by chance, or be all there is to tell the events apart.
constexpr std::size_t least_to_judge = 4;
constexpr std::size_t least_to_judge_leaps = 32;

// Whole numbers that never repeat, and that keep rising or falling, or lie next to each other, or
// range as widely as the store has rows. They may begin again once, as with a new file.
bool are_serial(std::span<const double> values, double rows) {
  const std::unordered_set<double> distinct(values.begin(), values.end());
  std::size_t rises = 0;
  std::size_t adjacent = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] != std::floor(values[i])) return false;
    rises += i != 0 && values[i] > values[i - 1] ? 1 : 0;
    adjacent += distinct.count(values[i] + 1);
  }
  const std::size_t turns = std::min(rises, values.size() - 1 - rises);
  if (values.size() < least_to_judge_leaps)
    return turns == 0 && adjacent + 1 == values.size() && distinct.size() == values.size();
  if (rises + 2 >= values.size()) return true;
  const auto [least, greatest] = std::ranges::minmax(values);
  return distinct.size() == values.size() &&
         (turns <= 1 || 2 * adjacent >= values.size() ||
          (greatest - least < rows && greatest - least > 0.9 * rows));
}

bool numbers_rows(const query::Source& source, const Channel& channel,
                  const storage::Rows& sample) {
  const std::size_t column = source.catalog.column_of(channel);
  const storage::Column& cells = sample.columns[column];
  const std::size_t present = cells.count_present(sample.all());
  if (present < least_to_judge) return false;
  if (channel.value_type() == ValueType::number)
    return are_serial(cells.values<double>(sample.all()),
                      static_cast<double>(source.table.extent().rows));
  if (channel.value_type() != ValueType::label) return false;
  const auto codes = cells.values<storage::LabelCode>(sample.all());
  if (std::unordered_set(codes.begin(), codes.end()).size() < present) return false;
  // Nearly every event of the store has a label of its own.
  return 10 * source.dictionary(column).size() * sample.size() >=
         9 * source.table.extent().rows * present;
}

}  // namespace

Comparison::Comparison(const query::Source& source, const Likeness& likeness, EventId example)
    : source_(source), only_(likeness.only), without_(likeness.without) {
  const Schema& schema = source.catalog.schema;
  query::columns_named(source.catalog, only_);
  query::columns_named(source.catalog, without_);
  for (const std::string& name : only_) {
    if (!query::is_timed(name) && !source.catalog.column_of(name))
      refuse("'{}' cannot be compared with an example's", name);
  }
  if (!only_.empty()) return;
  const EventId first = example - std::min<EventId>(example, sampled_rows / 2);
  const storage::Rows sample = storage::read_id_range(source.records, source.catalog.layout,
                                                      source.table, first, first + sampled_rows);
  for (const Channel& channel : schema.channels) {
    if (numbers_rows(source, channel, sample)) without_.push_back(channel.name);
  }
}

Cue Comparison::cue_for(const Event& event) const {
  Cue cue = Cue::like(event, source_.catalog.schema);
  if (!only_.empty()) {
    for (const auto& [field, node] : event.nodes) cue.in_node(field, node);
    for (const std::string& name : only_) {
      if (event.has(name) && source_.catalog.schema.channel(name).value_type() == ValueType::text)
        cue.without(name).words(name, event.text(name));
    }
    if (std::ranges::count(only_, "time_of_day") != 0) {
      const Duration clock{
          query::LocalClock{source_.zone}.time_of_day(storage::micros(event.time))};
      cue.time_of_day(clock, clock);
    }
    std::erase_if(cue.terms,
                  [&](const Term& term) { return std::ranges::count(only_, term.channel) == 0; });
  }
  for (const std::string& name : without_) cue.without(name);
  return cue;
}

}  // namespace stemdb::engine
