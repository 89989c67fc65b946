#include "storage/table/branch.h"

#include "storage/records/flat_subtree.h"

namespace stemdb::storage {
namespace {

template <class T>
ChildMask mask_for(std::span<const T> sorted, std::span<const ChildMask> masks,
                   std::uint32_t value) {
  // With dense codes, a branch often has every value.
  if (value < sorted.size() && sorted[value] == value) return masks[value];
  const auto found = std::lower_bound(sorted.begin(), sorted.end(), value);
  return found != sorted.end() && *found == value ? masks[found - sorted.begin()] : 0;
}

bool has_sound_sizes(const fb::LabelKeys& keys, std::size_t children) {
  return keys.buckets()->size() == keys.holders()->size() &&
         keys.shared()->size() == keys.sharers()->size() && keys.lowest()->size() == children &&
         keys.highest()->size() == children;
}

}  // namespace

Branch::Branch(const RecordSource& records, const Subtree& tree)
    : Branch(records.get(tree.ref), tree) {}

Branch::Branch(const Record& record, const Subtree& tree)
    : head_(&head_of<fb::Branch>(record)),
      strips_(record, span_of(head_->strips()).data(), span_of(head_->strips()).size()),
      children_(span_of(head_->children()).data()),
      size_(head_->children()->size()) {
  record.verify(Record::head_meaning, [&] {
    bool sound = size_ >= 1 && size_ <= max_children && has_sound_sizes(*head_->id_pages(), size_);
    for (std::size_t i = 0; i < size_; ++i)
      sound = sound && children_[i].height() + 1 == tree.height;
    for (const fb::ColumnKeys* column : *head_->columns())
      sound = sound && (column->labels() == nullptr || has_sound_sizes(*column->labels(), size_));
    expect(sound, "a branch is malformed");
  });
}

Subtree Branch::child(std::size_t index) const { return load(children_[index]); }

ChildMask Branch::present(std::size_t column) const {
  if (column >= head_->columns()->size()) return 0;
  return head_->columns()->Get(column)->present() & first_bits(size_);
}

const fb::LabelKeys& Branch::labels(std::size_t column) const {
  const fb::LabelKeys* keys = head_->columns()->Get(column)->labels();
  expect(keys != nullptr, "a branch is malformed");
  return *keys;
}

ChildMask Branch::may_hold(const fb::LabelKeys& keys, std::uint32_t code) const {
  ChildMask mask = 0;
  if (const fb::Pages* pages = keys.postings()) {
    Postings{strips_, pages->first(), pages->count(), size_}.for_each_of(
        code, [&](const auto& some) {
          for (const std::size_t index : some.children) mask |= ChildMask{1} << index;
        });
    return mask;
  }
  mask = first_bits(size_) & mask_for(span_of(keys.buckets()), span_of(keys.holders()),
                                      keys.exact() ? code : code % LabelKey::bucket_count);
  if (keys.exact()) return mask;
  const auto lowest = span_of(keys.lowest());
  const auto highest = span_of(keys.highest());
  for_each_bit(mask, [&](std::size_t index) {
    if (code < lowest[index] || code > highest[index]) mask &= ~(ChildMask{1} << index);
  });
  return mask;
}

ChildMask Branch::may_hold(std::size_t column, std::uint32_t code) const {
  return may_hold(labels(column), code);
}

ChildMask Branch::may_hold_id(std::uint64_t id) const {
  return may_hold(*head_->id_pages(), id_page(id));
}

ChildMask Branch::share(std::size_t column, std::uint32_t code) const {
  const fb::LabelKeys& keys = labels(column);
  return mask_for(span_of(keys.shared()), span_of(keys.sharers()), code);
}

void Branch::for_each_word_filter(std::size_t column, ChildMask children, const auto& visit) const {
  const fb::WordFilters* filters = head_->columns()->Get(column)->words();
  if (filters == nullptr) return;
  const auto cells = view_as<std::uint64_t>(strips_.get(filters->strip(), 0).data);
  const auto ends = span_of(filters->ends());
  const auto fingerprints = span_of(filters->fingerprints());
  expect(ends.size() == size_ && fingerprints.size() == size_, "a branch is malformed");
  for_each_bit(children, [&](std::size_t i) {
    const std::size_t first = i == 0 ? 0 : ends[i - 1];
    expect(first <= ends[i] && ends[i] <= cells.size(), "a branch is malformed");
    visit(i, fingerprints[i], cells.subspan(first, ends[i] - first));
  });
}

ChildMask Branch::may_have(std::size_t column, const Language& language, const SoughtWord& word,
                           ChildMask children) const {
  ChildMask lacking = 0;
  for_each_word_filter(column, children, [&](std::size_t i, std::uint32_t fingerprint, auto cells) {
    bool possible = fingerprint != language.fingerprint;
    for (const SoughtKey& key : word.keys) possible |= WordFilter::may_have(cells, key.hash);
    lacking |= ChildMask{!possible} << i;
  });
  return children & ~lacking;
}

Boxes Branch::boxes(std::size_t column) const {
  const fb::ColumnKeys& keys = *head_->columns()->Get(column);
  return {span_of(keys.corners()), span_of(keys.decimals()), size_};
}

bool Branch::lists_tracks() const { return head_->tracks() != nullptr; }

ChildMask Branch::listed(std::size_t column) const {
  const fb::Tracks* tracks = head_->tracks();
  return tracks != nullptr && tracks->column() == column ? tracks->children() & first_bits(size_)
                                                         : 0;
}

std::span<const KeyPart> Branch::track_parts() const {
  static_assert(sizeof(KeyPart) == sizeof(fb::KeyPart));
  return view_as<KeyPart>(bytes_of(span_of(head_->tracks()->parts())));
}

Postings Branch::track_postings() const {
  const fb::Pages& pages = *head_->tracks()->postings();
  return {strips_, pages.first(), pages.count(), size_};
}

std::span<const Mark> Branch::marks(std::size_t strip, RowRange tracks) const {
  const fb::Pages& pages = *head_->tracks()->postings();
  const auto all = view_as<Mark>(strips_.get(strip + pages.first() + pages.count(), 0).data);
  const std::size_t each = head_->tracks()->parts()->size();
  expect(tracks.end * each <= all.size(), "a branch is malformed");
  return all.subspan(tracks.begin * each, tracks.size() * each);
}

void Branch::for_each_track(std::uint32_t code,
                            const std::function<void(const TrackKeys&)>& visit) const {
  track_postings().for_each_of(code, [&](const Postings::Some& some) {
    visit({*this, head_->tracks()->column(), code, some.children, track_parts(),
           marks(some.strip, {some.first, some.first + some.children.size()})});
  });
}

std::vector<LabelKey> Branch::decode(const fb::LabelKeys& keys) const {
  std::vector<LabelKey> own(size_);
  const auto add_to = [&](ChildMask children, const auto& add) {
    for_each_bit(children & first_bits(size_), [&](std::size_t index) { add(own[index]); });
  };
  if (const fb::Pages* pages = keys.postings()) {
    for (LabelKey& key : own) key.listed.emplace();
    Postings{strips_, pages->first(), pages->count(), size_}.for_each(
        [&](std::size_t /*strip*/, std::size_t /*place*/, std::uint32_t code, std::size_t index) {
          own[index].listed->push_back(code);
          own[index].add_bucket_of(code);
        });
  }
  const auto buckets = span_of(keys.buckets());
  for (std::size_t i = 0; i < buckets.size(); ++i)
    add_to(span_of(keys.holders())[i], [&](LabelKey& key) { key.add_bucket_of(buckets[i]); });
  const auto shared = span_of(keys.shared());
  for (std::size_t i = 0; i < shared.size(); ++i)
    add_to(span_of(keys.sharers())[i], [&](LabelKey& key) { key.shared.push_back(shared[i]); });
  for (std::size_t i = 0; i < size_; ++i) {
    own[i].lowest = span_of(keys.lowest())[i];
    own[i].highest = span_of(keys.highest())[i];
    expect(!keys.exact() || own[i].highest < LabelKey::bucket_count, "a branch is malformed");
  }
  return own;
}

void Branch::decode_tracks(std::vector<KeyedSubtree>& children) const {
  const std::size_t column = head_->tracks()->column();
  const auto parts = track_parts();
  for_each_bit(listed(column), [&](std::size_t index) {
    children[index].key.tracks = {column, {parts.begin(), parts.end()}};
  });
  std::span<const Mark> all;
  track_postings().for_each([&](std::size_t strip, std::size_t place, std::uint32_t code,
                                std::size_t index) {
    std::optional<TrackList>& list = children[index].key.tracks;
    if (!list) throw_damaged("a branch is malformed");
    if (place == 0)
      all = marks(strip, {0, strips_.header(head_->tracks()->postings()->first() + strip).count});
    const auto own = all.subspan(place * parts.size(), parts.size());
    list->labels.push_back(code);
    list->marks.insert(list->marks.end(), own.begin(), own.end());
  });
}

std::vector<KeyedSubtree> Branch::decode_keys() const {
  std::vector<KeyedSubtree> children(size_);
  auto pages = decode(*head_->id_pages());
  for (std::size_t i = 0; i < size_; ++i) {
    children[i] = {child(i),
                   {{std::move(pages[i]), std::vector<ColumnKey>(head_->columns()->size())}}};
  }
  for (std::size_t column = 0; column < head_->columns()->size(); ++column) {
    const Boxes box = boxes(column);
    const bool labelled = head_->columns()->Get(column)->labels() != nullptr;
    auto label_keys = labelled ? decode(labels(column)) : std::vector<LabelKey>{};
    for_each_bit(present(column), [&](std::size_t i) {
      ColumnKey& key = children[i].key.columns[column];
      key.present = true;
      for (std::size_t axis = 0; axis < box.axes(); ++axis) {
        key.corners.insert(key.corners.end(), {box.low(axis, i), -box.high(axis, i)});
      }
      key.decimals = box.decimals(i);
      if (labelled) key.labels = std::move(label_keys[i]);
    });
  }
  return children;
}

std::vector<KeyedSubtree> Branch::decode() const {
  std::vector<KeyedSubtree> children = decode_keys();
  if (lists_tracks()) decode_tracks(children);
  for (std::size_t column = 0; column < head_->columns()->size(); ++column) {
    for_each_word_filter(
        column, present(column), [&](std::size_t i, std::uint32_t fingerprint, auto cells) {
          children[i].key.word_filters[column] = {fingerprint, {cells.begin(), cells.end()}};
        });
  }
  return children;
}

std::optional<TrackList> Branch::tracks_within(const Key& own) const {
  if (!lists_tracks() || listed(head_->tracks()->column()) != first_bits(size_))
    return std::nullopt;
  TrackList all{head_->tracks()->column(), {track_parts().begin(), track_parts().end()}};
  for (auto& [tree, key] : decode()) {
    if (!key.tracks) continue;
    key.tracks->widen(key, own);
    all.append(*key.tracks);
  }
  return all;
}

}  // namespace stemdb::storage
