// What is kept of events that were dropped on consolidation: which labels and nodes went together.
// A deletion needs that to tell what only the deleted events supported.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "stemdb/time.h"
#include "storage/catalog/dictionary.h"

namespace stemdb::storage {

/// A label of a channel, a node of a field, or an episode.
struct ColumnCode {
  std::uint32_t column = 0;
  LabelCode code = 0;

  auto operator<=>(const ColumnCode&) const = default;
};

/// The column of a ColumnCode whose code is an episode's id.
inline constexpr std::uint32_t episode_column = 0xFFFF;
/// Record i of a column's shelf holds the groups of its codes from this many times i.
inline constexpr LabelCode dropped_codes_per_page = 64;

/// Some dropped events of one actor that all had `subject`.
struct DroppedGroup {
  ColumnCode subject{};
  LabelCode actor = 0;
  std::uint64_t events = 0;  ///< 0 if it is only known that there may have been some.
  Interval starts{};
  Interval ends{};                   ///< An event without an end ends when it starts.
  std::vector<ColumnCode> shared{};  ///< Labels and nodes that all of them had, ascending.
  bool exact = false;                ///< None of them had any other.
};

/// The groups are of one page.
Bytes encode_dropped(std::span<const DroppedGroup> groups);
/// Throws damaged unless the groups fit a store of so many columns.
std::vector<DroppedGroup> decode_dropped(const Record& record, std::uint32_t column,
                                         std::size_t column_count);

}  // namespace stemdb::storage
