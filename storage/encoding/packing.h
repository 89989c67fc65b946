// How a strip's unsigned codes lie in its bytes. Each packing has a file of its own, and a line in
// the table in integers.cc.
#pragma once

#include "storage/encoding/encoding.h"
#include "storage/encoding/row_mask.h"

namespace stemdb::storage {

using CodeSpan = std::span<const std::uint64_t>;

struct Packing {
  /// Appends the codes to `out`, unless that takes more than `most` bytes.
  bool (*pack)(CodeSpan codes, const StripHeader& header, std::size_t most, Bytes& out);
  /// Whether the other functions stay within the strip, for any index below its count.
  bool (*is_sound)(const Encoded& strip);

  std::uint64_t (*fetch)(const Encoded& strip, std::size_t index);
  void (*unpack)(const Encoded& strip, std::size_t first, std::size_t count, std::uint64_t* out);
  /// Writes the codes of `rows`, as a scan sees them, to their places in `out`. It may write to the
  /// places of other rows, and to 64 more.
  void (*unpack_rows)(const Encoded& strip, const RowMask& rows, std::uint16_t* out);

  /// For a strip of a block's rows. Removes those that it can tell, without unpacking them, not to
  /// have a code from `low` to `high`.
  void (*narrow)(const Encoded& strip, std::uint64_t low, std::uint64_t high,
                 RowMask& rows) = nullptr;
  /// If the codes ascend: the first that is `code` or more, or else the count.
  std::size_t (*lower_bound)(const Encoded& strip, std::uint64_t code) = nullptr;
};

const Packing& packing_of(const StripHeader& header);

/// The header of the integers, and their codes.
StripHeader to_codes(std::span<const std::int64_t> integers, std::vector<std::uint64_t>& codes);

enum class Effort {
  whole_bytes,  ///< For what is long, and seldom repays more.
  quick,        ///< What is quick to find and to read.
  small,
};

/// Appends the codes to `out` in the packing that suits them, and completes `header`.
void pack_codes(CodeSpan codes, Effort effort, StripHeader& header, Bytes& out);

}  // namespace stemdb::storage
