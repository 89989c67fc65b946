// Made from events and the public API alone, so that it does not trust the library's own scoring.
#include "bench/episodes/course.h"

#include <algorithm>

namespace stemdb::bench {

Course course_of(std::span<const Event> events, const EpisodeLayout& layout, Time end) {
  std::vector<std::string> channels = layout.goals;
  channels.push_back(layout.observed);
  Course course;
  for (const Event& event : events) {
    Labelling labels;
    for (const std::string& channel : channels) {
      labels.push_back(event.has(channel) ? std::optional{event.label(channel)} : std::nullopt);
    }
    if (!course.empty()) {
      if (layout.merge && course.back().labels == labels) continue;
      course.back().to = event.time;
    }
    course.push_back({event.time, end, labels});
  }
  return course;
}

Course course_of(const Reconstruction& episode) {
  Course course;
  for (const RecalledStep& step : episode.steps) {
    Run& run = course.emplace_back(Run{step.from, step.to});
    for (const Recalled& goal : step.goals) run.labels.push_back(goal.label);
    run.labels.push_back(step.symbol.label);
  }
  return course;
}

double seconds_right(const Course& truth, const Course& recalled, std::size_t variable) {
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

bool same_steps(const Course& truth, const Course& recalled) {
  return std::ranges::equal(truth, recalled, {}, &Run::labels, &Run::labels);
}

}  // namespace stemdb::bench
