#include "tools/output/outline.h"

#include <algorithm>
#include <array>
#include <span>

namespace stemdb::tools {
namespace {

struct Outliner {
  using Steps = std::span<const RecalledStep>;

  static const Recalled& value(const RecalledStep& step, std::size_t level) {
    return level < step.goals.size() ? step.goals[level] : step.symbol;
  }

  void add_level(Steps steps, std::size_t level, std::size_t depth) {
    const bool is_goal = level < episode.layout.goals.size();
    while (level < levels && !steps.empty()) {
      const Recalled& first = value(steps.front(), level);
      std::size_t count = 1;
      while (is_goal && count < steps.size() && value(steps[count], level).label == first.label &&
             value(steps[count], level).source == first.source) {
        ++count;
      }
      const bool shown = first.label || !is_goal;
      if (shown) add_row(steps.first(count), level, depth);
      add_level(steps.first(count), level + 1, depth + (shown ? 1 : 0));
      steps = steps.subspan(count);
    }
  }

  void add_row(Steps steps, std::size_t level, std::size_t depth) {
    double weighted = 0;
    double total = 0;
    for (const RecalledStep& step : steps) {
      const double weight = (step.to - step.from).count() + 1;
      weighted += weight * value(step, level).probability;
      total += weight;
    }
    const RecalledStep& first = steps.front();
    const RecalledStep& last = steps.back();
    const bool to_timed = &last == &episode.steps.back() || (&last + 1)->timed;
    rows.push_back({level, depth, value(first, level), first.from, last.to, first.timed, to_timed});
    rows.back().value.probability = weighted / total;
  }

  const Reconstruction& episode;
  std::size_t levels;
  std::vector<OutlineRow> rows{};
};

}  // namespace

std::vector<std::string> levels_of(const EpisodeLayout& layout) {
  std::vector<std::string> names = layout.goals;
  names.push_back(layout.observed);
  return names;
}

std::vector<OutlineRow> outline_of(const Reconstruction& episode, std::size_t levels) {
  Outliner outliner{episode, std::min(levels, episode.layout.goals.size() + 1)};
  outliner.add_level(episode.steps, 0, 0);
  return std::move(outliner.rows);
}

std::string_view source_name(Recalled::Source source) {
  constexpr std::array names{"inferred", "remembered", "guessed", "assumed"};
  return names.at(static_cast<std::size_t>(source));
}

}  // namespace stemdb::tools
