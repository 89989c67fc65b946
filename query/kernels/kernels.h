// The scan kernels of one instruction set, and the choice among them.
//
// A scan keeps a 16-bit loss for each row of a block: a lower bound on how far its score falls
// short of 1. A kernel bounds one term's shortfall from below, in 65536ths, and adds its share of
// that to the loss. It works on chunks of 64 rows, and may read and write up to the chunk's end.
#pragma once

#include <cstddef>
#include <cstdint>

namespace stemdb::query {

inline constexpr std::size_t chunk_rows = 64;
inline constexpr std::uint16_t rejected = 0xFFFF;

/// Bit i stands for chunk i.
using ChunkMask = std::uint64_t;

/// One term's pass over a block. Kernels return the chunks in which some loss is within `limit`.
struct Pass {
  std::uint16_t* losses;
  ChunkMask chunks;
  std::uint16_t share;      ///< The loss of a row that does not match at all.
  std::uint16_t tolerated;  ///< A greater shortfall rejects the row.
  std::uint16_t limit;
};

/// One or two bytes a row.
struct Codes {
  const std::uint8_t* data;
  bool wide;
};

/// Which rows hold any of `labels` in any plane.
struct LabelTest {
  const Codes* planes;
  std::size_t plane_count;
  const std::uint16_t* labels;
  std::size_t label_count;
  std::uint16_t if_held;    ///< The shortfall of those rows,
  std::uint16_t otherwise;  ///< and of the others.
};

/// The shortfall is (distance * slope >> 16 << doublings) + base, saturating, where distance is
/// that of code * spread from [low, high].
struct AxisTest {
  Codes codes;
  std::uint16_t spread;
  std::uint16_t low;
  std::uint16_t high;
  std::uint16_t slope;
  std::uint16_t doublings;
};

/// Counts the bits of `known` in which a word differs from `wanted`.
struct WordTest {
  Codes codes;
  std::uint16_t wanted;
  std::uint16_t known;
};

/// Where rows lie on the unit sphere relative to a centre: within `slack` of offset + step * code.
struct SphereTest {
  const std::uint16_t* codes[3];
  float offset[3];
  float step[3];
  float slack;  ///< Includes the cue's radius.
  float scale;
};

struct Kernels {
  const char* name;

  // Each of these has a term's shortfalls bounded and charged in one pass.
  ChunkMask (*labels)(const Pass& pass, const LabelTest* tests, std::size_t count);
  ChunkMask (*axes)(const Pass& pass, const AxisTest* tests, std::size_t count, std::uint16_t base);
  /// Each differing bit falls short by `per_bit`.
  ChunkMask (*words)(const Pass& pass, const WordTest* tests, std::size_t count,
                     std::uint16_t per_bit);
  ChunkMask (*sphere)(const Pass& pass, const SphereTest& test);
  /// For shortfalls that are already known, one per row.
  ChunkMask (*charge)(const Pass& pass, const std::uint16_t* shortfalls);

  /// Bit i is set if row i of the chunk has a loss within `limit`.
  std::uint64_t (*within)(const std::uint16_t* chunk, std::uint16_t limit);
  std::uint16_t (*least)(const std::uint16_t* chunk);

  // These take `rows` vectors of `length` bytes. The other arrays are padded with zero weights to a
  // multiple of 64, and `weights` holds each 64 bytes' even entries and then their odd ones in the
  // order that `weight_order` gives.
  /// The sum of weight * cell, for each row.
  void (*dot)(const std::uint8_t* cells, std::size_t rows, std::size_t length,
              const std::int16_t* even, const std::int16_t* odd, std::int32_t* sums);
  /// The sum of weight * the distance of the cell from [low, high], for each row.
  void (*distance)(const std::uint8_t* cells, std::size_t rows, std::size_t length,
                   const std::uint8_t* low, const std::uint8_t* high, const std::int16_t* even,
                   const std::int16_t* odd, std::int32_t* sums);
};

}  // namespace stemdb::query
