// One pass over the events, which cuts and judges every episode and encodes those that differ.
#include <cmath>

#include "engine/episodes/store/dropper.h"
#include "engine/episodes/store/operations.h"

namespace stemdb::engine::episodes {
namespace {

using storage::Episode;
using storage::EventPosition;
using storage::Provenance;

struct Known {
  EpisodeId id = 0;
  Provenance events{};
};

// With a channel as the bound, only the next event tells that an episode is over.
constexpr Duration silence_before_dropping = std::chrono::days{1};

class Consolidator {
 public:
  /// Given `over_by`, episodes that lasted beyond it wait.
  Consolidator(EpisodeReader& reader, EpisodeWriter& writer, const ConsolidateOptions& options,
               std::optional<Time> over_by = {})
      : reader_(reader),
        writer_(writer),
        options_(options),
        script_(with_habits(reader, options.script)),
        over_by_(over_by) {
    result_.script = script_.memory.script().version;
    if (options.drop_events) dropper_.emplace(reader, writer, script_.columns);
  }

  Consolidation run() {
    read_open_episodes();
    const Cutting cutting{
        .interval = options_.interval,
        .goal_starts = [&](const Trace& trace) { return script_.memory.goal_starts(trace); },
        .looks_ahead = !over_by_};
    result_.sealed =
        cut_episodes(reader_, script_.columns, cutting, [&](const Cut& cut) { handle(cut); });
    if (cutting.looks_ahead) erase_stale_silence();
    if (dropper_) result_.drop = dropper_->finish();
    return result_;
  }

  [[nodiscard]] Time unfinished_from() const { return unfinished_from_; }

 private:
  [[nodiscard]] const EpisodeLayout& layout() const { return script_.columns.layout(); }

  void read_open_episodes() {
    const Interval range = scan_range(layout(), reader_.source().zone, options_.interval);
    reader_.episodes().for_each(range, [&](const Episode& episode, std::size_t /*bytes*/) {
      if (episode.events_dropped || reader_.script_of(episode).columns.layout() != layout()) return;
      open_[episode.actor][episode.events.last] = {episode.id, episode.events};
    });
  }

  // Takes the open episodes that were made from these events, or from some of them.
  std::vector<Episode> take_earlier(const Cut& cut) {
    auto& open = open_[cut.actor];
    const Provenance events = cut.provenance();
    const EventPosition first = cut.day ? EventPosition{cut.day->span.from} : events.first;
    const EventPosition last = cut.day ? EventPosition{*cut.deadline, ~EventId{}} : events.last;
    std::vector<Episode> earlier;
    for (auto next = open.lower_bound(first);
         next != open.end() && next->second.events.first <= last; next = open.erase(next)) {
      earlier.push_back(reader_.episode(next->second.id));
    }
    return earlier;
  }

  [[nodiscard]] bool must_wait(const Cut& cut) const {
    const auto lasts_on = [&](const Row& row) {
      return row.end.value_or(row.position.time) > over_by_;
    };
    if (over_by_ && (cut.is_going_on(*over_by_) || std::ranges::any_of(cut.rows, lasts_on)))
      return true;
    if (cut.deadline) return cut.is_going_on(now_);
    return dropper_ && cut.is_last && cut.start() <= now_ &&
           now_ - cut.rows.back().position.time < silence_before_dropping;
  }

  // Of an actor who is away on most days, the days away are no episodes.
  [[nodiscard]] bool is_mostly_away(LabelCode actor) const {
    const storage::Habits& habits = model_of(script_.memory.script().habits, actor);
    return habits.silent_days > habits.episodes;
  }

  // Those that no cut has claimed no longer lie within a history.
  void erase_stale_silence() {
    for (const auto& [actor, open] : open_) {
      for (const auto& [last, known] : open) {
        const bool is_wanted =
            options_.interval.from <= last.time && last.time <= options_.interval.to;
        if (known.events.newest != 0 || !is_wanted) continue;
        if (Episode episode = reader_.episode(known.id); !episode.pinned)
          writer_.erase(std::move(episode));
      }
    }
  }

