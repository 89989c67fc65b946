#include "storage/table/branch.h"

#include <algorithm>
#include <map>

#include "storage/records/flat_subtree.h"
#include "storage/records/record_writer.h"

namespace stemdb::storage {
namespace {

// A null key stands for a child without values.
flatbuffers::Offset<fb::LabelKeys> encode_labels(flatbuffers::FlatBufferBuilder& builder,
                                                 const std::vector<const LabelKey*>& keys) {
  static const LabelKey none;
  std::vector<ChildMask> by_bucket(LabelKey::bucket_count);
  std::map<std::uint32_t, ChildMask> by_shared;
  std::vector<std::uint32_t> lowest;
  std::vector<std::uint32_t> highest;
  for (std::size_t child = 0; child < keys.size(); ++child) {
    const LabelKey& key = keys[child] != nullptr ? *keys[child] : none;
    const ChildMask bit = ChildMask{1} << child;
    for (std::size_t word = 0; word < key.buckets.size(); ++word) {
      for_each_bit(key.buckets[word], [&](std::size_t i) { by_bucket[word * 64 + i] |= bit; });
    }
    for (const std::uint32_t code : key.shared) by_shared[code] |= bit;
    lowest.push_back(key.lowest);
    highest.push_back(key.highest);
  }
  std::vector<std::uint16_t> buckets;
  std::vector<ChildMask> holders;
  for (std::size_t bucket = 0; bucket < by_bucket.size(); ++bucket) {
    if (by_bucket[bucket] == 0) continue;
    buckets.push_back(static_cast<std::uint16_t>(bucket));
    holders.push_back(by_bucket[bucket]);
  }
  std::vector<std::uint32_t> shared;
  std::vector<ChildMask> sharers;
  for (const auto& [code, children] : by_shared) {
    shared.push_back(code);
    sharers.push_back(children);
  }
  return fb::CreateLabelKeysDirect(builder, &buckets, &holders, &lowest, &highest, &shared,
                                   &sharers);
}

flatbuffers::Offset<fb::ColumnKeys> encode_column(flatbuffers::FlatBufferBuilder& builder,
                                                  std::span<const KeyedSubtree> children,
                                                  std::size_t column, const ColumnKey& whole) {
  ChildMask present = 0;
  std::vector<double> corners(whole.corners.size() * children.size());
  std::vector<const LabelKey*> labels(children.size());
  for (std::size_t child = 0; child < children.size(); ++child) {
    const auto& columns = children[child].key.columns;
    if (column >= columns.size() || !columns[column].present) continue;
    present |= ChildMask{1} << child;
    for (std::size_t i = 0; i < whole.corners.size(); ++i) {
      corners[i * children.size() + child] = columns[column].corners[i];
    }
    if (whole.labels) labels[child] = &*columns[column].labels;
  }
  return fb::CreateColumnKeysDirect(builder, present, &corners,
                                    whole.labels ? encode_labels(builder, labels) : 0);
}

template <class T>
ChildMask mask_for(std::span<const T> sorted, std::span<const ChildMask> masks,
                   std::uint32_t value) {
  // With dense codes, a branch often has every value.
  if (value < sorted.size() && sorted[value] == value) return masks[value];
  const auto found = std::lower_bound(sorted.begin(), sorted.end(), value);
  return found != sorted.end() && *found == value ? masks[found - sorted.begin()] : 0;
}

}  // namespace

BranchLabels::BranchLabels(const fb::LabelKeys& keys, std::size_t children)
    : buckets_(span_of(keys.buckets())),
      holders_(span_of(keys.holders())),
      lowest_(span_of(keys.lowest())),
      highest_(span_of(keys.highest())),
      shared_(span_of(keys.shared())),
      sharers_(span_of(keys.sharers())) {
  expect(buckets_.size() == holders_.size() && shared_.size() == sharers_.size() &&
             lowest_.size() == children && highest_.size() == children,
         "a branch is malformed");
}

ChildMask BranchLabels::may_hold(std::uint32_t code) const {
  ChildMask mask =
      mask_for(buckets_, holders_, code % LabelKey::bucket_count) & first_bits(lowest_.size());
  for_each_bit(mask, [&](std::size_t child) {
    if (code < lowest_[child] || code > highest_[child]) mask &= ~(ChildMask{1} << child);
  });
  return mask;
}

ChildMask BranchLabels::share(std::uint32_t code) const {
  return mask_for(shared_, sharers_, code);
}

std::vector<LabelKey> BranchLabels::decode() const {
  std::vector<LabelKey> keys(lowest_.size());
  const ChildMask all = first_bits(keys.size());
  for (std::size_t i = 0; i < buckets_.size(); ++i) {
    const std::size_t bucket = buckets_[i] % LabelKey::bucket_count;
    for_each_bit(holders_[i] & all, [&](std::size_t child) {
      keys[child].buckets[bucket / 64] |= std::uint64_t{1} << bucket % 64;
    });
  }
  for (std::size_t i = 0; i < shared_.size(); ++i) {
    for_each_bit(sharers_[i] & all,
                 [&](std::size_t child) { keys[child].shared.push_back(shared_[i]); });
  }
  for (std::size_t child = 0; child < keys.size(); ++child) {
    keys[child].lowest = lowest_[child];
    keys[child].highest = highest_[child];
  }
  return keys;
}

Branch::Branch(const RecordSource& records, const Subtree& tree) {
  const Record record = records.get(tree.ref);
  head_ = &head_of<fb::Branch>(record);
  const auto children = span_of(head_->children());
  children_ = children.data();
  size_ = children.size();
  record.verify(Record::head_meaning, [&] {
    expect(size_ >= 1 && size_ <= max_children, "a branch is malformed");
    for (const fb::Subtree& child : children) {
      expect(child.height() + 1 == tree.height, "a branch is malformed");
    }
  });
}

Subtree Branch::child(std::size_t index) const { return load(children_[index]); }

ChildMask Branch::present(std::size_t column) const {
  if (column >= head_->columns()->size()) return 0;
  return head_->columns()->Get(column)->present() & first_bits(size_);
}

BranchLabels Branch::labels(std::size_t column) const {
  const fb::LabelKeys* keys = head_->columns()->Get(column)->labels();
  expect(keys != nullptr, "a branch is malformed");
  return {*keys, size_};
}

BranchBoxes Branch::boxes(std::size_t column) const {
  return {span_of(head_->columns()->Get(column)->corners()), size_};
}

BranchLabels Branch::id_pages() const { return {*head_->id_pages(), size_}; }

std::vector<KeyedSubtree> Branch::decode() const {
  std::vector<KeyedSubtree> children(size_);
  auto pages = id_pages().decode();
  for (std::size_t i = 0; i < size_; ++i) {
    children[i] = {child(i),
                   {std::move(pages[i]), std::vector<ColumnKey>(head_->columns()->size())}};
  }
  for (std::size_t column = 0; column < head_->columns()->size(); ++column) {
    const BranchBoxes box = boxes(column);
    const bool labelled = head_->columns()->Get(column)->labels() != nullptr;
    auto label_keys = labelled ? labels(column).decode() : std::vector<LabelKey>{};
    for_each_bit(present(column), [&](std::size_t i) {
      ColumnKey& key = children[i].key.columns[column];
      key.present = true;
      for (std::size_t axis = 0; axis < box.axes(); ++axis) {
        key.corners.insert(key.corners.end(), {box.low(axis, i), -box.high(axis, i)});
      }
      if (labelled) key.labels = std::move(label_keys[i]);
    });
  }
  return children;
}

KeyedSubtree put_branch(RecordWriter& writer, std::span<const KeyedSubtree> children) {
  KeyedSubtree parent{{.height = children.front().tree.height + 1}, {}};
  std::vector<fb::Subtree> stored;
  std::vector<const LabelKey*> id_pages;
  for (const KeyedSubtree& child : children) {
    parent.tree.extent.include(child.tree.extent);
    parent.key.include(child.key);
    stored.push_back(store(child.tree));
    id_pages.push_back(&child.key.id_pages);
  }
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<fb::ColumnKeys>> columns;
  for (std::size_t column = 0; column < parent.key.columns.size(); ++column) {
    columns.push_back(encode_column(builder, children, column, parent.key.columns[column]));
  }
  const auto pages = encode_labels(builder, id_pages);
  parent.tree.ref =
      writer.put(finish(builder, fb::CreateBranchDirect(builder, &stored, pages, &columns)));
  return parent;
}

}  // namespace stemdb::storage
