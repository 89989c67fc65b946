// What the matchers of stored channels share: rows and subtrees without a value score 0.
#pragma once

#include "query/matchers/matcher.h"

namespace stemdb::query {

class ColumnMatcher : public Matcher {
 public:
  ColumnMatcher(const Source& source, std::size_t column)
      : column_(column), type_(source.catalog.layout[column]) {}

  std::optional<double> similarity(const storage::Block& block, std::size_t row,
                                   Workspace& space) const override;
  std::optional<double> similarity(const storage::Rows& rows, std::size_t row,
                                   Workspace& /*space*/) const final {
    const storage::Cell cell = rows.columns[column_].cell(row);
    return cell ? std::optional{of_cell(*cell)} : std::nullopt;
  }
  void keep_reaching(const storage::Block& block, double least, Workspace& space) const final;
  void bound_children(const storage::Keys& keys, storage::ChildMask children, Workspace& space,
                      ChildBounds& bounds) const final;
  ChunkMask scan(const storage::Block& block, Pass pass, Workspace& space) const final;

 protected:
  [[nodiscard]] std::size_t column() const { return column_; }
  [[nodiscard]] std::size_t dimensions() const { return type_.dimensions; }

  [[nodiscard]] virtual double of_cell(storage::ByteView cell) const = 0;
  /// Each of `children`, and some row of `values`, has a value.
  virtual void bound_present(const storage::Keys& keys, storage::ChildMask children,
                             ChildBounds& bounds) const = 0;
  /// Unless a kernel can do better, it decodes each row that is still in the running.
  virtual ChunkMask scan_present(const storage::BlockColumn& values, Pass pass,
                                 Workspace& space) const;

 private:
  std::size_t column_;
  storage::ColumnType type_;
};

/// No row that is still in the running has less.
std::uint16_t least_loss(const Pass& pass, const Workspace& space);
/// A row with a greater shortfall drops out, if its loss is `least` or more.
std::uint16_t bearable_shortfall(const Pass& pass, std::uint16_t least);

/// Takes rows whose code is not from `low` to `high` out of the running, where that is quick. False
/// if no row is left.
inline bool narrow(const storage::Codes& codes, std::uint16_t low, std::uint16_t high, Pass& pass,
                   Workspace& space) {
  codes.narrow(low, high, space.rows);
  pass.chunks = space.rows.chunks;
  return pass.chunks != 0;
}

/// For the rows still in the running. If they must be unpacked, it is into that buffer.
inline Codes read_codes(const storage::Codes& codes, std::size_t buffer, Workspace& space) {
  const auto [data, wide] = codes.read(space.rows, space.buffer(buffer));
  return {data, wide};
}

/// Charges every row the pass's base shortfall alone.
inline ChunkMask charge_base(const Pass& pass, const Workspace& space) {
  if (pass.base == 0 && pass.present == nullptr) return pass.chunks;
  if (pass.base > pass.tolerated || (pass.base >= pass.no_match && pass.share > pass.limit))
    return 0;
  return space.kernels.labels(pass, nullptr, 0);
}

}  // namespace stemdb::query
