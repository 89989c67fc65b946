// An inner node of a run: up to 64 subtrees with their keys, and perhaps a list of their tracks.
#pragma once

#include <functional>

#include "storage/table/postings.h"

namespace stemdb::storage {

namespace fb {
struct Branch;
struct LabelKeys;
struct Subtree;
}  // namespace fb

struct KeyedSubtree {
  Subtree tree;
  ListedKey key;
};

class TrackKeys;

/// Reads in place; valid while its record is. For one thread at a time.
class Branch final : public Keys {
 public:
  Branch(const RecordSource& records, const Subtree& tree);

  [[nodiscard]] Subtree child(std::size_t index) const;

  [[nodiscard]] std::size_t size() const override { return size_; }
  [[nodiscard]] Extent extent(std::size_t index) const override { return child(index).extent; }
  [[nodiscard]] ChildMask present(std::size_t column) const override;
  [[nodiscard]] ChildMask may_hold(std::size_t column, std::uint32_t code) const override;
  [[nodiscard]] ChildMask share(std::size_t column, std::uint32_t code) const override;
  [[nodiscard]] ChildMask may_have(std::size_t column, const Language& language,
                                   const SoughtWord& word, ChildMask children) const override;
  [[nodiscard]] Boxes boxes(std::size_t column) const override;
  [[nodiscard]] ChildMask may_hold_id(std::uint64_t id) const;

  [[nodiscard]] bool lists_tracks() const;
  /// The children whose tracks it lists by their labels in this column.
  [[nodiscard]] ChildMask listed(std::size_t column) const;
  /// If it lists any: passes all tracks with that label to `visit`, some at a time.
  void for_each_track(std::uint32_t code, const std::function<void(const TrackKeys&)>& visit) const;

  [[nodiscard]] std::vector<KeyedSubtree> decode() const;
  /// The same without their tracks and filters of words.
  [[nodiscard]] std::vector<KeyedSubtree> decode_keys() const;
  /// All tracks under it, within its own key. Empty unless it lists those of every child.
  [[nodiscard]] std::optional<TrackList> tracks_within(const Key& own) const;

 private:
  Branch(const Record& record, const Subtree& tree);

  [[nodiscard]] const fb::LabelKeys& labels(std::size_t column) const;
  [[nodiscard]] ChildMask may_hold(const fb::LabelKeys& keys, std::uint32_t code) const;
  [[nodiscard]] std::vector<LabelKey> decode(const fb::LabelKeys& keys) const;
  /// Calls visit(child, fingerprint, cells) for each of `children`, if the column has filters.
  void for_each_word_filter(std::size_t column, ChildMask children, const auto& visit) const;
  void decode_tracks(std::vector<KeyedSubtree>& children) const;
  [[nodiscard]] std::span<const KeyPart> track_parts() const;
  [[nodiscard]] Postings track_postings() const;
  /// Of those tracks in that strip of postings.
  [[nodiscard]] std::span<const Mark> marks(std::size_t strip, RowRange tracks) const;

  const fb::Branch* head_;
  StoredStrips strips_;
  const fb::Subtree* children_;
  std::size_t size_;
};

/// Some tracks with one label. Each has the key of the child that it lies in, narrowed by its
/// marks.
class TrackKeys final : public Keys {
 public:
  TrackKeys(const Branch& branch, std::size_t column, std::uint32_t code, ByteView children,
            std::span<const KeyPart> parts, std::span<const Mark> marks)
      : branch_(branch),
        column_(column),
        code_(code),
        children_(children),
        parts_(parts),
        marks_(marks) {}

  /// Of the branch.
  [[nodiscard]] std::size_t child_of(std::size_t track) const { return children_[track]; }

  [[nodiscard]] std::size_t size() const override { return children_.size(); }
  [[nodiscard]] Extent extent(std::size_t track) const override {
    return branch_.extent(child_of(track));
  }
  [[nodiscard]] ChildMask present(std::size_t column) const override;
  [[nodiscard]] ChildMask may_hold(std::size_t column, std::uint32_t code) const override;
  [[nodiscard]] ChildMask share(std::size_t column, std::uint32_t code) const override;
  [[nodiscard]] ChildMask may_have(std::size_t column, const Language& language,
                                   const SoughtWord& word, ChildMask children) const override;
  [[nodiscard]] Boxes boxes(std::size_t column) const override;

 private:
  [[nodiscard]] ChildMask tracks_in(ChildMask children) const;
  /// Empty if the tracks have no marks for it.
  [[nodiscard]] std::optional<std::size_t> place_of(std::size_t column, std::size_t axis) const;

  const Branch& branch_;
  std::size_t column_;
  std::uint32_t code_;
  ByteView children_;
  std::span<const KeyPart> parts_;
  std::span<const Mark> marks_;
  mutable std::array<double, 2 * max_key_axes * max_children> corners_;
  mutable std::array<std::uint8_t, max_children> decimals_;
  mutable std::array<Mark, max_children> cuts_;
};

class RecordWriter;

/// The children are of one height, in order. Above blocks it lists their tracks. Above those
/// branches it lists them again if it is `settled`, that is, not where the run grows: the list is
/// large, but spares a search from opening each.
KeyedSubtree put_branch(RecordWriter& writer, std::span<const KeyedSubtree> children, bool settled);

}  // namespace stemdb::storage
