// A small key for each track under a subtree, so that a cue which names a person can pass over most
// of that person's visits without reading them.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "storage/columns/key.h"
#include "storage/columns/marks.h"
#include "storage/words/word_filter.h"

namespace stemdb::storage {

/// What a mark describes: a column of labels, an axis of a column's bounding box, or its Plane.
struct KeyPart {
  static constexpr std::uint16_t plane = 0xFFFE;
  static constexpr std::uint16_t labels = 0xFFFF;

  auto operator<=>(const KeyPart&) const = default;

  std::uint16_t column;
  std::uint16_t axis;
};

struct TrackList {
  static constexpr std::size_t max_parts = 8;

  /// With a track for each stretch of rows that have one label in `column`. `key` is that of the
  /// rows. Empty if some row has several labels.
  static std::optional<TrackList> of(const Rows& rows, const Layout& layout, RowRange range,
                                     const Key& key, std::size_t column,
                                     std::vector<KeyPart> parts);
  /// The same, for the parts in which the rows differ. Empty too if it would be large beside their
  /// block.
  static std::optional<TrackList> if_useful(const Rows& rows, const Layout& layout, RowRange range,
                                            const Key& key, std::size_t column,
                                            std::size_t block_bytes);

  [[nodiscard]] std::size_t size() const { return labels.size(); }
  /// Adds the tracks of `other`, with the marks that it has for these parts.
  void append(const TrackList& other);
  /// Makes the marks, which lie within `from`, lie within `to`, which covers it.
  void widen(const Key& from, const Key& to);
  /// Whether each track of `inner` lies within one here.
  [[nodiscard]] bool covers(const TrackList& inner) const;

  /// A track's box in a column of `outer`. Empty if that has fewer than two axes.
  [[nodiscard]] std::optional<Plane> plane_of(std::size_t track, const Key& outer,
                                              std::uint16_t number) const;

  std::size_t column = 0;
  std::vector<KeyPart> parts{};
  std::vector<std::uint32_t> labels{};  ///< One for each track.
  std::vector<Mark> marks{};            ///< For each track, one for each part.
};

/// A key, and the tracks under it if they are listed.
struct ListedKey : Key {
  std::optional<TrackList> tracks{};
  std::map<std::size_t, WordFilter> word_filters{};  ///< Of a block, by column.
};

}  // namespace stemdb::storage
