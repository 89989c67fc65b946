// TrackKeys, of branch.h.
#include "storage/table/branch.h"

namespace stemdb::storage {

ChildMask TrackKeys::tracks_in(ChildMask children) const {
  ChildMask tracks = 0;
  for (std::size_t track = 0; track < size(); ++track)
    tracks |= (children >> child_of(track) & 1) << track;
  return tracks;
}

std::optional<std::size_t> TrackKeys::place_of(std::size_t column, std::size_t axis) const {
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    if (parts_[i].column == column && parts_[i].axis == axis) return i;
  }
  return std::nullopt;
}

ChildMask TrackKeys::present(std::size_t column) const {
  return tracks_in(branch_.present(column));
}

ChildMask TrackKeys::may_hold(std::size_t column, std::uint32_t code) const {
  if (column == column_) return share(column, code);
  ChildMask tracks = tracks_in(branch_.may_hold(column, code));
  if (const auto place = place_of(column, KeyPart::labels)) {
    for (std::size_t track = 0; track < size(); ++track) {
      const bool lacks = (marks_[track * parts_.size() + *place] & mark_of_label(code)) != 0;
      tracks &= ~(ChildMask{lacks} << track);
    }
  }
  return tracks;
}

ChildMask TrackKeys::may_have(std::size_t column, const Language& language, const SoughtWord& word,
                              ChildMask children) const {
  return children & tracks_in(branch_.may_have(column, language, word, first_bits(branch_.size())));
}

ChildMask TrackKeys::share(std::size_t column, std::uint32_t code) const {
  if (column == column_) return code == code_ ? first_bits(size()) : 0;
  return tracks_in(branch_.share(column, code));
}

Boxes TrackKeys::boxes(std::size_t column) const {
  const Boxes outer = branch_.boxes(column);
  const std::size_t axes = std::min(outer.axes(), max_key_axes);
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const auto place = place_of(column, axis);
    for (std::size_t track = 0; track < size(); ++track) {
      Reach own{outer.low(axis, child_of(track)), outer.high(axis, child_of(track))};
      if (place) own = own.narrowed(marks_[track * parts_.size() + *place]);
      corners_[2 * axis * size() + track] = own.low;
      corners_[(2 * axis + 1) * size() + track] = -own.high;
    }
  }
  const auto plane = axes >= 2 ? place_of(column, KeyPart::plane) : std::nullopt;
  for (std::size_t track = 0; track < size(); ++track) {
    const auto decimals = outer.decimals(child_of(track));
    decimals_[track] = decimals ? *decimals + 1 : 0;
    cuts_[track] = plane ? marks_[track * parts_.size() + *plane] : 0;
  }
  return {std::span{corners_}.first(2 * axes * size()), decimals_, size(), cuts_};
}

}  // namespace stemdb::storage
