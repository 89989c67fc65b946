// Makes steps of a stream's events as Cut::trace() does, but from their symbols alone.
#include "engine/episodes/watch/watcher.h"

#include <algorithm>
#include <utility>

#include "engine/episodes/segment/bounds.h"
#include "engine/episodes/segment/open_events.h"
#include "engine/episodes/watch/follower.h"

namespace stemdb {
namespace {

using namespace engine::episodes;

Label label_in(const Event& event, const std::string& name) {
  if (const auto node = event.nodes.find(name); node != event.nodes.end()) {
    return std::to_string(node->second);
  }
  return event.has(name) ? std::optional{event.label(name)} : std::nullopt;
}

}  // namespace

// It would otherwise be exported, like the class around it.
class [[gnu::visibility("hidden")]] Watcher::Impl {
 public:
  Impl(const BoundScript& script, const query::ZoneRules& zone, Duration false_alarms)
      : lookout_(script.memory.script(), zone, false_alarms), zone_(zone) {
    const auto& alphabets = lookout_.script.alphabets;
    for (const auto& alphabet : alphabets) {
      const LabelColumn& column = script.columns.variable(lookout_.labels.size());
      auto& labels = lookout_.labels.emplace_back();
      for (const LabelCode code : alphabet) labels.push_back(column.label(code));
    }
    for (std::size_t value = 1; value < alphabets.back().size(); ++value) {
      const Label& label = lookout_.labels.back()[value];
      if (label || alphabets.back()[value] == no_label) lookout_.symbols[label] = value;
    }
    for (const Habits& habits : lookout_.script.habits) {
      const auto& column = script.columns.actor();
      if (column) regulars_.emplace(column->label(habits.actor), habits.actor);
    }
  }

  [[nodiscard]] const EpisodeLayout& layout() const { return lookout_.script.layout; }

  std::vector<Outlook> observe(const Event& event) {
    const Label symbol = label_in(event, layout().observed);
    const auto has = [&](const std::string& name) { return label_in(event, name).has_value(); };
    const bool has_goals = std::ranges::any_of(layout().goals, has);
    if (!symbol && !has_goals) return {};
    const Time end = event.end.value_or(event.time);
    require(earliest_time <= event.time && event.time <= end && end <= latest_time,
            "an event must lie in the years 1 to 9999, and not end before it starts");
    const Label actor = label_in(event, layout().actor);
    Stream& stream = stream_of(actor);
    require(event.time >= stream.latest, "a watched event is earlier than its actor's last");

    const Label bound = label_in(event, layout().bound_channel);
    stream.starts_episode |=
        stream.bounds.starts_episode(event.time, event.end, bound != stream.bound);
    stream.bound = bound;
    // A goal that is an event of its own says nothing of what is observed.
    if (!symbol && !std::exchange(stream.ends_with_goal, false)) return {};
    stream.ends_with_goal = symbol && has_goals && !event.end;

    std::vector<Outlook> outlooks;
    const bool first = std::exchange(stream.starts_episode, false);
    const bool goes_on = stream.has_begun() && (!first || is_within_history(stream, event.time));
    if (!goes_on) stream.open = {};
    // What ended before the day's first event belongs to the day before.
    catch_up(stream, event.time, first ? nullptr : &outlooks);
    const bool lasts_on = goes_on && layout().merge && symbol == stream.follower.symbol();
    if (lasts_on && !first) {
      stream.follower.ends_at(event.end);
    } else {
      outlooks.push_back(stream.follower.take({event.time, symbol, event.end, first, lasts_on}));
    }
    stream.open.add(event.time, event.end, {symbol, event.end});
    stream.latest = event.time;
    for (Outlook& outlook : outlooks) outlook.actor = actor;
    return outlooks;
  }

  std::vector<Outlook> advance(Time time) {
    require(earliest_time <= time && time <= latest_time,
            "the time must lie in the years 1 to 9999");
    std::vector<Outlook> outlooks;
    for (auto& [actor, stream] : streams_) {
      const bool is_over =
          layout().bound == EpisodeLayout::Bound::gap
              ? time > stream.bounds.deadline()
              : stream.has_begun() && time - stream.open.busy_until() > longest_silence;
      if (!stream.has_begun() || time < stream.latest || is_over) continue;
      if (stream.open.changes_before(time)) {
        Stream ahead = stream;  // An event that is still on its way may fill the pause.
        catch_up(ahead, time, nullptr);
        outlooks.push_back(ahead.follower.at(time));
      } else {
        outlooks.push_back(stream.follower.at(time));
      }
      outlooks.back().actor = actor;
    }
    return outlooks;
  }

 private:
  struct Shown {
    Label symbol;
    std::optional<Time> end;
  };

  // One actor's.
  struct Stream {
    Bounds bounds;
    Follower follower;
    Label bound{};
    bool starts_episode = false;  // With the next symbol.
    bool ends_with_goal = false;  // The latest symbol came with its goals, and without an end.
    Time latest = Time::min();
    OpenEvents<Shown> open{};

    [[nodiscard]] bool has_begun() const { return latest != Time::min(); }
  };

  Stream& stream_of(const Label& actor) {
    if (const auto found = streams_.find(actor); found != streams_.end()) return found->second;
    const auto regular = regulars_.find(actor);
    const Follower follower{lookout_, regular == regulars_.end() ? no_label : regular->second};
    return streams_.emplace(actor, Stream{Bounds{layout(), zone_}, follower}).first->second;
  }

  [[nodiscard]] bool is_within_history(const Stream& stream, Time time) const {
    return layout().bound == EpisodeLayout::Bound::day &&
           time - stream.open.busy_until() <= longest_silence;
  }

  // Takes the steps that the ends of events start before `time`.
  void catch_up(Stream & stream, Time time, std::vector<Outlook> * outlooks) const {
    const auto take = [&](Time from, const Shown& shown) {
      if (layout().merge && shown.symbol == stream.follower.symbol())
        return stream.follower.ends_at(shown.end);
      Outlook outlook = stream.follower.take({from, shown.symbol, shown.end, false, false});
      if (outlooks != nullptr) outlooks->push_back(std::move(outlook));
    };
    stream.open.advance(time, take, [&](Time from) { take(from, {}); });
  }

  Lookout lookout_;
  query::ZoneRules zone_;
  std::map<Label, LabelCode> regulars_;  // The actors who have habits of their own.
  std::map<Label, Stream> streams_;      // By actor.
};

Watcher engine::episodes::make_watcher(const BoundScript& script, const query::ZoneRules& zone,
                                       Duration false_alarms) {
  return Watcher{std::make_unique<Watcher::Impl>(script, zone, false_alarms)};
}

Watcher::Watcher(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Watcher::Watcher(Watcher&& other) noexcept = default;
Watcher& Watcher::operator=(Watcher&& other) noexcept = default;
Watcher::~Watcher() = default;

const EpisodeLayout& Watcher::layout() const { return impl_->layout(); }
std::vector<Outlook> Watcher::observe(const Event& event) { return impl_->observe(event); }
std::vector<Outlook> Watcher::advance(Time time) { return impl_->advance(time); }

}  // namespace stemdb
