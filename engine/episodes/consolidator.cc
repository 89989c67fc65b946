// One pass over the events, which cuts every episode and encodes only those that differ.
#include "engine/episodes/consolidator.h"

#include <algorithm>
#include <cmath>

#include "engine/episodes/dropper.h"

namespace stemdb::engine::episodes {
namespace {

using storage::Episode;
using storage::EventPosition;
using storage::Provenance;

struct Known {
  EpisodeId id = 0;
  Provenance events{};
};

// One actor's stored episodes.
struct History {
  std::map<EventPosition, Known> open;     // By last event. They share no events.
  std::multimap<Time, Provenance> sealed;  // By first event.
  Duration longest_sealed{};

  [[nodiscard]] bool any_sealed(Interval during, const auto& accepts) const {
    return std::any_of(sealed.lower_bound(during.from - longest_sealed),
                       sealed.upper_bound(during.to), [&](const auto& entry) {
                         return entry.second.last.time >= during.from && accepts(entry.second);
                       });
  }
};

class Consolidator {
 public:
  Consolidator(Archive& archive, ArchiveWriter& writer, const ConsolidateOptions& options)
      : archive_(archive),
        writer_(writer),
        options_(options),
        script_(archive.script(options.script)) {
    result_.script = script_.memory.script().version;
    if (options.drop_events) dropper_.emplace(archive, writer, script_.columns);
  }

  Consolidation run() {
    read_histories();
    const auto is_unsealed = [&](const Row& row) {
      const auto covers = [&](const Provenance& events) { return events.covers(row.position); };
      return !histories_[row.actor].any_sealed({row.position.time, row.position.time}, covers);
    };
    script_.columns.cut(options_.interval, is_unsealed, [&](const Cut& cut) { handle(cut); });
    if (dropper_) result_.drop = dropper_->finish();
    return result_;
  }

 private:
  [[nodiscard]] const EpisodeLayout& layout() const { return script_.columns.layout(); }

  void read_histories() {
    const Interval reach = reach_of(layout(), archive_.source().zone, options_.interval);
    archive_.episodes().for_each(reach, [&](const Episode& episode, std::size_t /*bytes*/) {
      if (archive_.script_of(episode).columns.layout() != layout()) return;
      History& history = histories_[episode.actor];
      const Provenance& events = episode.events;
      if (!episode.events_dropped) {
        history.open[events.last] = {episode.id, events};
        return;
      }
      history.sealed.emplace(events.first.time, events);
      history.longest_sealed =
          std::max(history.longest_sealed, events.last.time - events.first.time);
      const auto [from, to] = options_.interval;
      if (from <= episode.span.from && episode.span.from <= to) ++result_.sealed;
    });
  }

  // Takes from the history the episodes that were made from these events, or from some of them.
  std::vector<Episode> take_earlier(const Cut& cut) {
    auto& open = histories_[cut.actor()].open;
    std::vector<Episode> earlier;
    for (auto next = open.lower_bound(cut.rows.front().position);
         next != open.end() && next->second.events.first <= cut.rows.back().position;
         next = open.erase(next)) {
      earlier.push_back(archive_.episode(next->second.id));
    }
    return earlier;
  }

  // False for late events of a day whose other events are gone.
  bool is_continuous(const Cut& cut) {
    const Interval during = layout().bound == EpisodeLayout::Bound::day
                                ? local_day(archive_.source().zone, cut.start())
                                : Interval{cut.start(), cut.rows.back().position.time};
    return !histories_[cut.actor()].any_sealed(during, [](const Provenance&) { return true; });
  }

  void handle(const Cut& cut) {
    if (cut.is_going_on(now_)) {
      ++result_.unfinished;
      return;
    }
    std::vector<Episode> earlier = take_earlier(cut);
    const Recipe recipe = options_.recipe.value_or(earlier.empty() ? Recipe{} : earlier[0].recipe);
    const bool unchanged = !options_.redo && earlier.size() == 1 &&
                           earlier[0].events == cut.provenance() && earlier[0].recipe == recipe;
    ++(unchanged ? result_.unchanged : earlier.empty() ? result_.added : result_.replaced);
    if (unchanged && !dropper_) return;

    const bool continuous = is_continuous(cut);
    const Trace trace = cut.trace(layout(), continuous);
    Episode episode = unchanged ? earlier[0] : script_.memory.encode(trace, recipe, continuous);
    episode.events = cut.provenance();
    episode.events_dropped = dropper_.has_value();
    if (unchanged) {
      writer_.update(episode);
    } else {
      if (!earlier.empty()) episode.id = earlier[0].id;
      for (Episode& old : earlier) {
        episode.pinned = episode.pinned || old.pinned;
        writer_.erase(std::move(old));
      }
      writer_.add(episode, script_.columns);
      result_.mems += episode.mems.size();
    }
    if (dropper_) dropper_->add(cut, trace, episode);
  }

  Archive& archive_;
  ArchiveWriter& writer_;
  const ConsolidateOptions& options_;
  BoundScript& script_;
  const Time now_ = now();
  std::map<LabelCode, History> histories_;  // By actor.
  std::optional<Dropper> dropper_;
  Consolidation result_;
};

}  // namespace

Consolidation consolidate(Archive& archive, ArchiveWriter& writer,
                          const ConsolidateOptions& options) {
  const Recipe recipe = options.recipe.value_or(Recipe{});
  require(std::isfinite(recipe.min_loss) && recipe.min_loss >= 0,
          "the least loss must be 0 or more");
  require(recipe.tolerance.value_or(Duration{}) >= Duration{}, "the tolerance must be 0 or more");
  return Consolidator(archive, writer, options).run();
}

}  // namespace stemdb::engine::episodes
