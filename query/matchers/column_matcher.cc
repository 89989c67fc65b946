#include "query/matchers/column_matcher.h"

#include "query/kernels/prefetch.h"

namespace stemdb::query {

std::optional<double> ColumnMatcher::similarity(const storage::Block& block, std::size_t row,
                                                Workspace& space) const {
  const storage::BlockColumn values = block.column(column_);
  if (!values.presence().has(row)) return std::nullopt;
  space.cell.truncate(0);
  storage::decode_column(values, type_, {row, row + 1}, space.cell);
  return of_cell(space.cell.bytes({0, 1}));
}

void ColumnMatcher::bound_children(const storage::Keys& keys, storage::ChildMask children,
                                   Workspace& /*space*/, ChildBounds& bounds) const {
  bounds.fill(0);
  children &= keys.present(column_);
  if (children != 0) bound_present(keys, children, bounds);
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

std::uint16_t least_loss(const Pass& pass, const Workspace& space) {
  std::uint16_t least = pass.limit;
  for (ChunkMask rest = pass.chunks; rest != 0 && least != 0; rest &= rest - 1) {
    least = std::min(least, space.kernels.least(pass.losses + std::countr_zero(rest) * chunk_rows));
  }
  return least;
}

std::uint16_t bearable_shortfall(const Pass& pass, std::uint16_t least) {
  const std::uint32_t room = pass.limit - least;
  if (pass.share <= room) return pass.tolerated;
  return std::min<std::uint32_t>(pass.tolerated, (room << 16 | 0xFFFF) / pass.share);
}

void look_ahead(const storage::Codes& codes, const Pass& pass) {
  constexpr std::size_t drift = 192;  // Strips lie this far from where the block before has them.
  constexpr int many_chunks = 2;
  if (pass.lead == 0 || codes.in_place() || std::popcount(pass.chunks) < many_chunks) return;
  prefetch_bytes(address_of(codes.bytes().data()) + pass.lead - drift,
                 codes.bytes().size() + 2 * drift);
}

}  // namespace stemdb::query
