// Answers a cue with whole events.
#include <algorithm>
#include <atomic>

#include "engine/read/answers.h"
#include "engine/values/decoder.h"
#include "query/recall/exclusions.h"
#include "query/recall/parallel.h"
#include "query/recall/search.h"

namespace stemdb::engine {
namespace {

/// Gives found rows their events and explanations.
class HitMaker {
 public:
  HitMaker(const query::Source& source, const query::Plan& plan, query::Workspace& space)
      : source_(source),
        plan_(plan),
        space_(space),
        decoder_(source),
        rows_(source.catalog.layout.size()) {}

  Hit hit(storage::RowAddress address) {
    if (!block_ || address.block != ref_) block_.emplace(source_.records.get(address.block));
    ref_ = address.block;
    Hit made = plan_.explain(*block_, address.row, space_);
    rows_.truncate(0);
    block_->decode(source_.catalog.layout, {address.row, address.row + 1}, rows_);
    made.event = decoder_.event(rows_, 0);
    return made;
  }

 private:
  const query::Source& source_;
  const query::Plan& plan_;
  query::Workspace& space_;
  Decoder decoder_;
  storage::Rows rows_;
  storage::Ref ref_;
  std::optional<storage::Block> block_;
};

}  // namespace

std::vector<Hit> recall(const query::Source& source, const Cue& cue) {
  const query::Plan plan{source, cue};
  query::Workspace space{source};
  const std::vector<query::Found> found = query::search(source, plan, cue, space);
  HitMaker maker{source, plan, space};
  std::vector<Hit> hits;
  hits.reserve(found.size() - std::min(cue.offset, found.size()));
  for (std::size_t i = cue.offset; i < found.size(); ++i)
    hits.push_back(maker.hit(found[i].address));
  return hits;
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
  Explanation result{HitMaker{source, plan, space}.hit(address), Verdict::outranked};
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
  if (!plan.score(block, address.row, space)) {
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
