// The writing half of branch.h.
#include <map>

#include "storage/records/flat_subtree.h"
#include "storage/records/record_writer.h"
#include "storage/table/branch.h"

namespace stemdb::storage {
namespace {

// Buckets take ten bytes a label, and postings about one for each child that has it.
constexpr std::size_t max_exact_buckets = 256;

// Empty if a child's key does not tell.
std::optional<NewPostings> postings_of(std::span<const LabelKey* const> keys) {
  NewPostings postings;
  for (std::size_t child = 0; child < keys.size(); ++child) {
    const auto codes = keys[child]->exact_codes();
    if (!codes) return std::nullopt;
    postings.add(child, *codes);
  }
  return postings;
}

// The column by which most children's tracks are listed, with the parts that they have.
std::optional<TrackList> common_form(std::span<const std::optional<TrackList>> lists) {
  std::map<std::size_t, std::size_t> votes;
  for (const auto& list : lists) {
    if (list) ++votes[list->column];
  }
  if (votes.empty()) return std::nullopt;
  TrackList form{std::ranges::max_element(votes, {}, [](auto vote) { return vote.second; })->first};
  for (const auto& list : lists) {
    if (!list || list->column != form.column) continue;
    for (const KeyPart part : list->parts) {
      if (std::ranges::count(form.parts, part) == 0) form.parts.push_back(part);
    }
  }
  std::ranges::sort(form.parts);
  form.parts.resize(std::min(form.parts.size(), TrackList::max_parts));
  return form;
}

class BranchEncoder {
 public:
  explicit BranchEncoder(std::span<const KeyedSubtree> children) : children_(children) {}

  Ref put(RecordWriter& writer, const Key& whole, std::span<const std::optional<TrackList>> lists) {
    std::vector<fb::Subtree> stored;
    std::vector<const LabelKey*> id_pages;
    for (const KeyedSubtree& child : children_) {
      stored.push_back(store(child.tree));
      id_pages.push_back(&child.key.id_pages);
    }
    const auto tracks = add_tracks(lists);
    std::vector<flatbuffers::Offset<fb::ColumnKeys>> columns;
    for (std::size_t column = 0; column < whole.columns.size(); ++column)
      columns.push_back(add_column(column, whole.columns[column]));
    const auto pages = add_labels(id_pages, whole.id_pages);
    const ByteView payload = strips_.finish();
    const std::vector<fb::Strip> described = describe(strips_.entries(), payload);
    return writer.put(finish(builder_, fb::CreateBranchDirect(builder_, &stored, pages, &columns,
                                                              tracks, &described)),
                      payload);
  }

 private:
  flatbuffers::Offset<fb::ColumnKeys> add_column(std::size_t column, const ColumnKey& whole) {
    static const LabelKey none;
    ChildMask present = 0;
    std::vector<double> corners(whole.corners.size() * children_.size());
    Bytes decimals(whole.corners.empty() ? 0 : children_.size());
    std::vector<const LabelKey*> labels(children_.size(), &none);
    for (std::size_t child = 0; child < children_.size(); ++child) {
      const auto& columns = children_[child].key.columns;
      if (column >= columns.size() || !columns[column].present) continue;
      const ColumnKey& own = columns[column];
      present |= ChildMask{1} << child;
      for (std::size_t i = 0; i < whole.corners.size(); ++i)
        corners[i * children_.size() + child] = own.corners[i];
      if (own.decimals && !decimals.empty()) decimals[child] = *own.decimals + 1;
      if (own.labels) labels[child] = &*own.labels;
    }
    const auto words = add_word_filters(column);
    return fb::CreateColumnKeysDirect(
        builder_, present, &corners,
        whole.labels
            ? add_labels(labels, *whole.labels,
                         listed_by_tracks_ == column ? std::optional{track_pages_} : std::nullopt)
            : 0,
        &decimals, words);
  }

  flatbuffers::Offset<fb::WordFilters> add_word_filters(std::size_t column) {
    std::vector<std::uint64_t> cells;
    std::vector<std::uint32_t> ends;
    std::vector<std::uint32_t> fingerprints(children_.size());
    for (const KeyedSubtree& child : children_) {
      if (const auto own = child.key.word_filters.find(column);
          own != child.key.word_filters.end()) {
        cells.insert(cells.end(), own->second.cells.begin(), own->second.cells.end());
        fingerprints[ends.size()] = own->second.fingerprint;
      }
      ends.push_back(cells.size());
    }
    if (cells.empty()) return 0;
    strips_.add_bytes(bytes_of(cells));
    return fb::CreateWordFiltersDirect(builder_, strips_.entries().size() - 1, &ends,
                                       &fingerprints);
  }

