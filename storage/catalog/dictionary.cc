#include "storage/catalog/dictionary.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "records_generated.h"
#include "storage/records/flat.h"
#include "storage/system/bytes.h"

namespace stemdb::storage {
namespace {

constexpr std::size_t labels_per_bucket = 192;
constexpr std::size_t cache_entry_bytes = 96;

std::uint64_t hash_of(std::string_view label) { return checksum(bytes_of(label)) >> 32; }

std::uint64_t buckets_for(std::uint64_t labels) {
  return std::bit_ceil(divide_up(labels, labels_per_bucket));
}

// Format 1 does not store it.
std::uint64_t bucket_count(const Shelf& pages, const Shelf& volumes) {
  return volumes.counter() != 0 ? volumes.counter() : buckets_for(pages.counter());
}

/// Its entries are hash << 32 | code, ascending.
class Bucket {
 public:
  Bucket(const Shelf& buckets, std::uint64_t index) : index_(index) {
    const auto record = buckets.find(index);
    if (!record) return;
    const auto& stored = head_of<fb::LabelBucket>(*record);
    if (stored.packed() == nullptr) {
      size_ = stored.entries()->size();
      whole_ = span_of(stored.entries());
      return;
    }
    size_ = stored.count();
    least_code_ = stored.least_code();
    hash_bits_ = stored.hash_bits();
    code_bits_ = stored.code_bits();
    packed_ = {stored.packed()->Data(), hash_bits_ + code_bits_};
    expect(hash_bits_ >= 1 && hash_bits_ <= 32 && code_bits_ <= 32 &&
               BitArray::bytes_for(size_, packed_.width()) + 8 <= stored.packed()->size(),
           "a bucket of labels is malformed");
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  std::uint64_t operator[](std::size_t i) const {
    if (!whole_.empty()) return whole_[i];
    const std::uint64_t entry = packed_[i];
    const std::uint64_t hash =
        entry >> code_bits_ << (32 - hash_bits_) | (index_ & first_bits(32 - hash_bits_));
    return hash << 32 | (least_code_ + (entry & first_bits(code_bits_)));
  }
  void append_to(std::vector<std::uint64_t>& entries) const {
    for (std::size_t i = 0; i < size_; ++i) entries.push_back((*this)[i]);
  }

 private:
  std::uint64_t index_;
  std::size_t size_ = 0;
  std::uint32_t least_code_ = 0;
  unsigned hash_bits_ = 32;
  unsigned code_bits_ = 32;
  BitArray packed_;
  std::span<const std::uint64_t> whole_;  // In format 1.
};

void put_bucket(ShelfWriter& buckets, std::uint64_t index, std::uint64_t count,
                std::vector<std::uint64_t> entries) {
  if (entries.empty()) return buckets.erase(index);
  std::sort(entries.begin(), entries.end());
  const auto code_of = [](std::uint64_t entry) { return static_cast<LabelCode>(entry); };
  const LabelCode least = code_of(std::ranges::min(entries, {}, code_of));
  const unsigned code_bits = bits_in(code_of(std::ranges::max(entries, {}, code_of)) - least);
  const unsigned hash_bits = 32 - std::countr_zero(count);
  Bytes packed;
  BitArray::write(entries.size(), hash_bits + code_bits, packed, [&](std::size_t i) {
    return entries[i] >> (64 - hash_bits) << code_bits | (code_of(entries[i]) - least);
  });
  packed.resize(packed.size() + 8);
  const std::vector<std::uint64_t> none;
  flatbuffers::FlatBufferBuilder builder;
  buckets.put(index,
              finish(builder, fb::CreateLabelBucketDirect(builder, &none, entries.size(), least,
                                                          hash_bits, code_bits, &packed)));
}

std::optional<LabelCode> code_in(const Shelf& pages, const Shelf& volumes, const Shelf& buckets,
                                 std::string_view label) {
  const std::uint64_t hash = hash_of(label);
  const Bucket bucket{buckets, hash % bucket_count(pages, volumes)};
  std::size_t at = 0;
  for (std::size_t length = bucket.size(); length > 1; length -= length / 2)
    at += bucket[at + length / 2] >> 32 < hash ? length / 2 : 0;
  for (; at < bucket.size() && bucket[at] >> 32 <= hash; ++at) {
    const auto code = static_cast<LabelCode>(bucket[at]);
    if (bucket[at] >> 32 == hash && LabelReader{pages, volumes}.find(code) == label) return code;
  }
  return std::nullopt;
}

}  // namespace

std::optional<LabelCode> Dictionary::find(std::string_view label) const {
  return code_in(pages_, volumes_, buckets_, label);
}

std::vector<LabelCode> Dictionary::codes() const {
  std::vector<LabelCode> all;
  buckets_.for_each([&](std::uint64_t index, Ref /*ref*/) {
    const Bucket bucket{buckets_, index};
    for (std::size_t i = 0; i < bucket.size(); ++i)
      all.push_back(static_cast<LabelCode>(bucket[i]));
  });
  std::ranges::sort(all);
  return all;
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
  std::map<std::uint64_t, std::vector<std::uint64_t>> by_bucket;
  LabelReader texts{pages_, volumes_};
  for (const LabelCode code : codes) {
    if (const auto label = texts.find(code))
      by_bucket[hash_of(*label) % count].push_back(hash_of(*label) << 32 | code);
  }
  erase_labels(pages_, volumes_, codes);
  for (const auto& [index, erased] : by_bucket) {
    std::vector<std::uint64_t> entries;
    Bucket{buckets_, index}.append_to(entries);
    for (const std::uint64_t entry : erased) std::erase(entries, entry);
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
  std::map<std::uint64_t, std::vector<std::uint64_t>> additions;
  for (std::uint64_t index = 0; new_count != old_count && index < old_count; ++index) {
    additions[index];
  }
  std::uint64_t code = pages_.counter();
  for (const auto& label : added_) {
    if (label) {
      const std::uint64_t hash = hash_of(*label);
      additions[hash % old_count].push_back(hash << 32 | code);
    }
    ++code;
  }
  for (auto& [index, entries] : additions) {
    Bucket{buckets_, index}.append_to(entries);
    std::vector<std::vector<std::uint64_t>> successors(new_count / old_count);
    for (const std::uint64_t entry : std::exchange(entries, {})) {
      successors[(entry >> 32) % new_count / old_count].push_back(entry);
    }
    for (std::size_t i = 0; i < successors.size(); ++i) {
      put_bucket(buckets_, index + i * old_count, new_count, std::move(successors[i]));
    }
  }
}

}  // namespace stemdb::storage
