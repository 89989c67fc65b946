// A small key for each track under a subtree, so that a cue which names a person can pass over most
// of that person's visits without reading them.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "storage/columns/key.h"

namespace stemdb::storage {

/// What a mark describes: a column of labels, or one axis of a column's bounding box.
struct KeyPart {
  static constexpr std::uint16_t labels = 0xFFFF;

  auto operator<=>(const KeyPart&) const = default;

  std::uint16_t column;
  std::uint16_t axis;
};

/// What a track is known not to have, so 0 tells nothing. For labels, bit i is set if it has no
/// code that is i modulo 16. For an axis, the two bytes say by how many 255ths of its subtree's
/// range its own lies within each end: a complement-coded weight.
using Mark = std::uint16_t;

constexpr Mark mark_of_label(std::uint32_t code) { return 1U << code % 16; }

/// One axis of a bounding box.
struct Reach {
  [[nodiscard]] Reach narrowed(Mark mark) const {
    const double unit = step();
    return {low + unit * (mark & 0xFF), high - unit * (mark >> 8)};
  }
  /// The tightest whose narrowed() covers `inner`, which this covers.
  [[nodiscard]] Mark mark_of(Reach inner) const;

  [[nodiscard]] double step() const {
    return std::isfinite(high - low) ? (high - low) * (1.0 / 255) : 0;
  }

  double low;
  double high;
};

struct TrackList {
  static constexpr std::size_t max_parts = 8;

  /// With a track for each stretch of rows that have one label in `column`. `key` is that of the
  /// rows. Empty if some row has several labels.
  static std::optional<TrackList> of(const Rows& rows, const Layout& layout, RowRange range,
                                     const Key& key, std::size_t column,
                                     std::vector<KeyPart> parts);
  /// The same, for the parts in which the rows differ. Empty too if it would be large beside them.
  static std::optional<TrackList> if_useful(const Rows& rows, const Layout& layout, RowRange range,
                                            const Key& key, std::size_t column);

  [[nodiscard]] std::size_t size() const { return labels.size(); }
  /// Adds the tracks of `other`, with the marks that it has for these parts.
  void append(const TrackList& other);
  /// Makes the marks, which lie within `from`, lie within `to`, which covers it.
  void widen(const Key& from, const Key& to);
  /// Whether each track of `inner` lies within one here.
  [[nodiscard]] bool covers(const TrackList& inner) const;

  std::size_t column = 0;
  std::vector<KeyPart> parts{};
  std::vector<std::uint32_t> labels{};  ///< One for each track.
  std::vector<Mark> marks{};            ///< For each track, one for each part.
};

/// A key, and the tracks under it if they are listed.
struct ListedKey : Key {
  std::optional<TrackList> tracks{};
};

}  // namespace stemdb::storage
