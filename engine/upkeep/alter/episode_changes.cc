#include "engine/upkeep/alter/episode_changes.h"

#include "engine/episodes/store/episode_writer.h"
#include "engine/upkeep/alter/conversion.h"
#include "engine/values/refusal.h"
#include "engine/write/event_encoder.h"

namespace stemdb::engine::upkeep {
namespace {

std::vector<std::string*> names_in(EpisodeLayout& layout) {
  std::vector names{&layout.observed, &layout.actor, &layout.instance, &layout.bound_channel};
  for (std::string& goal : layout.goals) names.push_back(&goal);
  return names;
}

// What a label or node of dropped events becomes in a column that is dropped or converted.
std::vector<storage::ColumnCode> successors_of(storage::ColumnCode label, const std::string& name,
                                               const AlterationPlan& plan, Draft* draft) {
  if (!plan.converted.contains(name)) return {};
  const storage::Catalog& catalog = draft != nullptr ? draft->catalog() : plan.catalog;
  const Channel& to = catalog.schema.channel(plan.new_name(name));
  if (!to.has_labels()) return {};
  storage::LabelReader texts = plan.view->source().dictionary(label.column).texts();
  const auto text = texts.find(label.code);
  if (!text || std::ranges::count(plan.request.missing, *text) != 0) return {};
  const auto value = convert(std::string{*text}, plan.view->schema().channel(name), to);
  if (!value) return {};
  if (draft == nullptr) return {label};
  storage::Column cell;
  encode_value(*draft, to, *value, cell);
  std::vector<storage::ColumnCode> successors;
  for (const auto code : cell.values<storage::LabelCode>(0))
    successors.push_back({static_cast<std::uint32_t>(catalog.column_of(to)), code});
  return successors;
}

}  // namespace

std::uint64_t EpisodeChanges::carry_tally(Draft* draft, const auto& visit) const {
  const auto kept = plan_.kept_columns();
  const std::vector<std::string> names = plan_.view->catalog().column_names();
  // Nothing tells which labels dropped events would have in a channel that had none.
  const bool gains_labels = std::ranges::any_of(plan_.converted, [&](const std::string& name) {
    return !plan_.view->schema().channel(name).has_labels() &&
           plan_.catalog.schema.channel(plan_.new_name(name)).has_labels();
  });
  std::uint64_t losing = 0;
  episodes::for_each_dropped(reader_.source(), [&](storage::DroppedGroup group) {
    const bool of_episode = group.subject.column == storage::episode_column;
    if (of_episode && going_.contains(group.subject.code)) return;
    if (!of_episode) {
      // Only a field or a script needs a column's groups, and those that used it are gone.
      if (!kept.contains(group.subject.column)) return void(++losing);
      group.subject.column = kept.at(group.subject.column);
    }
    bool loses = false;
    for (const storage::ColumnCode label : std::exchange(group.shared, {})) {
      if (const auto column = kept.find(label.column); column != kept.end()) {
        group.shared.push_back({static_cast<std::uint32_t>(column->second), label.code});
        continue;
      }
      const auto successors = successors_of(label, names[label.column], plan_, draft);
      group.shared.insert(group.shared.end(), successors.begin(), successors.end());
      loses = loses || successors.empty();
    }
    std::ranges::sort(group.shared);
    group.exact = group.exact && !gains_labels;
    if (loses) ++losing;
    visit(std::move(group));
  });
  return losing;
}

EpisodeChanges::EpisodeChanges(AlterationPlan& plan) : plan_(plan), reader_(plan.view) {
  Altered& report = plan.report;
  for (const ScriptVersion version : reader_.versions()) {
    EpisodeLayout layout = reader_.script(version).columns.layout();
    const auto names = names_in(layout);
    const auto upset = std::ranges::find_if(names, [&](auto* name) { return plan.upsets(*name); });
    if (upset != names.end()) {
      if (!plan.request.drop_scripts) {
        refuse("script {} uses '{}'; --drop-scripts drops such scripts with their episodes",
               version, **upset);
      }
      report.dropped_scripts.push_back(version);
    } else if (std::ranges::any_of(names,
                                   [&](auto* name) { return report.renamed.contains(*name); })) {
      report.scripts.push_back(version);
    }
  }
  if (!plan.rewrites()) return;
  reader_.episodes().for_each({}, [&](const storage::Episode& episode, std::size_t /*bytes*/) {
    if (!goes(episode.script)) return;
    going_.insert(episode.id);
    if (episode.events_dropped) ++report.lost_episodes;
  });
  report.dropped_episodes = going_.size();
  report.tallies = carry_tally(nullptr, [](const storage::DroppedGroup& /*group*/) {});
}

bool EpisodeChanges::goes(ScriptVersion version) const {
  return std::ranges::binary_search(plan_.report.dropped_scripts, version);
}

void EpisodeChanges::change_scripts(Draft& draft) {
  episodes::EpisodeWriter writer{&draft};
  for (const EpisodeId id : going_) writer.erase(reader_.episode(id));
  writer.flush();
  storage::ShelfWriter& scripts = draft.shelf({storage::ShelfKind::scripts});
  for (const ScriptVersion version : plan_.report.dropped_scripts) scripts.erase(version);
  for (const ScriptVersion version : plan_.report.scripts) {
    storage::Script script = reader_.script(version).memory.script();
    for (std::string* name : names_in(script.layout)) *name = plan_.new_name(*name);
    scripts.put(version, storage::encode_script(script));
    draft.checkpoint();
  }
}

void EpisodeChanges::rewrite_tally(Draft& draft) const {
  // The other columns' shelves have moved, and saving replaces each of their pages.
  storage::ShelfWriter& of_episodes =
      draft.shelf({storage::ShelfKind::dropped, storage::episode_column});
  of_episodes.for_each([&](std::uint64_t page, storage::Ref /*ref*/) { of_episodes.erase(page); });
  episodes::DroppedTally tally;
  carry_tally(&draft, [&](storage::DroppedGroup group) { tally.add(std::move(group)); });
  tally.save(draft);
}

}  // namespace stemdb::engine::upkeep
