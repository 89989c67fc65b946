#include "query/recall/fleet_search.h"

#include <atomic>
#include <mutex>
#include <queue>

#include "query/recall/parallel.h"
#include "query/recall/turn_search.h"
#include "query/source/label_source.h"
#include "query/source/membership.h"

namespace stemdb::query {
namespace {

// Each store gives its own best, and need give none that scores less than the last hit so far.
FleetAnswer search_stores_apart(std::span<const Source> sources, const Cue& own, std::size_t count,
                                unsigned threads) {
  FleetAnswer answer{.plans = std::vector<std::optional<Plan>>(sources.size())};
  std::vector<FleetFound>& best = answer.hits;
  std::mutex mutex;
  std::atomic<std::size_t> next = 0;
  run_on_threads(std::min<std::size_t>(threads, sources.size()), [&] {
    Cue cue = own;
    Workspace space{sources[0]};
    for (std::size_t i = next++; i < sources.size(); i = next++) {
      const std::vector<Found> found = naming_store(sources[i], [&] {
        return search(sources[i], answer.plans[i].emplace(sources[i], cue), cue, space);
      });
      if (found.empty()) answer.plans[i].reset();
      const std::lock_guard lock{mutex};
      for (const Found& each : found) best.push_back({i, each});
      std::inplace_merge(best.begin(), best.end() - std::ssize(found), best.end(),
                         std::mem_fn(&FleetFound::beats));
      best.resize(std::min(best.size(), count));
      if (count != 0 && best.size() == count)
        cue.min_score = std::min(1.0, best.back().found.rank.score);
    }
  });
  return answer;
}

/// Each store stands with its best row that the hits so far leave. It hears of further hits only
/// when that row comes first.
class StoresInTurn {
 public:
  StoresInTurn(std::span<const Source> sources, Cue cue, bool one_each)
      : sources_(sources), cue_(std::move(cue)), one_each_(one_each), space_(sources[0]) {}

  FleetAnswer run(std::size_t count) {
    FleetAnswer answer{.plans = std::vector<std::optional<Plan>>(sources_.size())};
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const Source& source = sources_[i];
      naming_store(source, [&] {
        const Plan& plan = answer.plans[i].emplace(source, cue_);
        stores_.push_back(std::make_unique<Searched>(
            source, plan, cue_, i == 0 ? nullptr : &stores_[0]->exclusions, space_));
        stand(i);
      });
    }
    while (answer.hits.size() < count && !standing_.empty()) {
      const FleetFound first = standing_.top();
      standing_.pop();
      naming_store(sources_[first.source], [&] {
        if (stores_[first.source]->hits_heard == kept_) {
          answer.hits.push_back(first);
          keep(first);
          if (one_each_ || answer.hits.size() == count) return;
        }
        stand(first.source);
      });
    }
    return answer;
  }

 private:
  struct Searched {
    Searched(const Source& source, const Plan& plan, const Cue& cue, const Exclusions* sharing,
             Workspace& space)
        : exclusions(source, cue, sharing), search(source, plan, exclusions, space) {}

    Exclusions exclusions;
    TurnSearch search;
    std::size_t hits_heard = 0;
    std::size_t labels_heard = 0;
  };
  struct Loses {
    bool operator()(const FleetFound& a, const FleetFound& b) const { return b.beats(a); }
  };

  void keep(const FleetFound& hit) {
    const Source& source = sources_[hit.source];
    const storage::Block block{source.records.get(hit.found.address.block)};
    stores_[hit.source]->exclusions.keep(block, hit.found.address.row, space_);
    ++kept_;
    if (!cue_.distinct_channel) return;
    LabelSource labels{source, *cue_.distinct_channel, {}};
    for (const auto code : labels_at(block.column(labels.column()), hit.found.address.row, space_))
      kept_labels_.push_back(labels.text(code));
  }

  void stand(std::size_t index) {
    Searched& store = *stores_[index];
    store.hits_heard = kept_;
    for (; store.labels_heard < kept_labels_.size(); ++store.labels_heard)
      store.exclusions.keep_label(sources_[index], kept_labels_[store.labels_heard]);
    if (const auto found = store.search.best(space_)) standing_.push({index, *found});
  }

  std::span<const Source> sources_;
  Cue cue_;
  bool one_each_;
  Workspace space_;
  std::vector<std::unique_ptr<Searched>> stores_;
  std::priority_queue<FleetFound, std::vector<FleetFound>, Loses> standing_;
  std::size_t kept_ = 0;
  Labels kept_labels_;
};

}  // namespace

bool FleetFound::beats(const FleetFound& other) const {
  if (source == other.source) return found.rank.beats(other.found.rank);
  Rank own = found.rank;
  Rank others = other.found.rank;
  own.id = source;
  others.id = other.source;
  return own.beats(others);
}

FleetAnswer search_fleet(std::span<const Source> sources, const Cue& cue, unsigned threads) {
  expect_question(cue);
  const std::size_t count = cue.k == 0 ? 0 : hits_needed(cue);
  const bool one_each = cue.distinct_channel == store_channel;
  Cue own = cue;
  own.top(one_each ? 1 : count).skip(0);
  if (one_each) own.distinct_channel.reset();
  if (own.distinct_channel || own.min_gap)
    return StoresInTurn{sources, std::move(own), one_each}.run(count);
  return search_stores_apart(sources, own, count, threads);
}

}  // namespace stemdb::query
