// Finds the tracks among a block's rows. One person's or one ship's events follow each other
// closely, but are interleaved with everyone else's, so they pack best when kept together.
#pragma once

#include <optional>

#include "storage/columns/layout.h"
#include "storage/columns/rows.h"

namespace stemdb::storage {

/// A track is the rows that have one value in a column of labels.
struct Tracks {
  std::size_t column;
  /// The rows track by track, each in its given order, and the tracks by their first rows.
  Order order;
};

/// Empty if the tracks of that column of labels are one, or are too short.
std::optional<Tracks> tracks_in(const Rows& rows, std::size_t column, RowRange range);

/// The rows are in order of position. Empty unless some column's tracks make neighbouring rows
/// more alike than that order does.
std::optional<Tracks> find_tracks(const Rows& rows, const Layout& layout, RowRange range);

}  // namespace stemdb::storage
