#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <tuple>

#include "stemdb/episodes.h"
#include "stemdb/syntax.h"
#include "tools/output/outline.h"
#include "tools/report/logged_runs.h"
#include "tools/report/sections.h"

namespace stemdb::tools {
namespace {

constexpr std::size_t shown_episodes = 10;
constexpr std::size_t shown_steps = 1500;

Json caption_of(const std::optional<std::string>& label) {
  return label ? Json(caption(*label)) : Json();
}

class EpisodeSection {
 public:
  explicit EpisodeSection(const Store& store)
      : store_(store),
        episodes_(store),
        schema_(store.schema()),
        zone_(schema_),
        all_(episodes_.list({.order = EpisodeQuery::Order::surprise})) {
    for (const ScriptInfo& script : episodes_.scripts()) layouts_[script.version] = script.layout;
  }

  Json describe(std::optional<EpisodeId> requested) && {
    Json out{{"count", all_.size()}, {"oddest", Json::array()}};
    if (requested) out["requested"] = compare(episodes_.reconstruct(*requested).episode);
    for (std::size_t rank = 0; rank < std::min(all_.size(), shown_episodes); ++rank)
      out["oddest"].push_back(compare(all_[rank]));
    out["byId"] = std::move(by_id_);
    return out;
  }

 private:
  Json compare(const EpisodeInfo& episode) {
    const EpisodeInfo* usual = usual_beside(episode, true);
    if (usual == nullptr) usual = usual_beside(episode, false);
    return {{"odd", include(episode.id)}, {"usual", usual ? Json(include(usual->id)) : Json()}};
  }

  // The least surprising is often a fragment, so of those with nothing unusual this takes the one
  // with the median number of steps. Failing those, the least surprising has to do.
  [[nodiscard]] const EpisodeInfo* usual_beside(const EpisodeInfo& odd, bool same_actor) const {
    std::vector<const EpisodeInfo*> calm;
    const EpisodeInfo* calmest = nullptr;
    for (const EpisodeInfo& each : all_) {
      if (each.id == odd.id || each.events == 0 || (same_actor && each.actor != odd.actor) ||
          layouts_.at(each.script) != layouts_.at(odd.script))
        continue;
      if (each.reasons.empty()) calm.push_back(&each);
      if (each.surprise < odd.surprise) calmest = &each;
    }
    if (calm.empty()) return calmest;
    std::ranges::sort(calm, {},
                      [](const EpisodeInfo* each) { return std::tie(each->steps, each->id); });
    return calm[calm.size() / 2];
  }

  EpisodeId include(EpisodeId id) {
    Json& slot = by_id_[std::to_string(id)];
    if (slot.is_null()) slot = describe_one(episodes_.reconstruct(id));
    return id;
  }

  [[nodiscard]] Json describe_one(const Reconstruction& story) const {
    const EpisodeInfo& episode = story.episode;
    const std::vector<std::string> levels = levels_of(story.layout);
    Json out{{"id", episode.id},
             {"actor", caption_of(episode.actor)},
             {"isDay", story.layout.bound == EpisodeLayout::Bound::day},
             {"from", zone_.format(episode.span.from)},
             {"to", zone_.format(episode.span.to)},
             {"surprise", episode.surprise},
             {"steps", episode.steps},
             {"mems", episode.mems},
             {"reasons", Json::array()},
             {"logged", describe_logged(episode, story.layout)},
             {"recalled", describe_recalled(story)}};
    for (const std::string& name : levels)
      out["levels"].push_back(
          {{"name", caption(name)}, {"isField", schema_.find_field(name) != nullptr}});
    for (const Reason& reason : episode.reasons) {
      out["reasons"].push_back(
          {{"text", io::shorten(io::printable(reason.text), 300)},
           {"level", std::ranges::find(levels, reason.channel) - levels.begin()},
           {"label", caption_of(reason.label)},
           {"from", zone_.format(reason.span.from)},
           {"to", zone_.format(reason.span.to)}});
    }
    return out;
  }

  [[nodiscard]] Json describe_recalled(const Reconstruction& story) const {
    const bool is_cut = story.steps.size() > shown_steps;
    const std::size_t observed = story.layout.goals.size();
    Json runs = Json::array();
    std::size_t steps = 0;
    for (const OutlineRow& row : outline_of(story, observed + 1)) {
      runs.push_back({{"level", row.level},
                      {"label", caption_of(row.value.label)},
                      {"from", zone_.format(row.from)},
                      {"to", zone_.format(row.to)},
                      {"timed", {row.from_timed, row.to_timed}},
                      {"source", source_name(row.value.source)},
                      {"probability", std::round(row.value.probability * 1e4) / 1e4}});
      if (row.level == observed && ++steps == shown_steps) break;
    }
    return {{"runs", std::move(runs)}, {"isCut", is_cut}};
  }

  [[nodiscard]] Json describe_logged(const EpisodeInfo& episode,
                                     const EpisodeLayout& layout) const {
    const auto levels = logged_runs(store_, episode, layout, shown_steps);
    if (!levels) return {};
    Json runs = Json::array();
    bool is_cut = false;
    for (std::size_t level = 0; level < levels->size(); ++level) {
      const std::vector<LoggedRun>& all = (*levels)[level];
      is_cut = is_cut || all.size() > shown_steps;
      for (const LoggedRun& run : std::span{all}.first(std::min(all.size(), shown_steps))) {
        runs.push_back({{"level", level},
                        {"label", caption(run.label)},
                        {"from", zone_.format(run.from)},
                        {"to", zone_.format(run.to)}});
      }
    }
    return {{"runs", std::move(runs)}, {"isCut", is_cut}};
  }

  const Store& store_;
  Episodes episodes_;
  Schema schema_;
  Zone zone_;
  std::vector<EpisodeInfo> all_;  // The most surprising first.
  std::map<ScriptVersion, EpisodeLayout> layouts_;
  Json by_id_ = Json::object();
};

}  // namespace

Json describe_episodes(const Store& store, std::optional<EpisodeId> requested) {
  return EpisodeSection{store}.describe(requested);
}

}  // namespace stemdb::tools
