#include "storage/catalog/dictionary.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "records_generated.h"
#include "storage/records/flat.h"
#include "storage/system/bytes.h"

namespace stemdb::storage {
namespace {

constexpr std::size_t labels_per_page = 128;
constexpr std::size_t labels_per_bucket = 192;
constexpr std::size_t cache_entry_bytes = 96;

std::uint64_t hash_of(std::string_view label) { return checksum(bytes_of(label)) >> 32; }

std::uint64_t bucket_count(std::uint64_t code_limit) {
  return std::bit_ceil(divide_up(code_limit, labels_per_bucket));
}

std::span<const std::uint64_t> view_bucket(const Shelf& buckets, std::uint64_t index) {
  const auto record = buckets.find(index);
  if (!record) return {};
  return span_of(head_of<fb::LabelBucket>(*record).entries());
}

void put_bucket(ShelfWriter& buckets, std::uint64_t index, std::vector<std::uint64_t> entries) {
  if (entries.empty()) return buckets.erase(index);
  std::sort(entries.begin(), entries.end());
  flatbuffers::FlatBufferBuilder builder;
  buckets.put(index, finish(builder, fb::CreateLabelBucketDirect(builder, &entries)));
}

std::optional<std::string_view> label_in(const fb::LabelPage& page, std::size_t position) {
  const auto ends = span_of(page.ends());
  const auto erased = span_of(page.erased());
  if (position >= ends.size() || std::count(erased.begin(), erased.end(), position) != 0) return {};
  const std::size_t begin = position == 0 ? 0 : ends[position - 1];
  expect(begin <= ends[position] && ends[position] <= page.text()->size(), "a label is malformed");
  return text_of(span_of(page.text())).substr(begin, ends[position] - begin);
}

using Page = std::vector<std::optional<std::string_view>>;

Page view_page(const Shelf& pages, std::uint64_t index) {
  Page labels;
  if (const auto record = pages.find(index)) {
    const auto& page = head_of<fb::LabelPage>(*record);
    for (std::size_t i = 0; i < page.ends()->size(); ++i) labels.push_back(label_in(page, i));
  }
  return labels;
}

void put_page(ShelfWriter& pages, std::uint64_t index, const Page& labels) {
  std::vector<std::uint32_t> ends;
  Bytes text;
  Bytes erased;
  for (const auto& label : labels) {
    if (label) {
      append(text, bytes_of(*label));
    } else {
      erased.push_back(static_cast<std::uint8_t>(ends.size()));
    }
    ends.push_back(static_cast<std::uint32_t>(text.size()));
  }
  if (labels.empty() || erased.size() == labels_per_page) return pages.erase(index);
  flatbuffers::FlatBufferBuilder builder;
  pages.put(index, finish(builder, fb::CreateLabelPageDirect(builder, &ends, &text, &erased)));
}

std::optional<std::string_view> text_in(const Shelf& pages, LabelCode code) {
  const auto record = pages.find(code / labels_per_page);
  if (!record) return std::nullopt;
  return label_in(head_of<fb::LabelPage>(*record), code % labels_per_page);
}

std::optional<LabelCode> code_in(const Shelf& pages, const Shelf& buckets, std::string_view label) {
  const std::uint64_t hash = hash_of(label);
  const auto entries = view_bucket(buckets, hash % bucket_count(pages.counter()));
  for (auto entry = std::lower_bound(entries.begin(), entries.end(), hash << 32);
       entry != entries.end() && *entry >> 32 == hash; ++entry) {
    const auto code = static_cast<LabelCode>(*entry);
    if (text_in(pages, code) == label) return code;
  }
  return std::nullopt;
}

}  // namespace

std::optional<LabelCode> Dictionary::find(std::string_view label) const {
  return code_in(pages_, buckets_, label);
}

std::optional<std::string_view> Dictionary::find_text(LabelCode code) const {
  return text_in(pages_, code);
}

std::string_view Dictionary::text(LabelCode code) const {
  const auto label = find_text(code);
  expect(label.has_value(), "a label is missing");
  return *label;
}

LabelCode DictionaryWriter::intern(std::string_view label) {
  if (const auto cached = cache_.find(label); cached != cache_.end()) return cached->second;
  const auto stored = code_in(pages_, buckets_, label);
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
  std::map<std::uint64_t, std::vector<LabelCode>> by_page;
  std::map<std::uint64_t, std::vector<std::uint64_t>> by_bucket;
  for (const LabelCode code : codes) by_page[code / labels_per_page].push_back(code);
  for (const auto& [index, erased] : by_page) {
    Page page = view_page(pages_, index);
    for (const LabelCode code : erased) {
      const std::size_t position = code % labels_per_page;
      if (position >= page.size() || !page[position]) continue;
      const std::uint64_t hash = hash_of(*page[position]);
      by_bucket[hash % bucket_count(pages_.counter())].push_back(hash << 32 | code);
      page[position].reset();
    }
    put_page(pages_, index, page);
  }
  for (const auto& [index, erased] : by_bucket) {
    const auto stored = view_bucket(buckets_, index);
    std::vector<std::uint64_t> entries{stored.begin(), stored.end()};
    for (const std::uint64_t entry : erased) std::erase(entries, entry);
    put_bucket(buckets_, index, std::move(entries));
    buckets_.set_counter(buckets_.counter() - erased.size());
  }
}

void DictionaryWriter::flush() {
  if (!added_.empty()) {
    flush_buckets();
    flush_pages();
  }
  added_.clear();
  cache_.clear();
  bytes_ = 0;
}

void DictionaryWriter::flush_buckets() {
  const std::uint64_t old_count = bucket_count(pages_.counter());
  const std::uint64_t new_count = bucket_count(pages_.counter() + added_.size());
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
      buckets_.set_counter(buckets_.counter() + 1);
    }
    ++code;
  }
  for (auto& [index, entries] : additions) {
    const auto stored = view_bucket(buckets_, index);
    entries.insert(entries.end(), stored.begin(), stored.end());
    std::vector<std::vector<std::uint64_t>> successors(new_count / old_count);
    for (const std::uint64_t entry : std::exchange(entries, {})) {
      successors[(entry >> 32) % new_count / old_count].push_back(entry);
    }
    for (std::size_t i = 0; i < successors.size(); ++i) {
      put_bucket(buckets_, index + i * old_count, std::move(successors[i]));
    }
  }
}

void DictionaryWriter::flush_pages() {
  for (auto label = added_.begin(); label != added_.end();) {
    const std::uint64_t index = pages_.counter() / labels_per_page;
    Page page = view_page(pages_, index);
    expect(page.size() == pages_.counter() % labels_per_page, "a page of labels is incomplete");
    while (label != added_.end() && page.size() < labels_per_page) page.emplace_back(*label++);
    put_page(pages_, index, page);
    pages_.set_counter(index * labels_per_page + page.size());
  }
}

}  // namespace stemdb::storage
