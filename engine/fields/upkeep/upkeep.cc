// Recounts nodes after a deletion.
#include "engine/fields/upkeep/upkeep.h"

#include "engine/fields/learn/learner.h"
#include "engine/fields/query/members.h"

namespace stemdb::engine::fields {

void NodeLosses::add(const storage::Catalog& catalog, const storage::Rows& rows, std::size_t row) {
  for (std::size_t field = 0; field < catalog.field_columns.size(); ++field) {
    for (const NodeId node : rows.columns[catalog.field_columns[field]].values<NodeId>(row)) {
      ++deleted_[field][node];
    }
  }
}

std::vector<AffectedNodes> NodeLosses::apply(Draft& draft) const {
  std::vector<AffectedNodes> affected;
  for (const auto& [field, deleted] : deleted_) {
    std::map<NodeId, Recount> recounts;
    for (const auto& [node, count] : deleted) recounts[node].deleted = count;
    for_each_member(draft.records(), draft.table(storage::TableId::events),
                    draft.catalog().field_columns[field], [&](NodeId node, std::int64_t time) {
                      const auto found = recounts.find(node);
                      if (found != recounts.end()) found->second.stored.add(time);
                    });
    Learner learner(draft, field);
    AffectedNodes nodes{.field = learner.layout().name, .removed = learner.recount(recounts)};
    learner.flush();
    draft.checkpoint();
    for (const auto& [node, count] : deleted) {
      if (!std::ranges::binary_search(nodes.removed, node)) nodes.surviving.push_back(node);
    }
    affected.push_back(std::move(nodes));
  }
  return affected;
}

}  // namespace stemdb::engine::fields
