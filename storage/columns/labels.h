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

  /// Local codes that stand for no label. Where each row has one label, they are left out.
  static constexpr std::uint16_t vacant = 0;
  static constexpr std::uint16_t overflowed = 1;  ///< In plane 0.
  static constexpr std::uint16_t reserved = 2;

  /// Some row must have a value.
  explicit LabelColumn(const BlockColumn& column);

  /// Its labels ascend with their local codes, which count from this one.
  [[nodiscard]] std::uint16_t first_label() const { return first_label_; }
  [[nodiscard]] std::size_t label_count() const { return label_count_; }
  [[nodiscard]] std::vector<std::uint32_t> labels() const;
  [[nodiscard]] std::optional<std::uint16_t> local_code(std::uint32_t label) const;

  [[nodiscard]] std::size_t plane_count() const { return plane_count_; }
  [[nodiscard]] Codes plane(std::size_t index) const { return column_.codes(1 + index); }
  [[nodiscard]] bool has_overflow() const { return has_overflow_; }

  void decode(RowRange range, Column& out) const;

 private:
  template <class LabelAt>
  void decode(RowRange range, Column& out, LabelAt label_at) const;

  BlockColumn column_;
  Integers labels_;
  std::size_t label_count_;
  std::uint16_t first_label_;
  std::size_t plane_count_;
  bool has_overflow_;
};

}  // namespace stemdb::storage
