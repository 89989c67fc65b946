#include "storage/columns/track_list.h"

#include <map>

#include "storage/columns/codecs.h"

namespace stemdb::storage {
namespace {

// Empty if no row has a value.
std::optional<Reach> reach_of(const ColumnKey& key, std::size_t axis) {
  if (2 * axis + 1 >= key.corners.size()) return std::nullopt;
  return Reach{key.corners[2 * axis], -key.corners[2 * axis + 1]};
}

std::optional<Reach> reach_of(const Key& key, KeyPart part) {
  if (part.column >= key.columns.size()) return std::nullopt;
  return reach_of(key.columns[part.column], part.axis);
}

std::vector<KeyPart> varying_parts(const Layout& layout, const Key& key, std::size_t track_column) {
  std::vector<KeyPart> parts;
  for (std::size_t column = 0; column < layout.size(); ++column) {
    const ColumnKey& own = key.columns[column];
    const auto number = static_cast<std::uint16_t>(column);
    if (own.labels && own.labels->lowest < own.labels->highest && column != track_column)
      parts.push_back({number, KeyPart::labels});
    if (layout[column].shape != Shape::numbers && layout[column].shape != Shape::geo) continue;
    for (std::size_t axis = 0; axis < own.corners.size() / 2; ++axis) {
      if (own.corners[2 * axis] < -own.corners[2 * axis + 1])
        parts.push_back({number, static_cast<std::uint16_t>(axis)});
    }
    if (layout[column].shape == Shape::numbers &&
        std::ranges::includes(parts, std::array{KeyPart{number, 0}, KeyPart{number, 1}}))
      parts.push_back({number, KeyPart::plane});
  }
  parts.resize(std::min(parts.size(), TrackList::max_parts));
  return parts;
}

// `box` is the track's key in the column of the part before, if that was an axis.
Mark mark_for(const Rows& rows, const Layout& layout, RowRange track, KeyPart part, const Key& key,
              bool has_box, ColumnKey& box) {
  if (part.column >= layout.size()) return 0;
  const Column& column = rows.columns[part.column];
  if (layout[part.column].shape == Shape::labels) {
    Mark held = 0;
    for (const std::uint32_t code : column.values<std::uint32_t>(track))
      held |= mark_of_label(code);
    return ~held;
  }
  if (!has_box) {
    box.corners.clear();
    if (!column.bytes(track).empty())
      codec_for(layout[part.column].shape).summarise(column, layout[part.column], track, box);
  }
  const auto inner = reach_of(box, part.axis);
  const auto outer = reach_of(key, part);
  return inner && outer ? outer->mark_of(*inner) : 0;
}

bool mark_covers(KeyPart part, Mark outer, Mark inner) {
  if (part.axis == KeyPart::labels) return (outer & ~inner) == 0;
  if (part.axis == KeyPart::plane) {
    return std::ranges::all_of(std::array{0U, 1U, 2U, 3U}, [&](unsigned corner) {
      return Plane::cut(outer, corner) <= Plane::cut(inner, corner);
    });
  }
  return (outer & 0xFF) <= (inner & 0xFF) && outer >> 8 <= inner >> 8;
}

}  // namespace

std::optional<TrackList> TrackList::of(const Rows& rows, const Layout& layout, RowRange range,
                                       const Key& key, std::size_t column,
                                       std::vector<KeyPart> parts) {
  TrackList list{column, std::move(parts)};
  const Column& names = rows.columns[column];
  const bool one_each = names.all_of_size(range, sizeof(std::uint32_t));
  const auto codes = names.values<std::uint32_t>(range);
  ColumnKey box;
  for (RowRange track{range.begin, range.begin}; track.end < range.end; track.begin = track.end) {
    const auto own = names.values<std::uint32_t>(track.end++);
    if (own.size() > 1) return std::nullopt;
    if (own.empty()) continue;
    while (track.end < range.end &&
           (one_each ? codes[track.end - range.begin] == own[0]
                     : std::ranges::equal(names.values<std::uint32_t>(track.end), own)))
      ++track.end;
    list.labels.push_back(own[0]);
    list.marks.resize(list.size() * list.parts.size());
    const auto marks = std::span{list.marks}.last(list.parts.size());
    for (std::size_t i = 0; i < list.parts.size(); ++i) {
      const bool has_box = i != 0 && list.parts[i - 1].column == list.parts[i].column;
      const KeyPart part = list.parts[i];
      marks[i] = mark_for(rows, layout, track, part, key, has_box, box);
      if (part.axis != KeyPart::plane) continue;
      const auto plane = list.plane_of(list.size() - 1, key, part.column);
      if (plane && layout[part.column].shape == Shape::numbers) {
        marks[i] = plane->mark_of(rows.columns[part.column].values<double>(track),
                                  layout[part.column].dimensions);
      }
    }
  }
  return list;
}

std::optional<TrackList> TrackList::if_useful(const Rows& rows, const Layout& layout,
                                              RowRange range, const Key& key, std::size_t column,
                                              std::size_t block_bytes) {
  constexpr std::size_t min_mean_rows = 8;
  std::vector<KeyPart> varying = varying_parts(layout, key, column);
  const auto& labels = key.columns[column].labels;
  const std::size_t count = labels && labels->listed ? labels->listed->size() : 0;
  if (varying.empty() || count * min_mean_rows > range.size() ||
      4 * count * sizeof(Mark) * (varying.size() + 1) > block_bytes)
    return std::nullopt;
  return of(rows, layout, range, key, column, std::move(varying));
}

void TrackList::append(const TrackList& other) {
  const std::size_t first = marks.size();
  labels.insert(labels.end(), other.labels.begin(), other.labels.end());
  marks.resize(labels.size() * parts.size());
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const std::size_t theirs = std::ranges::find(other.parts, parts[part]) - other.parts.begin();
    for (std::size_t i = 0; i < other.size() && theirs < other.parts.size(); ++i)
      marks[first + i * parts.size() + part] = other.marks[i * other.parts.size() + theirs];
  }
}

