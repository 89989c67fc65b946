#include "engine/upkeep/node_fates.h"

#include "engine/fields/field_reader.h"

namespace stemdb::engine::upkeep {
namespace {

// The time in which every event is deleted, whatever it says. Empty if the choice is by more.
std::optional<Interval> time_cleared_by(const Deletion& deletion) {
  if (!deletion.selection) return std::nullopt;
  Interval cleared = deletion.selection->interval;
  const Cue& where = deletion.selection->where;
  for (const auto* terms : {&where.terms, &where.filters}) {
    for (const Term& term : *terms) {
      const auto* span = std::get_if<Interval>(&term.pattern);
      if (span == nullptr) return std::nullopt;
      cleared = {std::max(cleared.from, span->from), std::min(cleared.to, span->to)};
    }
  }
  return cleared;
}

}  // namespace

std::vector<FieldFates> decide_node_fates(const std::shared_ptr<const View>& view,
                                          const Deletion& deletion, const DoomedEvents& doomed,
                                          const Census& survivors,
                                          const episodes::CodesInUse& in_episodes) {
  const auto cleared = time_cleared_by(deletion);
  std::vector<FieldFates> all;
  for (const Field& definition : view->schema().fields) {
    const fields::FieldReader field{view, definition.name};
    const auto remembered = in_episodes.find(field.column());
    FieldFates& fates = all.emplace_back();
    field.for_each(0, [&](NodeId id, const storage::NodeRecord& node) {
      const std::uint64_t lost = doomed.count(field.column(), id);
      const std::uint64_t stored = survivors.count(field.column(), id);
      storage::expect(lost + stored <= node.events, "a node has more events than it counts");
      const std::uint64_t dropped = node.events - lost - stored;
      const Time first = storage::time_at(node.first);
      const Time last = storage::time_at(node.last);
      const bool reached = dropped != 0 && cleared && cleared->from <= last && first <= cleared->to;
      const bool covered = reached && cleared->from <= first && last <= cleared->to;
      const bool in_mem = remembered != in_episodes.end() && remembered->second.contains(id);
      if (stored == 0 && (dropped == 0 || (covered && !in_mem))) {
        fates.removed[id] = dropped;
        return true;
      }
      if (lost != 0 || reached) fates.surviving.insert(id);
      if (dropped == 0) return true;
      for (const storage::NodeLabel& label : node.labels) {
        const auto column = view->catalog().column_of(definition.channels.at(label.channel));
        if (column) fates.of_dropped[*column].insert(label.code);
      }
      return true;
    });
  }
  return all;
}

}  // namespace stemdb::engine::upkeep
