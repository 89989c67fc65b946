#include "storage/catalog/dictionary.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "storage/catalog/label_bucket.h"

namespace stemdb::storage {
namespace {

constexpr std::size_t labels_per_bucket = 192;
constexpr std::size_t cache_entry_bytes = 96;

std::uint64_t buckets_for(std::uint64_t labels) {
  return std::bit_ceil(divide_up(labels, labels_per_bucket));
}

// Format 1 does not store it.
std::uint64_t bucket_count(const Shelf& pages, const Shelf& volumes) {
  return volumes.counter() != 0 ? volumes.counter() : buckets_for(pages.counter());
}

std::optional<LabelCode> code_in(const Shelf& pages, const Shelf& volumes, const Shelf& buckets,
                                 std::string_view label) {
  const std::uint32_t hash = Hashed::of(label, 0).hash;
  const Bucket bucket{buckets, hash % bucket_count(pages, volumes)};
  for (const LabelCode first : bucket.groups_for(hash)) {
    if (const auto code = LabelReader{pages, volumes}.code_among(first, bucket.group(), label))
      return code;
  }
  return std::nullopt;
}

}  // namespace

std::optional<LabelCode> Dictionary::find(std::string_view label) const {
  return code_in(pages_, volumes_, buckets_, label);
}

LabelCode DictionaryWriter::intern(std::string_view label) {
  if (const auto cached = cache_.find(label); cached != cache_.end()) return cached->second;
  const auto stored = code_in(pages_, volumes_, buckets_, label);
  const std::uint64_t code = stored ? *stored : pages_.counter() + added_.size();
  if (code >= std::numeric_limits<LabelCode>::max()) {
    throw Error(ErrorCode::no_space, "a channel has used all of its 4,294,967,295 label codes");
  }
  const auto entry = cache_.emplace(label, static_cast<LabelCode>(code)).first;
  if (!stored) added_.emplace_back(entry->first);
  bytes_ += cache_entry_bytes + label.size();
  return entry->second;
}

void DictionaryWriter::skip() {
  added_.emplace_back();
  bytes_ += sizeof added_.back();
}

void DictionaryWriter::erase(const std::vector<LabelCode>& codes) {
  flush();
  const std::uint64_t count = bucket_count(pages_, volumes_);
  std::map<std::uint64_t, std::vector<Hashed>> by_bucket;
  LabelReader texts{pages_, volumes_};
  for (const LabelCode code : codes) {
    const auto label = texts.find(code);
    if (!label) continue;
    const Hashed entry = Hashed::of(*label, code);
    by_bucket[entry.hash % count].push_back(entry);
  }
  erase_labels(pages_, volumes_, codes);
  for (const auto& [index, erased] : by_bucket) {
    const Bucket bucket{buckets_, index};
    std::vector<Hashed> entries;
    bucket.append_to(entries);
    for (const auto [hash, code] : erased) {
      const auto own =
          std::ranges::find(entries, Hashed{hash, code / bucket.group() * bucket.group()});
      expect(own != entries.end(), "a label cannot be found by its text");
      entries.erase(own);
    }
    put_bucket(buckets_, index, count, std::move(entries));
    buckets_.set_counter(buckets_.counter() - erased.size());
  }
}

void DictionaryWriter::flush() {
  if (!added_.empty()) {
    flush_buckets();
    append_labels(pages_, volumes_, added_);
  }
  added_.clear();
  cache_.clear();
  bytes_ = 0;
}

void DictionaryWriter::flush_buckets() {
  const std::uint64_t old_count = bucket_count(pages_, volumes_);
  const std::uint64_t labels = buckets_.counter() + added_.size() -
                               std::ranges::count(added_, std::optional<std::string_view>{});
  const std::uint64_t new_count = std::max(old_count, buckets_for(labels));
  buckets_.set_counter(labels);
  volumes_.set_counter(new_count);
  // Each old bucket's entries, with the additions, are dealt out to its successors.
  std::map<std::uint64_t, std::vector<Hashed>> additions;
  for (std::uint64_t index = 0; new_count != old_count && index < old_count; ++index) {
    additions[index];
  }
  std::uint64_t code = pages_.counter();
  for (const auto& label : added_) {
    if (label) {
      const Hashed entry = Hashed::of(*label, code);
      additions[entry.hash % old_count].push_back(entry);
    }
    ++code;
  }
  for (auto& [index, entries] : additions) {
    Bucket{buckets_, index}.append_to(entries);
    std::vector<std::vector<Hashed>> successors(new_count / old_count);
    for (const Hashed entry : std::exchange(entries, {})) {
      successors[entry.hash % new_count / old_count].push_back(entry);
    }
    for (std::size_t i = 0; i < successors.size(); ++i) {
      put_bucket(buckets_, index + i * old_count, new_count, std::move(successors[i]));
    }
  }
}

}  // namespace stemdb::storage
