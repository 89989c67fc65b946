#include "engine/upkeep/erase/deletion_plan.h"

namespace stemdb::engine::upkeep {

DeletionPlan::DeletionPlan(std::shared_ptr<const View> commit, const Deletion& request, Reach reach)
    : view(std::move(commit)),
      of_dropped(reach == Reach::stored ? std::nullopt : request.selection),
      doomed(*view, request),
      survivors(view->source(), doomed) {
  const storage::Extent& extent = doomed.events.extent;
  report.events = extent.rows;
  if (extent.rows == 0) return;
  report.span = Interval{storage::time_at(extent.min_time), storage::time_at(extent.max_end)};
}

bool DeletionPlan::stays(ColumnCode label) const {
  // A label's own groups know better than those that only mention it.
  return survivors.has(label.column, label.code) || dropped.staying.contains(label) ||
         (dropped.mentioned.contains(label) && !dropped.going.contains(label));
}

bool DeletionPlan::concerns(ColumnCode label) const {
  return doomed.count(label.column, label.code) != 0 || dropped.concerned.contains(label);
}

CodeSets DeletionPlan::orphans() const {
  CodeSets found;
  for (const auto& [column, counts] : doomed.codes) {
    for (const auto& [code, count] : counts) {
      if (!stays({static_cast<std::uint32_t>(column), code})) found[column].insert(code);
    }
  }
  for (const auto& [label, count] : dropped.going) {
    if (label.column != storage::episode_column && !stays(label))
      found[label.column].insert(label.code);
  }
  return found;
}

void DeletionPlan::decide_labels(CodeSets needed) {
  view->catalog().for_each_label_channel([&](const Channel& channel, std::uint32_t column) {
    storage::LabelReader texts = view->source().dictionary(column).texts();
    for (const storage::LabelCode code : texts.codes()) {
      if (survivors.has(column, code)) continue;
      if (!stays({column, code}) && !needed[column].contains(code)) {
        erased_labels[column].push_back(code);
        ++report.labels[channel.name];
      } else if (concerns({column, code})) {
        report.kept_labels[channel.name].emplace_back(texts.text(code));
      }
    }
  });
}

}  // namespace stemdb::engine::upkeep
