#include "query/matchers/column_matcher.h"

#include "query/kernels/prefetch.h"

namespace stemdb::query {
namespace {

// What a scan of the column will read first. Kernels prefetch the strips that they read in place.
void look_ahead(const storage::BlockColumn& values) {
  using storage::EncodingId;
  using storage::PackingId;
  constexpr std::size_t max_strips = 16;
  constexpr std::size_t short_strip = 3072;
  constexpr std::size_t frame_fields = 1280;  // A scan reads few of the differences after them.
  for (std::size_t i = 0; i < std::min(values.strip_count(), max_strips); ++i) {
    const storage::StripHeader header = values.header(i);
    if (header.encoding == EncodingId::single_bits || header.encoding == EncodingId::double_bits)
      continue;
    const storage::ByteView bytes = values.unverified(i);
    std::size_t size = bytes.size();
    if (size > short_strip && header.packing == PackingId::frames) size = frame_fields;
    if (size > short_strip && (header.packing != PackingId::bits || header.bits >= 16)) size = 0;
    prefetch_bytes(address_of(bytes.data()), size);
  }
}

}  // namespace

std::optional<double> ColumnMatcher::similarity(const storage::Block& block, std::size_t row,
                                                Workspace& space) const {
  const storage::BlockColumn values = block.column(column_);
  if (!values.presence().has(row)) return std::nullopt;
  space.cell.truncate(0);
  storage::decode_column(values, type_, {row, row + 1}, space.cell);
  return of_cell(space.cell.bytes({0, 1}));
}

// Rows that lie together are decoded together, which is far quicker.
void ColumnMatcher::keep_reaching(const storage::Block& block, double least,
                                  Workspace& space) const {
  constexpr std::size_t max_gap = 8;
  const storage::BlockColumn values = block.column(column_);
  std::vector<storage::RowRange> ranges;
  space.rows.for_each_range(max_gap, [&](storage::RowRange range) { ranges.push_back(range); });
  storage::RowRange decoded;
  space.rows.keep_if([&, next = ranges.begin()](std::size_t row) mutable {
    if (row >= decoded.end) {
      decoded = *next++;
      space.cell.truncate(0);
      storage::decode_column(values, type_, decoded, space.cell);
    }
    const storage::Cell cell = space.cell.cell(row - decoded.begin);
    return (cell ? of_cell(*cell) : 0) >= least;
  });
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
  if (space.next != nullptr && std::popcount(pass.chunks) > 1)
    storage::unless_damaged([&] { look_ahead(space.next->column(column_)); });
  pass.present = values.presence().words();
  return scan_present(values, pass, space);
}

ChunkMask ColumnMatcher::scan_present(const storage::BlockColumn& values, Pass pass,
                                      Workspace& space) const {
  constexpr std::size_t max_gap = 8;
  space.rows.for_each_range(max_gap, [&](storage::RowRange range) {
    space.cell.truncate(0);
    storage::decode_column(values, type_, range, space.cell);
    for (std::size_t i = 0; i < range.size(); ++i) {
      const storage::Cell cell = space.cell.cell(i);
      space.shortfalls[range.begin + i] = shortfall_of(cell ? of_cell(*cell) : 0);
    }
  });
  return space.kernels.charge(pass, space.shortfalls.data());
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

}  // namespace stemdb::query
