// Decodes only the times and one field's column of each block.
#include "engine/fields/query/members.h"

#include "storage/table/table_reader.h"

namespace stemdb::engine::fields {

void for_each_member(const storage::RecordSource& records, const storage::Table& table,
                     std::size_t column,
                     const std::function<void(NodeId node, std::int64_t time)>& visit) {
  const auto visit_block = [&](const storage::Subtree& tree) {
    const storage::Block block{records.get(tree.ref)};
    storage::Column nodes;
    storage::decode_column(block.column(column), {storage::Shape::labels}, {0, block.size()},
                           nodes);
    block.times().for_each(block.size(), [&](std::size_t row, std::int64_t time) {
      for (const NodeId node : nodes.values<NodeId>(row)) visit(node, time);
    });
  };
  storage::for_each_block(
      records, table, [](const storage::Extent&) { return true; }, visit_block);
}

}  // namespace stemdb::engine::fields
