// Made from events and the public API alone, so that it does not trust the library's own scoring.
#include "bench/episodes/timeline.h"

#include <algorithm>

namespace stemdb::bench {

Timeline timeline_of(std::span<const Event> events, const EpisodeLayout& layout, Time end) {
  std::vector<std::string> channels = layout.goals;
  channels.push_back(layout.observed);
  Timeline timeline;
  for (const Event& event : events) {
    Labelling labels;
    for (const std::string& channel : channels) {
      labels.push_back(event.has(channel) ? std::optional{event.label(channel)} : std::nullopt);
    }
    if (!timeline.empty()) {
      if (layout.merge && timeline.back().labels == labels) continue;
      timeline.back().to = event.time;
    }
    timeline.push_back({event.time, end, labels});
  }
  return timeline;
}

Timeline timeline_of(const Reconstruction& episode) {
  Timeline timeline;
  for (const RecalledStep& step : episode.steps) {
    Run& run = timeline.emplace_back(Run{step.from, step.to});
    for (const Recalled& goal : step.goals) run.labels.push_back(goal.label);
    run.labels.push_back(step.symbol.label);
  }
  return timeline;
}

double seconds_right(const Timeline& truth, const Timeline& recalled, std::size_t variable) {
  Duration right{};
  for (std::size_t i = 0, j = 0; i < truth.size() && j < recalled.size();) {
    const Time until = std::min(truth[i].to, recalled[j].to);
    if (truth[i].labels[variable] == recalled[j].labels[variable]) {
      right += std::max(Duration{}, until - std::max(truth[i].from, recalled[j].from));
    }
    ++(truth[i].to == until ? i : j);
  }
  return std::chrono::duration<double>(right).count();
}

bool same_steps(const Timeline& truth, const Timeline& recalled) {
  return std::ranges::equal(truth, recalled, {}, &Run::labels, &Run::labels);
}

}  // namespace stemdb::bench
