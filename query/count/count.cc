#include "query/count/count.h"

#include <unordered_map>

#include "query/count/tally.h"
#include "query/matchers/matchers.h"
#include "query/recall/frontier.h"
#include "query/select/row_cursor.h"
#include "storage/table/id_set.h"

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

/// Takes the filters on words out of `where`, and with them `latest`, and gives the ids that pass.
/// An index finds those far sooner than reading each row's text would.
std::optional<storage::IdSet> take_indexed_filters(const Source& source, Cue& where) {
  Selection selection{.where = where, .channels = std::vector<std::string>{}};
  if (!has_latest(where)) std::erase_if(selection.where.filters, std::not_fn(is_words));
  if (selection.where.filters.empty()) return std::nullopt;
  std::erase_if(where.filters, [](const Term& term) { return is_words(term) || is_latest(term); });
  storage::IdSet ids;
  scan_rows(source, selection, [&](const storage::Rows& rows) {
    for (const std::uint64_t id : rows.ids) ids.insert(id);
  });
  return ids;
}

// From the latest event back, so that each one's successor is known.
void count_until_next(const Source& source, const Counting& counting, const std::string& actor,
                      std::vector<std::string> channels, Tally& tally) {
  Cue where = Cue{}.where(counting.where);
  const auto ids = take_indexed_filters(source, where);
  const Plan filter{source, where};
  const std::int64_t gap = checked_gap(counting.gap.value_or(Duration::max()), "the gap");
  Selection selection{.reverse = true};
  std::optional<std::size_t> column;
  if (actor != "*" || source.catalog.column_of(actor)) {
    const LabelSource labels{source, actor, "an event lasts until the next with its label in"};
    column = labels.column();
    channels.push_back(actor);
    for (const Term& term : where.filters) {
      if (term.channel == actor && !labels.is_set()) selection.where.filters.push_back(term);
    }
  }
  add_channels_of(where, channels);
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
      if ((!ids || ids->contains(rows.ids[row])) && filter.score(rows, row, space))
        tally.add(rows, {row, row + 1});
    }
  });
}

}  // namespace

std::vector<Group> count(const Source& source, const Counting& counting) {
  if (counting.gap && !counting.until_next)
    refuse("a count's gap limits until_next, which is not given");
  Tally tally{source, counting};
  std::vector<std::string> channels = counting.by;
  channels.insert(channels.end(), counting.of.begin(), counting.of.end());
  if (counting.until_next) {
    count_until_next(source, counting, *counting.until_next, std::move(channels), tally);
  } else {
    count_as_stored(source, {source, Cue{}.where(counting.where)},
                    columns_named(source.catalog, channels), tally);
  }
  return tally.finish(counting.k);
}

}  // namespace stemdb::query
