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
  void bound_children(const storage::Branch& branch, storage::ChildMask children, Workspace& space,
                      ChildBounds& bounds) const final;
  ChunkMask scan(const storage::Block& block, Pass pass, Workspace& space) const final;

 protected:
  [[nodiscard]] std::size_t column() const { return column_; }
  [[nodiscard]] std::size_t dimensions() const { return type_.dimensions; }

  [[nodiscard]] virtual double of_cell(storage::ByteView cell) const = 0;
  /// Each of `children`, and some row of `values`, has a value.
  virtual void bound_present(const storage::Branch& branch, storage::ChildMask children,
                             ChildBounds& bounds) const = 0;
  virtual ChunkMask scan_present(const storage::BlockColumn& values, Pass pass,
                                 Workspace& space) const = 0;

 private:
  std::size_t column_;
  storage::ColumnType type_;
};

inline Codes codes_of(const storage::Codes& codes) { return {codes.data, codes.wide}; }

/// Charges every row the pass's base shortfall alone.
inline ChunkMask charge_base(const Pass& pass, const Workspace& space) {
  if (pass.base == 0 && pass.present == nullptr) return pass.chunks;
  if (pass.base > pass.tolerated || (pass.base >= pass.no_match && pass.share > pass.limit))
    return 0;
  return space.kernels.labels(pass, nullptr, 0);
}

}  // namespace stemdb::query