  flatbuffers::Offset<fb::LabelKeys> add_labels(std::span<const LabelKey* const> keys,
                                                const LabelKey& whole,
                                                std::optional<fb::Pages> pages = {}) {
    std::map<std::uint32_t, ChildMask> by_shared;
    std::vector<std::uint32_t> lowest;
    std::vector<std::uint32_t> highest;
    for (std::size_t child = 0; child < keys.size(); ++child) {
      for (const std::uint32_t code : keys[child]->shared) by_shared[code] |= ChildMask{1} << child;
      lowest.push_back(keys[child]->lowest);
      highest.push_back(keys[child]->highest);
    }
    std::vector<std::uint32_t> shared;
    std::vector<ChildMask> sharers;
    for (const auto& [code, children] : by_shared) {
      shared.push_back(code);
      sharers.push_back(children);
    }

    std::vector<std::uint16_t> buckets;
    for (std::size_t word = 0; word < whole.buckets.size(); ++word)
      for_each_bit(whole.buckets[word], [&](std::size_t i) { buckets.push_back(word * 64 + i); });
    const bool few = buckets.empty() || (buckets.size() <= max_exact_buckets &&
                                         whole.highest - whole.lowest < LabelKey::bucket_count);
    if (few) pages.reset();
    if (const auto postings =
            few || pages || children_[0].tree.height != 0 ? std::nullopt : postings_of(keys))
      pages = add_postings(*postings).first;
    if (pages) buckets.clear();
    std::vector<ChildMask> holders(buckets.size());
    for (std::size_t child = 0; child < keys.size(); ++child) {
      for (std::size_t i = 0; i < buckets.size(); ++i)
        holders[i] |= ChildMask{keys[child]->has_bucket_of(buckets[i])} << child;
    }
    return fb::CreateLabelKeysDirect(builder_, &buckets, &holders, &lowest, &highest, &shared,
                                     &sharers, pages ? &*pages : nullptr,
                                     whole.highest < LabelKey::bucket_count);
  }

  std::pair<fb::Pages, Order> add_postings(const NewPostings& postings) {
    const std::size_t first = strips_.entries().size();
    Order order = postings.write(strips_);
    return {fb::Pages(first, strips_.entries().size() - first), std::move(order)};
  }

  flatbuffers::Offset<fb::Tracks> add_tracks(std::span<const std::optional<TrackList>> lists) {
    std::optional<TrackList> all = common_form(lists);
    if (!all) return 0;
    ChildMask listed = 0;
    NewPostings postings;
    for (std::size_t child = 0; child < lists.size(); ++child) {
      const std::optional<TrackList>& list = lists[child];
      if (!list || list->column != all->column) continue;
      listed |= ChildMask{1} << child;
      postings.add(child, list->labels);
      all->append(*list);
    }
    const auto [pages, order] = add_postings(postings);
    const std::size_t each = all->parts.size();
    std::vector<Mark> marks;
    for (std::size_t first = 0; first < order.size(); first += Postings::per_strip) {
      marks.resize(std::min(Postings::per_strip, order.size() - first) * each);
      for (std::size_t i = 0; i * each < marks.size(); ++i)
        std::copy_n(&all->marks[order[first + i] * each], each, &marks[i * each]);
      strips_.add_bytes(bytes_of(marks));
    }
    if (listed == first_bits(children_.size()) && children_[0].tree.height == 0)
      listed_by_tracks_ = all->column;
    track_pages_ = pages;
    std::vector<fb::KeyPart> parts;
    for (const KeyPart part : all->parts) parts.emplace_back(part.column, part.axis);
    return fb::CreateTracksDirect(builder_, all->column, listed, &parts, &pages);
  }

  std::span<const KeyedSubtree> children_;
  flatbuffers::FlatBufferBuilder builder_;
  StripWriter strips_;
  std::optional<std::size_t>
      listed_by_tracks_;  // A column whose postings those of the tracks can serve as.
  fb::Pages track_pages_;
};

}  // namespace

KeyedSubtree put_branch(RecordWriter& writer, std::span<const KeyedSubtree> children,
                        bool settled) {
  KeyedSubtree parent{{.height = children.front().tree.height + 1}, {}};
  std::vector<std::optional<TrackList>> lists;
  for (const auto& [tree, key] : children) {
    parent.tree.extent.include(tree.extent);
    parent.key.include(key);
    if (tree.height == 0) lists.push_back(key.tracks);
    if (tree.height == 1 && settled)
      lists.push_back(key.tracks ? key.tracks : Branch{writer, tree}.tracks_within(key));
  }
  parent.tree.ref = BranchEncoder{children}.put(writer, parent.key, lists);
  return parent;
}

}  // namespace stemdb::storage