  // An unchanged one is judged again, since later events may tell that the rest of its day was
  // logged. What it has forgotten stays untold.
  void judge(const Trace& trace, Episode& episode, bool unchanged) {
    BoundScript& script = with_habits(reader_, episode.script);
    // Habits that are not stored shift as events go, so the first verdict stands.
    if (episode.forgotten > 0 || (!script.stores_habits && !episode.findings.empty())) return;
    Episode judged = episode;
    script.memory.judge(trace, judged);
    if (!unchanged || judged.surprise != episode.surprise) episode = std::move(judged);
  }

  void handle(const Cut& cut) {
    if (must_wait(cut)) {
      ++result_.unfinished;
      const Time from = cut.carried.empty() ? cut.start() : cut.carried.front().position.time;
      unfinished_from_ = std::min(unfinished_from_, from);
      return;
    }
    std::vector<Episode> earlier = take_earlier(cut);
    if (cut.is_silent() && earlier.empty() && is_mostly_away(cut.actor)) return;
    const Recipe recipe = options_.recipe.value_or(earlier.empty() ? Recipe{} : earlier[0].recipe);
    const Trace trace = cut.trace(layout());
    // Whoever names a recipe for the last copy of an episode must get all of its mems.
    const bool has_forgotten =
        dropper_ && options_.recipe && !earlier.empty() && earlier[0].forgotten > 0;
    const bool unchanged = !options_.redo && !has_forgotten && earlier.size() == 1 &&
                           earlier[0].events == cut.provenance() && earlier[0].recipe == recipe &&
                           (earlier[0].forgotten > 0 ||
                            (earlier[0].span == trace.span() && earlier[0].steps == trace.steps()));
    ++(unchanged ? result_.unchanged : earlier.empty() ? result_.added : result_.replaced);

    Episode episode = unchanged ? earlier[0] : script_.memory.encode(trace, recipe, cut.continuous);
    if (!unchanged && episode.guessed_goals) {  // The script may guess a goal that has been erased.
      writer_.remove(episode, [&](const Mem& mem) {
        return mem.code != no_label && !script_.columns.variable(mem.variable).label(mem.code);
      });
    }
    episode.events = cut.provenance();
    episode.events_dropped = dropper_ && !cut.is_silent();
    judge(trace, episode, unchanged);
    if (unchanged) {
      if (episode != earlier[0]) writer_.update(episode);
    } else {
      if (!earlier.empty()) episode.id = earlier[0].id;
      for (Episode& old : earlier) {
        episode.pinned = episode.pinned || old.pinned;
        writer_.erase(std::move(old));
      }
      writer_.add(episode, script_.columns);
      result_.mems += episode.mems.size();
    }
    if (episode.events_dropped) dropper_->add(cut, trace, episode);
  }

  EpisodeReader& reader_;
  EpisodeWriter& writer_;
  const ConsolidateOptions& options_;
  BoundScript& script_;
  const Time now_ = reader_.source().present();
  std::optional<Time> over_by_;
  Time unfinished_from_ = latest_time;
  // The episodes that have their events, by actor and last event. They share none.
  std::map<LabelCode, std::map<EventPosition, Known>> open_;
  std::optional<Dropper> dropper_;
  Consolidation result_;
};

}  // namespace

Consolidation consolidate(EpisodeReader& reader, EpisodeWriter& writer,
                          const ConsolidateOptions& options) {
  const Recipe recipe = options.recipe.value_or(Recipe{});
  require(std::isfinite(recipe.min_loss) && recipe.min_loss >= 0,
          "the least loss must be 0 or more");
  require(recipe.tolerance.value_or(Duration{}) >= Duration{}, "the tolerance must be 0 or more");
  return Consolidator(reader, writer, options).run();
}

Retirement retire(EpisodeReader& reader, EpisodeWriter& writer, Time time) {
  const ConsolidateOptions options{.interval = {.to = time}, .drop_events = true};
  Consolidator consolidator{reader, writer, options, time};
  const std::uint64_t events = consolidator.run().drop.events;
  return {events, consolidator.unfinished_from()};
}

}  // namespace stemdb::engine::episodes
