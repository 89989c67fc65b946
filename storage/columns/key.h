// A summary of some rows, from which a search bounds their scores without reading them.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "storage/columns/layout.h"
#include "storage/columns/rows.h"

namespace stemdb::storage {

/// A key bounds only this many leading parts of a vector or bit pattern.
inline constexpr std::size_t max_key_axes = 32;

/// Which labels some row may have, and some that all have. Codes are dense and in order of arrival,
/// so buckets are exact up to 4096 labels, and beyond that the range still excludes many.
struct LabelKey {
  static constexpr std::size_t bucket_count = 4096;
  static constexpr std::size_t max_shared = 8;

  /// With `listed`.
  static LabelKey of(std::span<const std::uint32_t> codes);

  void include(std::span<const std::uint32_t> codes);
  void include(const LabelKey& other);
  void add_bucket_of(std::uint32_t code) {
    buckets[code % bucket_count / 64] |= std::uint64_t{1} << code % 64;
  }
  [[nodiscard]] bool has_bucket_of(std::uint32_t code) const {
    return (buckets[code % bucket_count / 64] >> code % 64 & 1) != 0;
  }
  /// Removes from `shared` what is not among `codes`.
  void keep_shared(std::span<const std::uint32_t> codes);

  /// Its codes, ascending, if it tells them: by its list, or by buckets that no two codes share.
  [[nodiscard]] std::optional<std::vector<std::uint32_t>> exact_codes() const;

  bool operator==(const LabelKey&) const = default;

  std::array<std::uint64_t, bucket_count / 64> buckets{};  ///< A bit for each code % bucket_count.
  std::uint32_t lowest = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t highest = 0;
  std::vector<std::uint32_t> shared{};                 ///< Among the rows that have a value.
  std::optional<std::vector<std::uint32_t>> listed{};  ///< A block's codes, ascending.
};

struct ColumnKey {
  /// `points` holds `dimensions` values for each point.
  void include_points(std::span<const double> points, std::size_t dimensions);
  void include(const ColumnKey& other);

  bool present = false;  ///< Whether any row has a value. If not, the rest is empty.
  /// The bounding box, complement coded as (minimum, -maximum) for each axis, so that the box of
  /// two boxes is their fuzzy AND. Fusion ART's 1 - maximum would round.
  std::vector<double> corners{};
  /// If known, every number has at most this many digits after the point. A cue between two such
  /// numbers is then known to be some way from all of them.
  std::optional<std::uint8_t> decimals{};
  std::optional<LabelKey> labels{};
};

/// Ids arrive in order, so a block that mixes late rows with timely ones has ids from a wide range,
/// but from few pages. Keeping pages as labels lets a search by id pass over most blocks.
constexpr std::uint32_t id_page(std::uint64_t id) { return (id >> 14) % 1024; }

struct Key {
  static Key of(const Rows& rows, const Layout& layout, RowRange range);

  void include(const Key& other);

  LabelKey id_pages{};
  std::vector<ColumnKey> columns{};
};

}  // namespace stemdb::storage
