#include <algorithm>
#include <span>

#include "stemdb/episodes.h"
#include "stemdb/syntax.h"
#include "tools/report/sections.h"

namespace stemdb::tools {
namespace {

constexpr std::size_t shown_episodes = 10;
constexpr std::size_t shown_steps = 1500;

// Consecutive steps of one level that say the same.
struct Run {
  Recalled value;
  Time from;
  Time to;
};

const Recalled& at_level(const RecalledStep& step, std::size_t level) {
  return level < step.goals.size() ? step.goals[level] : step.symbol;
}

std::vector<Run> runs_of(std::span<const RecalledStep> steps, std::size_t level) {
  std::vector<Run> runs;
  for (const RecalledStep& step : steps) {
    const Recalled& value = at_level(step, level);
    if (!runs.empty() && runs.back().value.label == value.label &&
        runs.back().value.source == value.source) {
      runs.back().to = step.to;
      runs.back().value.probability = std::min(runs.back().value.probability, value.probability);
    } else {
      runs.push_back({value, step.from, step.to});
    }
  }
  return runs;
}

const char* name_of(Recalled::Source source) {
  if (source == Recalled::Source::remembered) return "remembered";
  return source == Recalled::Source::guessed ? "guessed" : "inferred";
}

Json describe(const Reconstruction& story, const Zone& zone) {
  const EpisodeInfo& episode = story.episode;
  const auto steps = std::span{story.steps}.first(std::min(story.steps.size(), shown_steps));
  const auto offset = [&](Time time) {
    return std::chrono::duration<double>{time - episode.span.from}.count();
  };
  std::vector<std::string> names = story.layout.goals;
  names.push_back(story.layout.observed);

  Json levels = Json::array();
  for (std::size_t level = 0; level < names.size(); ++level) {
    Json runs = Json::array();
    for (const Run& run : runs_of(steps, level)) {
      if (!run.value.label) continue;
      runs.push_back({{"label", caption(*run.value.label)},
                      {"source", name_of(run.value.source)},
                      {"probability", static_cast<float>(run.value.probability)},
                      {"seconds", {offset(run.from), offset(run.to)}}});
    }
    levels.push_back({{"name", caption(names[level])}, {"runs", std::move(runs)}});
  }
  return {
      {"id", episode.id},
      {"actor", episode.actor ? Json(caption(*episode.actor)) : Json()},
      {"start", zone.format(episode.span.from)},
      {"epochSeconds", std::chrono::duration<double>{episode.span.from.time_since_epoch()}.count()},
      {"surprise", episode.surprise},
      {"mems", episode.mems},
      {"steps", story.steps.size()},
      {"shownSteps", steps.size()},
      {"levels", std::move(levels)}};
}

}  // namespace

Json describe_episodes(const Store& store, std::optional<EpisodeId> requested) {
  const Episodes episodes{store};
  std::vector<EpisodeId> ids;
  if (requested) ids.push_back(*requested);
  const EpisodeQuery oddest{.order = EpisodeQuery::Order::surprise, .limit = shown_episodes};
  for (const EpisodeInfo& episode : episodes.list(oddest)) {
    if (episode.id != requested) ids.push_back(episode.id);
  }

  const Zone zone{store.schema()};
  Json out = Json::array();
  for (const EpisodeId id : ids) out.push_back(describe(episodes.reconstruct(id), zone));
  return out;
}

}  // namespace stemdb::tools
