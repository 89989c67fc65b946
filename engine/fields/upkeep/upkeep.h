// What deleting events and checking a store need of fields.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/write/draft.h"
#include "stemdb/event.h"

namespace stemdb::engine::fields {

/// The nodes of one field that had deleted members. Both lists ascend.
struct AffectedNodes {
  std::string field{};
  std::vector<NodeId> removed{};    ///< They had no others. Their ids are never reused.
  std::vector<NodeId> surviving{};  ///< Their extents may still reflect the deleted events.
};

/// Carries a deletion over to the nodes. Use it within one Transaction::change():
///
///     NodeLosses losses;
///     draft.table_writer(TableId::events).edit(..., [&](Rows& rows) {
///       for each row to delete: losses.add(draft.catalog(), rows, row);
///       ...
///     });
///     losses.apply(draft);
///
/// Events that are dropped without it, as on consolidation, go on counting as members.
class NodeLosses {
 public:
  void add(const storage::Catalog& catalog, const storage::Rows& rows, std::size_t row);
  /// For members that were dropped on consolidation.
  void add(std::size_t field, NodeId node, std::uint64_t members) {
    deleted_[field][node] += members;
  }

  /// Call it once the rows are out of the table. It lowers the counts, removes the nodes that reach
  /// 0, and gives the others the first and last time of their remaining members if those are all
  /// stored. Reads one column of every block for each field affected. Returns those fields.
  std::vector<AffectedNodes> apply(Draft& draft) const;

 private:
  std::map<std::size_t, std::map<NodeId, std::uint64_t>> deleted_;  // By the field's position.
};

/// Reads all of a field's records, and throws damaged unless its nodes are well formed, their
/// labels exist, the search tree holds each node once with its present weights, and every event's
/// node is live and counts it. Takes a view of the events, and memory in proportion to the nodes.
void verify_field(std::shared_ptr<const View> view, std::string_view field);

}  // namespace stemdb::engine::fields
