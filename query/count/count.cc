#include "query/count/count.h"

#include <unordered_map>

#include "query/count/tally.h"
#include "query/matchers/matchers.h"
#include "query/recall/frontier.h"
#include "query/select/row_cursor.h"

namespace stemdb::query {
namespace {

// Block by block, which spares putting the rows in time order.
void count_as_stored(const Source& source, const Plan& filter, const std::vector<bool>& wanted,
                     Tally& tally) {
  Workspace space{source};
  Frontier frontier{source, filter, space};
  storage::Rows rows{wanted.size()};
  while (const auto entry = frontier.next_block(std::nullopt, space)) {
    const storage::Block block{source.records.get(entry->tree.ref)};
    space.rows.set_first(block.size());
    if (!filter.empty()) filter.keep_passing(block, space);
    space.rows.for_each_range(storage::range_cost, [&](storage::RowRange decoded) {
      rows.truncate(0);
      block.decode(source.catalog.layout, wanted, decoded, rows);
      space.rows.for_each_range(decoded, 0, [&](storage::RowRange passing) {
        tally.add(rows, {passing.begin - decoded.begin, passing.end - decoded.begin});
      });
    });
  }
}

// From the latest event back, so that each one's successor is known.
void count_until_next(const Source& source, const Counting& counting, const std::string& actor,
                      const Plan& filter, std::vector<std::string> channels, Tally& tally) {
  const std::int64_t gap = checked_gap(counting.gap.value_or(Duration::max()), "the gap");
  Selection selection{.reverse = true};
  std::optional<std::size_t> column;
  if (actor != "*" || source.catalog.column_of(actor)) {
    const LabelSource labels{source, actor, "an event lasts until the next with its label in"};
    column = labels.column();
    channels.push_back(actor);
    const Cue where = Cue{}.where(counting.where);
    for (const Term& term : where.filters) {
      if (term.channel == actor && !labels.is_set() && !is_latest(term))
        selection.where.filters.push_back(term);
    }
  }
  add_channels_of(counting.where, channels);
  selection.channels = std::move(channels);
  Workspace space{source};
  std::unordered_map<storage::LabelCode, std::int64_t> next_times;
  constexpr std::array<storage::LabelCode, 1> anyone{};
  scan_rows(source, selection, [&](storage::Rows& rows) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const std::int64_t time = rows.times[row];
      std::int64_t next = INT64_MAX;
      for (const auto code :
           column ? rows.columns[*column].values<storage::LabelCode>(row) : anyone)
        next = std::min(next,
                        std::exchange(next_times.try_emplace(code, INT64_MAX).first->second, time));
      if (rows.ends[row] == storage::no_end && next != INT64_MAX)
        rows.ends[row] = std::min(next, time + gap);
      if (filter.score(rows, row, space)) tally.add(rows, {row, row + 1});
    }
  });
}

}  // namespace

std::vector<Group> count(const Source& source, const Counting& counting) {
  if (counting.gap && !counting.until_next)
    refuse("a count's gap limits until_next, which is not given");
  const Plan filter{source, Cue{}.where(counting.where)};
  Tally tally{source, counting};
  std::vector<std::string> channels = counting.by;
  channels.insert(channels.end(), counting.of.begin(), counting.of.end());
  if (counting.until_next) {
    count_until_next(source, counting, *counting.until_next, filter, std::move(channels), tally);
  } else {
    count_as_stored(source, filter, columns_named(source.catalog, channels), tally);
  }
  return tally.finish(counting.k);
}

}  // namespace stemdb::query
