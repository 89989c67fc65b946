// The kernels of one instruction set: scans of blocks, and the vigilance test of fusion ART.
//
// A scan keeps a 16-bit loss for each row of a block: a lower bound on how far its score falls
// short of 1. A kernel bounds one term's shortfall from below, in 65535ths, and adds the term's
// share of that to the loss. It works on chunks of 64 rows, and reads up to the chunk's end.
#pragma once

#include <cstddef>
#include <cstdint>

namespace stemdb::query {

inline constexpr std::size_t chunk_rows = 64;
inline constexpr std::uint16_t full_shortfall = 0xFFFF;
inline constexpr std::uint16_t rejected = 0xFFFF;

/// Bit i stands for chunk i.
using ChunkMask = std::uint64_t;

/// One term's pass over a block. Kernels return the chunks in which some loss is within `limit`,
/// with those rows in `rows`, and leave the rest of the other chunks undefined.
struct Pass {
  std::uint16_t* losses;
  std::uint64_t* rows;  ///< For each chunk, those still in the running. Others' codes mean nothing.
  ChunkMask chunks;
  std::uint16_t limit;
  std::uint16_t share;      ///< The loss of a row that does not match at all.
  std::uint16_t tolerated;  ///< A greater shortfall rejects the row.
  /// How far away the next block lies. Blocks are laid out alike, so prefetching this far from
  /// each line read brings in about what the next scan will read.
  std::uintptr_t lead = 0;
  std::uint16_t base = 0;                   ///< A shortfall that every row starts with.
  std::uint16_t no_match = full_shortfall;  ///< A shortfall that proves a similarity of 0.
  const std::uint64_t* present = nullptr;   ///< One bit a row. Null if all have a value.
};

/// One or two bytes a row.
struct Codes {
  const std::uint8_t* data;
  bool wide;
};

/// Whether a row holds any of `labels` in any plane.
struct LabelTest {
  const Codes* planes;
  std::size_t plane_count;
  const std::uint16_t* labels;
  std::size_t label_count;
  std::uint16_t if_held;  ///< The shortfall of those rows,
  std::uint16_t if_not;   ///< and of the others.
};

/// The shortfall is (whole + fraction / 65536) times the distance of code * spread from [low,
/// high].
struct AxisTest {
  Codes codes;
  std::uint16_t spread;
  std::uint16_t low;
  std::uint16_t high;
  std::uint16_t whole;
  std::uint16_t fraction;
  std::uint16_t max_distance;  ///< The greatest distance whose product with `whole` fits.
};

/// The shortfall is `per_bit` for each bit of `known` in which a word differs from `wanted`.
struct WordTest {
  Codes codes;
  std::uint16_t wanted;
  std::uint16_t known;
  std::uint16_t per_bit;
};

/// On each axis a row lies offset + step * code from a centre on the unit sphere. The axes are
/// those of space if there are three. If two, they are north and east, in radians, and no row lies
/// more than a turn and a half away. With x = (the chord - slack) * steepness, the shortfall is x /
/// (1 + x).
struct SphereTest {
  std::size_t axes;
  Codes codes[3];
  float offset[3];
  float step[3];
  float latitude;  ///< The centre's,
  float ring;      ///< and its cosine.
  float slack;
  float steepness;
};

/// Some of a block's vectors of `length` bytes, with a weight for each byte. The weights of even
/// and odd bytes lie apart, and are padded with zeros to cover a multiple of 64 bytes.
struct WeighedVectors {
  const std::uint8_t* cells;
  std::size_t length;
  const std::uint16_t* picked;
  std::size_t count;
  const std::int16_t* even;
  const std::int16_t* odd;
};

inline constexpr std::size_t resonance_width = 32;

/// The lanes of one channel, and how much |x| - |x ^ w| may come to over them.
struct LaneGroup {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  float budget = 0;
};

/// Bit j of the result is set if entry j of a page of complement-coded weights keeps within the
/// budget of every group. Its weight in lane i is `weights[i * resonance_width + j]`.
using ResonanceKernel = std::uint32_t (*)(const float* weights, const float* input,
                                          const LaneGroup* groups, std::size_t group_count);

/// Sketches are bytes on a circle of 256, where distances go the shorter way round. They are padded
/// to multiples of these.
inline constexpr std::size_t point_sketch_unit = 8;
inline constexpr std::size_t box_sketch_unit = 64;

/// Boxes of `length` bytes each. Every part runs upwards from its corner by its width.
struct SketchedBoxes {
  const std::uint8_t* corners;
  const std::uint8_t* widths;  ///< Null if all are 0.
  std::size_t length;
};

struct Kernels {
  const char* name;

  // The shortfalls of several tests add up.
  ChunkMask (*labels)(const Pass& pass, const LabelTest* tests, std::size_t count);
  ChunkMask (*axes)(const Pass& pass, const AxisTest* tests, std::size_t count);
  ChunkMask (*words)(const Pass& pass, const WordTest* tests, std::size_t count);
  ChunkMask (*sphere)(const Pass& pass, const SphereTest& test);
  /// For shortfalls that are already known, one per row.
  ChunkMask (*charge)(const Pass& pass, const std::uint16_t* shortfalls);

  /// Bit i is set if row i of the chunk has a loss within `limit`.
  std::uint64_t (*within)(const std::uint16_t* chunk, std::uint16_t limit);
  std::uint16_t (*least)(const std::uint16_t* chunk);

  /// For each picked vector, the weighted sum of its bytes.
  void (*dot)(const WeighedVectors& vectors, std::int32_t* sums);
  /// The same of their distances from [low, high], which are padded as the weights are.
  void (*distance)(const WeighedVectors& vectors, const std::uint8_t* low, const std::uint8_t* high,
                   std::int32_t* sums);

  ResonanceKernel resonate;
  /// Bit j is set if the distances of point j from the input sum to at most `limit`, and may be set
  /// if some of them are large. Both go axis by axis, with `resonance_width` bytes to an axis.
  std::uint32_t (*near_points)(const std::uint8_t* points, const std::uint8_t* input,
                               std::size_t axes, std::uint16_t limit);
  /// Takes from `room[j]`, for each bit j of `picked`, what each part of box j lies further than 1
  /// from the input. Returns those with 0 or more left, and leaves the others' room undefined.
  std::uint32_t (*near_boxes)(const SketchedBoxes& boxes, const std::uint8_t* input,
                              std::uint32_t picked, std::int32_t* room);
};

extern const Kernels avx512_kernels;
extern const Kernels avx2_kernels;
extern const Kernels sse2_kernels;
extern const Kernels neon_kernels;

}  // namespace stemdb::query
