#include "engine/upkeep/label_fates.h"

#include "engine/episodes/archive.h"
#include "engine/upkeep/commit_view.h"

namespace stemdb::engine::upkeep {
namespace {

using episodes::CodesInUse;
using storage::LabelCode;

// The labels whose every event, stored or dropped, the deletion selects.
CodesInUse named_by(const Deletion& deletion, const query::Source& source) {
  if (!deletion.selection || deletion.selection->interval != Interval{}) return {};
  std::vector<Term> terms = deletion.selection->where.terms;
  const auto& filters = deletion.selection->where.filters;
  terms.insert(terms.end(), filters.begin(), filters.end());
  const auto* labels = terms.size() == 1 ? std::get_if<LabelTerm>(&terms[0].pattern) : nullptr;
  if (labels == nullptr || !labels->unwanted.empty()) return {};
  CodesInUse named;
  for_each_label_channel(source.catalog, [&](const Channel& channel, std::size_t column) {
    if (channel.name != terms[0].channel) return;
    if (channel.kind == Kind::set && labels->wanted.size() != 1) return;
    for (const std::string& label : labels->wanted) {
      if (const auto code = source.dictionary(column).find(label)) named[column].insert(*code);
    }
  });
  return named;
}

void add_scripts_of_dropped_events(const std::shared_ptr<const View>& view,
                                   const episodes::Erasure& erasure, CodesInUse& codes) {
  episodes::Archive archive{view};
  std::set<ScriptVersion> versions;
  archive.episodes().for_each({}, [&](const storage::Episode& episode, std::size_t /*bytes*/) {
    if (episode.events_dropped && !erasure.episodes.contains(episode.id)) {
      versions.insert(episode.script);
    }
  });
  for (const ScriptVersion version : versions) {
    const episodes::BoundScript& bound = archive.script(version);
    const auto& alphabets = bound.memory.script().alphabets;
    for (std::size_t i = 0; i < alphabets.size(); ++i) {
      codes[bound.columns.variable(i).number()].insert(alphabets[i].begin(), alphabets[i].end());
    }
  }
}

}  // namespace

LabelFates decide_label_fates(const std::shared_ptr<const View>& view, const Deletion& deletion,
                              const DoomedEvents& doomed, const Census& survivors,
                              const episodes::Erasure& erasure, CodesInUse in_episodes,
                              const std::vector<FieldFates>& nodes) {
  const query::Source& source = view->source();
  CodesInUse named = named_by(deletion, source);
  if (doomed.extent.rows == 0 && erasure.episodes.empty() && erasure.mems.empty() &&
      named.empty() &&
      std::ranges::all_of(nodes, [](const FieldFates& field) { return field.removed.empty(); })) {
    return {};
  }
  CodesInUse in_episodes_before = episodes::codes_in_episodes(view);
  CodesInUse of_dropped;
  for (const FieldFates& field : nodes) {
    for (const auto& [column, codes] : field.of_dropped) {
      of_dropped[column].insert(codes.begin(), codes.end());
    }
  }
  add_scripts_of_dropped_events(view, erasure, of_dropped);

  LabelFates fates;
  for_each_label_channel(source.catalog, [&](const Channel& /*channel*/, std::size_t column) {
    const storage::Dictionary dictionary = source.dictionary(column);
    for (LabelCode code = 0; code < dictionary.code_limit(); ++code) {
      if (survivors.count(column, code) != 0) continue;
      const bool is_named = named[column].contains(code);
      const bool in_episode = in_episodes[column].contains(code);
      if (!in_episode && (is_named || !of_dropped[column].contains(code))) {
        if (dictionary.find_text(code)) fates.erased[column].push_back(code);
      } else if (is_named || doomed.count(column, code) != 0 ||
                 in_episode != in_episodes_before[column].contains(code)) {
        fates.kept[column].push_back(code);
      }
    }
  });
  return fates;
}

}  // namespace stemdb::engine::upkeep
