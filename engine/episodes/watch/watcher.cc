// Makes steps of a stream's events as Cut::trace() does, but from their symbols alone.
#include "engine/episodes/watch/watcher.h"

#include <algorithm>

#include "engine/episodes/segment/open_events.h"
#include "engine/episodes/steps/times.h"
#include "engine/episodes/watch/filter.h"

namespace stemdb {
namespace {

using namespace engine::episodes;

using Label = std::optional<std::string>;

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
  Impl(const BoundScript& script, const query::ZoneRules& zone)
      : script_(script.memory.script()), chain_(script_), zone_(zone), clock_(zone) {
    for (const auto& alphabet : script_.alphabets) {
      const LabelColumn& column = script.columns.variable(labels_.size());
      auto& labels = labels_.emplace_back();
      for (const LabelCode code : alphabet) labels.push_back(column.label(code));
    }
    for (std::size_t value = 1; value < labels_.back().size(); ++value) {
      const Label& label = labels_.back()[value];
      if (label || script_.alphabets.back()[value] == no_label) symbols_[label] = value;
    }
  }

  [[nodiscard]] const EpisodeLayout& layout() const { return script_.layout; }

  std::vector<Outlook> observe(const Event& event) {
    const Label symbol = label_in(event, layout().observed);
    const auto has = [&](const std::string& name) { return label_in(event, name).has_value(); };
    if (!symbol && std::ranges::none_of(layout().goals, has)) return {};
    const Time end = event.end.value_or(event.time);
    require(earliest_time <= event.time && event.time <= end && end <= latest_time,
            "an event must lie in the years 1 to 9999, and not end before it starts");
    const Label actor = label_in(event, layout().actor);
    const Label bound = label_in(event, layout().bound_channel);
    Stream& stream =
        streams_.try_emplace(actor, Stream{Bounds{layout(), zone_}, Filter{chain_}}).first->second;
    require(event.time >= stream.latest, "a watched event is earlier than its actor's last");

    const bool first = stream.bounds.starts_episode(event.time, event.end, bound != stream.bound);
    stream.bound = bound;
    std::vector<Outlook> outlooks;
    const auto add = [&](Time time, const Label& label) {
      if (!first && layout().merge && label == stream.symbol) return;
      outlooks.push_back(step(stream, time, label, first));
      outlooks.back().actor = actor;
    };
    if (first) stream.open = {};
    stream.open.advance(event.time, add, [&](Time time) { add(time, std::nullopt); });
    add(event.time, symbol);
    stream.open.add(event.time, event.end, symbol);
    stream.latest = event.time;
    return outlooks;
  }

 private:
  // One actor's.
  struct Stream {
    Bounds bounds;
    Filter filter;
    Label bound{};
    Label symbol{};
    Time step_start{};
    Time latest = Time::min();
    OpenEvents<Label> open{};
  };

  Outlook step(Stream & stream, Time time, const Label& symbol, bool first) {
    if (first) {
      stream.filter = Filter{chain_};
    } else {
      stream.filter.lasted(seconds(time - stream.step_start));
    }
    stream.symbol = symbol;
    stream.step_start = time;
    const auto known = symbols_.find(symbol);
    const Reading reading = stream.filter.observe(
        known == symbols_.end() ? unseen_value : known->second, local_hour(clock_, time));
    Outlook outlook{.time = time,
                    .symbol = symbol,
                    .new_episode = first,
                    .next = name(script_.levels(), reading.next),
                    .surprise = reading.surprise,
                    .belief_shift = reading.belief_shift,
                    .uncertainty = reading.uncertainty,
                    .boundary = reading.boundary};
    for (std::size_t level = 0; level < reading.goals.size(); ++level) {
      outlook.goals.push_back({name(level, reading.goals[level]), reading.began[level]});
    }
    return outlook;
  }

  [[nodiscard]] Recalled name(std::size_t variable, Guess guess) const {
    return {labels_[variable][guess.value], guess.probability};
  }

  Script script_;
  Chain chain_;
  query::ZoneRules zone_;
  query::LocalClock clock_;
  std::vector<std::vector<Label>> labels_;  // By variable, then value.
  std::map<Label, ValueId> symbols_;
  std::map<Label, Stream> streams_;  // By actor.
};

Watcher engine::episodes::make_watcher(const BoundScript& script, const query::ZoneRules& zone) {
  return Watcher{std::make_unique<Watcher::Impl>(script, zone)};
}

Watcher::Watcher(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Watcher::Watcher(Watcher&& other) noexcept = default;
Watcher& Watcher::operator=(Watcher&& other) noexcept = default;
Watcher::~Watcher() = default;

const EpisodeLayout& Watcher::layout() const { return impl_->layout(); }
std::vector<Outlook> Watcher::observe(const Event& event) { return impl_->observe(event); }

}  // namespace stemdb