std::optional<Plane> TrackList::plane_of(std::size_t track, const Key& outer,
                                         std::uint16_t number) const {
  Plane plane{};
  for (std::uint16_t axis = 0; axis < 2; ++axis) {
    const auto reach = reach_of(outer, {number, axis});
    if (!reach) return std::nullopt;
    const std::size_t part = std::ranges::find(parts, KeyPart{number, axis}) - parts.begin();
    plane.axes[axis] =
        reach->narrowed(part < parts.size() ? marks[track * parts.size() + part] : 0);
  }
  return plane;
}

// A plane's mark comes after those of its axes.
void TrackList::widen(const Key& from, const Key& to) {
  const TrackList old = *this;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (parts[part].axis == KeyPart::labels) continue;
    const auto inner = reach_of(from, parts[part]);
    const auto outer = reach_of(to, parts[part]);
    for (std::size_t track = 0; track < size(); ++track) {
      Mark& mark = marks[track * parts.size() + part];
      if (parts[part].axis != KeyPart::plane) {
        mark = inner && outer ? outer->mark_of(inner->narrowed(mark)) : 0;
        continue;
      }
      const auto before = old.plane_of(track, from, parts[part].column);
      const auto after = plane_of(track, to, parts[part].column);
      mark = before && after ? after->mark_of(*before, mark) : 0;
    }
  }
}

bool TrackList::covers(const TrackList& inner) const {
  TrackList alike{column, parts};
  alike.append(inner);
  std::multimap<std::uint32_t, std::size_t> by_label;
  for (std::size_t i = 0; i < size(); ++i) by_label.emplace(labels[i], i);
  for (std::size_t i = 0; i < alike.size(); ++i) {
    const auto [begin, end] = by_label.equal_range(alike.labels[i]);
    const auto holds = [&](const auto& own) {
      std::size_t part = 0;
      while (part < parts.size() &&
             mark_covers(parts[part], marks[own.second * parts.size() + part],
                         alike.marks[i * parts.size() + part]))
        ++part;
      return part == parts.size();
    };
    if (std::none_of(begin, end, holds)) return false;
  }
  return column == inner.column;
}

}  // namespace stemdb::storage
