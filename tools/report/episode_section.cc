#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "stemdb/episodes.h"
#include "stemdb/syntax.h"
#include "tools/output/outline.h"
#include "tools/report/episode_log.h"
#include "tools/report/sections.h"

namespace stemdb::tools {
namespace {

constexpr std::size_t shown_episodes = 10;
constexpr std::size_t shown_steps = 1500;

Json caption_of(const std::optional<std::string>& label) {
  return label ? Json(caption(*label)) : Json();
}

bool is_unusual(const EpisodeInfo& episode) {
  return episode.surprise >= unusual_surprise || !episode.reasons.empty();
}

// Leaves a level with at most shown_steps rows: first those of rare labels, then of the reasons,
// then the remembered, then the longest. Returns whether any went.
bool thin_out(std::vector<OutlineRow>& rows, const Reconstruction& story) {
  constexpr std::size_t rare = 10;
  std::map<std::optional<std::string>, std::size_t> uses;
  for (const OutlineRow& row : rows) ++uses[row.value.label];
  const auto worth = [&](std::size_t i) {
    const OutlineRow& row = rows[i];
    const bool has_reason = std::ranges::any_of(story.episode.reasons, [&](const Reason& reason) {
      return reason.label == row.value.label && reason.span.from <= row.to &&
             row.from <= reason.span.to;
    });
    // Of equals, the last part keeps some from all over the episode.
    return std::tuple{uses.at(row.value.label) <= rare, has_reason,
                      row.value.source != Recalled::Source::inferred, row.to - row.from,
                      i * 0x9e3779b97f4a7c15};
  };
  std::vector<std::size_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater{}, worth);
  std::map<std::size_t, std::size_t> taken;  // By level.
  std::vector<std::size_t> chosen;
  for (const std::size_t i : order) {
    if (++taken[rows[i].level] <= shown_steps) chosen.push_back(i);
  }
  std::ranges::sort(chosen);
  std::vector<OutlineRow> kept;
  kept.reserve(chosen.size());
  for (const std::size_t i : chosen) kept.push_back(std::move(rows[i]));
  return std::exchange(rows, std::move(kept)).size() > chosen.size();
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
    Json out{{"count", all_.size()},
             {"unusual", std::ranges::count_if(all_, is_unusual)},
             {"oddest", Json::array()}};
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

  [[nodiscard]] const EpisodeInfo* usual_beside(const EpisodeInfo& odd, bool same_actor) const {
    const EpisodeLayout& layout = layouts_.at(odd.script);
    std::vector<const EpisodeInfo*> calm;
    const EpisodeInfo* calmest = nullptr;
    for (const EpisodeInfo& each : all_) {
      if (each.id == odd.id || each.events == 0 || (same_actor && each.actor != odd.actor) ||
          layouts_.at(each.script) != layout)
        continue;
      if (!is_unusual(each)) calm.push_back(&each);
      if (each.surprise < odd.surprise) calmest = &each;
    }
    if (calm.empty()) return calmest;
    if (layout.bound != EpisodeLayout::Bound::day && !layout.goals.empty())
      keep_same_goal(calm, odd);
    // The very least surprising is often a fragment, so the median number of steps decides.
    calm.erase(calm.begin(), calm.begin() + calm.size() / 2);
    std::ranges::sort(calm, {},
                      [](const EpisodeInfo* each) { return std::tie(each->steps, each->id); });
    return calm[calm.size() / 2];
  }

  // Keeps those that start with its top goal, if a sample of them has any.
  void keep_same_goal(std::vector<const EpisodeInfo*>& episodes, const EpisodeInfo& odd) const {
    constexpr std::size_t sampled = 40;
    const auto goal_of = [this](const EpisodeInfo& episode) {
      return episodes_.reconstruct(episode.id).steps.at(0).goals.at(0).label;
    };
    const auto goal = goal_of(odd);
    std::vector<const EpisodeInfo*> alike;
    const std::size_t count = std::min(episodes.size(), sampled);
    for (std::size_t i = 0; i < count; ++i) {
      const EpisodeInfo* each = episodes[i * episodes.size() / count];
      if (goal_of(*each) == goal) alike.push_back(each);
    }
    if (!alike.empty()) episodes = std::move(alike);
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
             {"isUnusual", is_unusual(episode)},
             {"logged", nullptr},
             {"recalled", describe_rows(outline_of(story, levels.size()), story, false)}};
    if (auto log = read_log(store_, episode, story.layout)) {
      out["logged"] = describe_rows(std::move(log->rows), story, true);
      out["hasGrown"] = log->has_grown;
    }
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

  [[nodiscard]] Json describe_rows(std::vector<OutlineRow> rows, const Reconstruction& story,
                                   bool is_logged) const {
    const bool is_cut = thin_out(rows, story);
    Json runs = Json::array();
    for (const OutlineRow& row : rows) {
      Json run{{"level", row.level},
               {"label", caption_of(row.value.label)},
               {"from", zone_.format(row.from)},
               {"to", zone_.format(row.to)}};
      if (!is_logged) {
        run["timed"] = {row.from_timed, row.to_timed};
        run["source"] = source_name(row.value.source);
        run["probability"] = std::round(row.value.probability * 1e4) / 1e4;
      }
      runs.push_back(std::move(run));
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
