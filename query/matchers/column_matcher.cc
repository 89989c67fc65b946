#include "query/matchers/column_matcher.h"

namespace stemdb::query {

std::optional<double> ColumnMatcher::similarity(const storage::Block& block, std::size_t row,
                                                Workspace& space) const {
  const storage::BlockColumn values = block.column(column_);
  if (!values.presence().has(row)) return std::nullopt;
  space.cell.truncate(0);
  storage::decode_column(values, type_, {row, row + 1}, space.cell);
  return of_cell(space.cell.bytes({0, 1}));
}

void ColumnMatcher::bound_children(const storage::Branch& branch, storage::ChildMask children,
                                   Workspace& /*space*/, ChildBounds& bounds) const {
  bounds.fill(0);
  children &= branch.present(column_);
  if (children != 0) bound_present(branch, children, bounds);
}

ChunkMask ColumnMatcher::scan(const storage::Block& block, Pass pass, Workspace& space) const {
  const storage::BlockColumn values = block.column(column_);
  if (values.presence().none()) {
    pass.base = full_shortfall;
    return charge_base(pass, space);
  }
  pass.present = values.presence().words();
  return scan_present(values, pass, space);
}

}  // namespace stemdb::query
