// Answers a cue with whole events.
#include <algorithm>
#include <atomic>

#include "engine/read/answers.h"
#include "engine/values/decoder.h"
#include "query/recall/exclusions.h"
#include "query/recall/parallel.h"
#include "query/recall/search.h"
#include "query/select/row_cursor.h"

namespace stemdb::engine {

namespace {

auto always(const query::Plan& plan) {
  return [&plan](std::size_t /*place*/) -> const query::Plan& { return plan; };
}

}  // namespace

ChannelChoice::ChannelChoice(const query::Source& source, const Cue& cue)
    : names_(cue.hit_channels) {
  if (names_) query::columns_named(source.catalog, *names_);
}

void ChannelChoice::apply(Event& event) const {
  if (!names_) return;
  const auto is_left_out = [&](const auto& each) {
    return std::ranges::count(*names_, each.first) == 0;
  };
  std::erase_if(event.values, is_left_out);
  std::erase_if(event.nodes, is_left_out);
}

// Rows that lie together are decoded together.
std::vector<Hit> hits_of(const query::Source& source,
                         const std::function<const query::Plan&(std::size_t)>& plan_for,
                         std::span<const query::Found> found, const ChannelChoice& choice,
                         query::Workspace& space) {
  constexpr std::size_t max_gap = 4;
  std::vector<Hit> hits(found.size());
  if (found.empty()) return hits;
  storage::Order order = storage::order_as_given(found.size());
  const auto address = [&](std::size_t i) -> const auto& { return found[order[i]].address; };
  std::ranges::sort(order, {}, [&](std::size_t i) {
    return std::pair{found[i].address.block.key, found[i].address.row};
  });
  Decoder decoder{source};
  storage::Rows rows{source.catalog.layout.size()};
  std::optional<storage::Block> block;
  for (std::size_t first = 0, end = 1; first < order.size(); first = end++) {
    while (end < order.size() && address(end).block == address(first).block &&
           address(end).row <= address(end - 1).row + max_gap)
      ++end;
    if (!block || address(first).block != address(first - 1).block)
      block.emplace(source.records.get(address(first).block));
    rows.truncate(0);
    block->decode(source.catalog.layout, {address(first).row, address(end - 1).row + 1}, rows);
    for (std::size_t i = first; i < end; ++i) {
      const std::size_t row = address(i).row - address(first).row;
      Hit& hit = hits[order[i]] = plan_for(order[i]).explain(rows, row, space);
      decoder.read(rows, row, hit.event);
      choice.apply(hit.event);
    }
  }
  return hits;
}

std::vector<Hit> recall(const query::Source& source, const Cue& cue) {
  const query::Plan plan{source, cue};
  query::Workspace space{source};
  const std::vector<query::Found> found = query::search(source, plan, cue, space);
  return hits_of(source, always(plan), std::span{found}.subspan(std::min(cue.offset, found.size())),
                 {source, cue}, space);
}

std::vector<EventId> recall_ids(const query::Source& source, const Cue& cue) {
  query::Workspace space{source};
  const std::vector<query::Found> found = query::search(source, {source, cue}, cue, space);
  std::vector<EventId> ids;
  ids.reserve(found.size());
  for (std::size_t i = cue.offset; i < found.size(); ++i) ids.push_back(found[i].rank.id);
  return ids;
}

std::vector<std::vector<Hit>> recall_each(const query::Source& source, std::span<const Cue> cues) {
  const std::size_t threads = std::min<std::size_t>(source.settings.threads, cues.size());
  query::Source each = source;
  if (threads > 1) each.settings.threads = 1;
  std::vector<std::vector<Hit>> answers(cues.size());
  std::atomic<std::size_t> next = 0;
  query::run_on_threads(threads, [&] {
    for (std::size_t i = next++; i < cues.size(); i = next++) answers[i] = recall(each, cues[i]);
  });
  return answers;
}

Explanation explain(const query::Source& source, const Cue& cue, storage::RowAddress address) {
  using Verdict = Explanation::Verdict;
  const query::Plan plan{source, cue};
  query::Workspace space{source};
  const std::vector<query::Found> found = query::search(source, plan, cue, space);
  Explanation result{
      hits_of(source, always(plan), std::array{query::Found{{}, address}}, {source, cue}, space)[0],
      Verdict::outranked};
  if (found.size() > cue.offset) result.last_score = found.back().rank.score;

  const storage::Block block{source.records.get(address.block)};
  const query::Rank rank =
      plan.rank(result.hit.score, query::RowTimes{block}.span(address.row), result.hit.event.id);
  query::Exclusions by_better{source, cue};
  std::size_t place = 0;
  for (; place < found.size() && found[place].rank.beats(rank); ++place) {
    if (!by_better.any()) continue;
    by_better.keep(storage::Block{source.records.get(found[place].address.block)},
                   found[place].address.row, space);
  }
  if (!plan.score(block, address.row, std::nullopt, space)) {
    result.verdict = Verdict::filtered;
  } else if (!plan.accepts(rank.score)) {
    result.verdict = Verdict::low_score;
  } else if (place < found.size() && found[place].rank.id == rank.id) {
    result.verdict = place < cue.offset ? Verdict::skipped : Verdict::returned;
  } else if (by_better.excludes(block, address.row, space)) {
    result.verdict = Verdict::suppressed;
  }
  return result;
}

}  // namespace stemdb::engine
