#include "query/count/count.h"

#include <queue>
#include <unordered_map>

#include "query/count/tally.h"
#include "query/matchers/matchers.h"
#include "query/recall/frontier.h"
#include "query/select/row_cursor.h"
#include "storage/table/id_set.h"

namespace stemdb::query {
namespace {

// Block by block, which spares putting the rows in time order.
void count_as_stored(const Source& source, std::size_t index, const Plan& filter,
                     const std::vector<bool>& wanted, Tally& tally) {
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
        tally.add(index, rows, {passing.begin - decoded.begin, passing.end - decoded.begin});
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

/// One source's rows from the latest back, whether they pass the filters or not.
struct Backwards {
  /// `own` are the filters that may be applied at once, since they pass an actor's rows or none.
  Backwards(const Source& source, Cue where, const Cue& own, std::vector<std::string> channels)
      : ids(take_indexed_filters(source, where)),
        filter(source, where),
        rows(source.catalog.layout.size()) {
    add_channels_of(where, channels);
    cursor.emplace(source, Selection{.where = own, .reverse = true, .channels = channels});
  }

  /// Whether there is a `row`, after reading on if need be.
  bool has_row() {
    if (row < rows.size()) return true;
    row = 0;
    rows.truncate(0);
    return cursor && cursor->next_few(rows, storage::max_block_rows) != 0;
  }

  std::optional<storage::IdSet> ids;
  Plan filter;
  std::optional<RowCursor> cursor;
  storage::Rows rows;
  std::size_t row = 0;
};

/// Gives each row without an end the start of the next with its label. Rows come latest first.
class Successors {
 public:
  Successors(std::span<const Source> sources, const std::string& actor, std::optional<Duration> gap)
      : gap_(checked_gap(gap.value_or(Duration::max()), "the gap")) {
    if (actor != "*" || sources[0].catalog.column_of(actor))
      labels_.emplace(sources, actor, "an event lasts until the next with its label in");
  }

  [[nodiscard]] const std::optional<SharedLabels>& labels() const { return labels_; }

  void give_end(std::size_t source, storage::Rows& rows, std::size_t row) {
    const std::int64_t time = rows.times[row];
    std::int64_t next = INT64_MAX;
    const auto follow = [&](std::int64_t label) {
      next = std::min(next,
                      std::exchange(next_times_.try_emplace(label, INT64_MAX).first->second, time));
    };
    if (labels_) {
      for (const auto code : labels_->codes(source, rows, row))
        follow(labels_->number(source, code));
    } else {
      follow(0);
    }
    if (rows.ends[row] == storage::no_end && next != INT64_MAX)
      rows.ends[row] = std::min(next, time + gap_);
  }

 private:
  std::int64_t gap_;
  std::optional<SharedLabels> labels_;
  std::unordered_map<std::int64_t, std::int64_t> next_times_;
};

void count_until_next(std::span<const Source> sources, const Counting& counting,
                      const std::string& actor, std::vector<std::string> channels, Tally& tally) {
  const Cue where = Cue{}.where(counting.where);
  Successors successors{sources, actor, counting.gap};
  Cue own;
  if (const auto& labels = successors.labels(); labels && !is_store_channel(sources[0], actor)) {
    channels.push_back(actor);
    for (const Term& term : where.filters) {
      if (term.channel == actor && !labels->is_set() && !is_latest(term))
        own.filters.push_back(term);
    }
  }
  std::vector<std::unique_ptr<Backwards>> streams;
  using Turn = std::pair<std::int64_t, std::size_t>;  // A source's next time, and the source.
  std::priority_queue<Turn> turns;
  for (const Source& source : sources) {
    naming_store(source, [&] {
      auto& stream =
          streams.emplace_back(std::make_unique<Backwards>(source, where, own, channels));
      if (stream->has_row()) turns.emplace(stream->rows.times[0], streams.size() - 1);
    });
  }
  Workspace space{sources[0]};
  while (!turns.empty()) {
    const std::size_t index = turns.top().second;
    turns.pop();
    Backwards& stream = *streams[index];
    naming_store(sources[index], [&] {
      for (; stream.has_row(); ++stream.row) {
        const std::size_t row = stream.row;
        if (const Turn turn{stream.rows.times[row], index}; !turns.empty() && turn < turns.top())
          return turns.push(turn);
        successors.give_end(index, stream.rows, row);
        if ((!stream.ids || stream.ids->contains(stream.rows.ids[row])) &&
            stream.filter.score(stream.rows, row, space))
          tally.add(index, stream.rows, {row, row + 1});
      }
    });
  }
}

}  // namespace

std::vector<Group> count(std::span<const Source> sources, const Counting& counting) {
  if (counting.gap && !counting.until_next)
    refuse("a count's gap limits until_next, which is not given");
  Tally tally{sources, counting};
  std::vector<std::string> channels = counting.by;
  std::erase(channels, store_channel);
  channels.insert(channels.end(), counting.of.begin(), counting.of.end());
  if (counting.until_next) {
    count_until_next(sources, counting, *counting.until_next, std::move(channels), tally);
    return tally.finish(counting.k);
  }
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Source& source = sources[i];
    naming_store(source, [&] {
      count_as_stored(source, i, {source, Cue{}.where(counting.where)},
                      columns_named(source.catalog, channels), tally);
    });
  }
  return tally.finish(counting.k);
}

}  // namespace stemdb::query
