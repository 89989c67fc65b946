// A channel's labels by their codes. This is the only place where a label's text is stored.
//
// Most lie in volumes of 4,096, which are blocks with one column of text, and so compressed. The
// latest few wait in a plain page of 128, which is cheap to rewrite.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "storage/columns/block.h"
#include "storage/records/shelf.h"

namespace stemdb::storage {

using LabelCode = std::uint32_t;

/// Quickest for codes in order. For one thread at a time, and valid while the records are.
class LabelReader {
 public:
  LabelReader(const Shelf& pages, const Shelf& volumes) : pages_(pages), volumes_(volumes) {}

  /// Empty if the code is erased or unused. Valid until the next call.
  std::optional<std::string_view> find(LabelCode code);
  /// Throws damaged where find() is empty.
  std::string_view text(LabelCode code);

  /// Which of `count` codes of one page has the label.
  std::optional<LabelCode> code_among(LabelCode first, std::size_t count, std::string_view label);
  /// Those that have a label, ascending.
  [[nodiscard]] std::vector<LabelCode> codes() const;

 private:
  /// Returns how many codes the volume holds.
  std::size_t open(std::uint64_t index);
  void decode(RowRange range);

  Shelf pages_;
  Shelf volumes_;
  std::optional<std::uint64_t> index_;  // Of the volume last sought.
  std::optional<Block> volume_;
  std::size_t reads_ = 0;  // In that volume. After many, `cells_` holds all of it.
  Column cells_;
};

/// Gives the labels the next codes. An empty one uses up its code, as if it had been erased.
void append_labels(ShelfWriter& pages, ShelfWriter& volumes,
                   std::span<const std::optional<std::string_view>> labels);
/// The codes ascend.
void erase_labels(ShelfWriter& pages, ShelfWriter& volumes, std::span<const LabelCode> codes);

}  // namespace stemdb::storage
