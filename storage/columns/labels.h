// Symbols, sets and node ids in a block.
//
// The block lists its own labels, so a row needs only a small local code. Plane p holds each row's
// p-th label. A row with more labels than there are planes keeps them all in an overflow list.
#pragma once

#include <optional>

#include "storage/columns/block.h"

namespace stemdb::storage {

class LabelColumn {
 public:
  static constexpr std::size_t max_planes = 8;

  /// Local codes that stand for no label.
  static constexpr std::uint16_t vacant = 0;
  static constexpr std::uint16_t overflowed = 1;  ///< In plane 0.
  static constexpr std::uint16_t first_label = 2;

  /// Some row must have a value.
  explicit LabelColumn(const BlockColumn& column);

  /// Ascending. Entry i has the local code first_label + i.
  [[nodiscard]] std::span<const std::uint32_t> labels() const { return labels_; }
  [[nodiscard]] std::optional<std::uint16_t> local_code(std::uint32_t label) const;

  [[nodiscard]] std::size_t plane_count() const { return plane_count_; }
  [[nodiscard]] Codes plane(std::size_t index) const { return column_.codes(1 + index); }
  [[nodiscard]] bool has_overflow() const { return has_overflow_; }

  void decode(RowRange range, Column& out) const;

 private:
  [[nodiscard]] std::uint32_t label_of(std::uint64_t local) const;

  BlockColumn column_;
  std::span<const std::uint32_t> labels_;
  std::size_t plane_count_;
  bool has_overflow_;
};

}  // namespace stemdb::storage
