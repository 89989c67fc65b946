// The layout of the `frames` packing, for codes that change little from one to the next.
//
// A frame is some consecutive codes: the first, and then for each a difference from the one before,
// which is the frame's slope plus a number of the frame's width. So a run of one value, or of even
// steps, takes no more than its frame. Each frame also bounds its codes, and a scan unpacks only
// those that can matter.
#pragma once

#include "storage/encoding/packing.h"

namespace stemdb::storage::frames {

/// A frame whose width is not 0 has at most this many codes.
inline constexpr std::size_t max_packed = 32;

/// Each is a BitArray with a number for each frame. They follow the preamble in this order, each
/// from a new byte, and after them come the frames' differences, likewise.
enum Field : std::size_t {
  last,    ///< The index of its last code.
  low,     ///< Its least code, shifted by `shift`.
  span,    ///< Its greatest, shifted, less `low`.
  rise,    ///< Its first, less `low` shifted back.
  slope,   ///< Less `least_slope`.
  width,   ///< In bits.
  offset,  ///< Of its differences among all, in bytes.
  field_count
};

struct [[gnu::packed]] Preamble {
  std::uint64_t least_slope;
  std::uint16_t frames;
  std::uint8_t shift;  ///< Leaves `low` and `span` 16 bits at most.
  std::array<std::uint8_t, field_count> widths;
};

bool pack(CodeSpan codes, const StripHeader& header, std::size_t most, Bytes& out);

}  // namespace stemdb::storage::frames
