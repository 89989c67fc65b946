#include "storage/words/word_index.h"

#include <algorithm>
#include <utility>

namespace stemdb::storage {
namespace {

constexpr std::size_t usual_page_bytes = 8 << 10;
constexpr std::size_t max_word_pages = UINT16_MAX;
constexpr std::size_t buckets_per_page = 32;
constexpr std::size_t entry_head = 3;  // The sizes of its rows and of its key.
constexpr const char* malformed_index = "an index of words is malformed";

using BucketEnds = std::array<std::uint32_t, buckets_per_page>;

// A gap below this takes one byte, and any other two.
constexpr std::size_t long_gap = 240;

// As the gaps between them, unless a bit for each row of the block takes no more.
Bytes encode_rows(std::span<const std::uint16_t> holders, std::size_t rows) {
  Bytes out;
  std::size_t next = 0;
  for (const std::uint16_t row : holders) {
    const std::size_t gap = row - std::exchange(next, row + 1);
    if (gap >= long_gap) out.push_back(long_gap + gap / 256);
    out.push_back(gap % 256);
  }
  if (out.size() < divide_up(rows, 8)) return out;
  out.assign(divide_up(rows, 8), 0);
  for (const std::uint16_t row : holders) out[row / 8] |= 1U << row % 8;
  return out;
}

void decode_rows(ByteView stored, std::size_t rows, std::vector<std::uint16_t>& out) {
  std::array<std::uint16_t, max_block_rows> found;
  std::size_t count = 0;
  std::size_t next = 0;
  expect(stored.size() <= divide_up(rows, 8), malformed_index);
  if (stored.size() == divide_up(rows, 8)) {
    for (std::size_t at = 0; at < stored.size(); at += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, &stored[at], std::min<std::size_t>(8, stored.size() - at));
      for_each_bit(word, [&](std::size_t bit) { found[count++] = 8 * at + bit; });
    }
    next = count == 0 ? 0 : found[count - 1] + 1;
  } else {
    for (std::size_t at = 0; at < stored.size(); found[count++] = next++) {
      const std::size_t first = stored[at++];
      next +=
          first < long_gap || at == stored.size() ? first : (first - long_gap) * 256 + stored[at++];
    }
  }
  expect(next <= rows, malformed_index);
  out.insert(out.end(), found.begin(), found.begin() + count);
}

}  // namespace

void find_key(ByteView page, std::size_t rows, const SoughtKey& key,
              std::vector<std::uint16_t>& out) {
  expect(page.size() >= sizeof(BucketEnds), malformed_index);
  const auto ends = view_as<std::uint32_t>(page);
  const std::size_t bucket = key.hash % buckets_per_page;
  const std::size_t end = ends[bucket];
  expect(end <= page.size(), malformed_index);
  for (std::size_t at = bucket == 0 ? sizeof(BucketEnds) : ends[bucket - 1]; at < end;) {
    expect(end - at >= entry_head, malformed_index);
    const std::size_t rows_bytes = page[at] | page[at + 1] << 8;
    const std::size_t key_bytes = page[at + 2];
    at += entry_head;
    expect(end - at >= key_bytes + rows_bytes, malformed_index);
    if (text_of(page.subspan(at, key_bytes)) == key.text)
      return decode_rows(page.subspan(at + key_bytes, rows_bytes), rows, out);
    at += key_bytes + rows_bytes;
  }
}

void WordIndexWriter::add(std::uint16_t row, std::string_view text) {
  while (!text.empty()) {
    const RowRange keys = keys_of(take_stretch(text));
    for (Entry* entry : std::span{stretch_keys_}.subspan(keys.begin, keys.size())) {
      if (entry->rows.empty() || entry->rows.back() != row) entry->rows.push_back(row);
    }
  }
}

RowRange WordIndexWriter::keys_of(std::string_view stretch) {
  const auto [known, is_new] = by_stretch_.try_emplace(stretch);
  if (!is_new) return known->second;
  const std::size_t first = stretch_keys_.size();
  analyser_.for_each_word(stretch, [&](const Word& word) {
    word.for_each_key([&](std::string_view key) {
      auto found = by_key_.find(key);
      if (found == by_key_.end()) {
        Entry& entry =
            entries_.emplace_back(Entry{SoughtKey{key}, std::pmr::vector<std::uint16_t>{&memory_}});
        found = by_key_.emplace(entry.key.text, &entry).first;
      }
      stretch_keys_.push_back(found->second);
    });
  });
  return known->second = {first, stretch_keys_.size()};
}

WordFilter WordIndexWriter::filter() const {
  WordFilter filter{fingerprint_};
  if (entries_.size() > WordFilter::max_keys) return filter;
  filter.cells.resize(1 + entries_.size() * 10 / 64);
  for (const Entry& entry : entries_)
    filter.cells[WordFilter::cell_of(entry.key.hash, filter.cells.size())] |=
        WordFilter::bits_of(entry.key.hash);
  return filter;
}

std::vector<Bytes> WordIndexWriter::pages(std::size_t rows) const {
  Bytes all;
  std::vector<std::size_t> ends{0};
  for (const Entry& entry : entries_) {
    const Bytes holders = encode_rows(entry.rows, rows);
    append(all, bytes_of_one(static_cast<std::uint16_t>(holders.size())));
    all.push_back(entry.key.text.size());
    append(all, bytes_of(entry.key.text));
    append(all, holders);
    ends.push_back(all.size());
  }
  std::vector<Bytes> pages(std::min(1 + all.size() / usual_page_bytes, max_word_pages),
                           Bytes(sizeof(BucketEnds)));
  std::vector<std::vector<std::uint32_t>> buckets(pages.size() * buckets_per_page);
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const SoughtKey& key = entries_[i].key;
    buckets[key.page_among(pages.size()) * buckets_per_page + key.hash % buckets_per_page]
        .push_back(i);
  }
  for (std::size_t i = 0; i < buckets.size(); ++i) {
    Bytes& page = pages[i / buckets_per_page];
    for (const std::size_t entry : buckets[i])
      append(page, ByteView{all}.subspan(ends[entry], ends[entry + 1] - ends[entry]));
    const auto end = static_cast<std::uint32_t>(page.size());
    std::memcpy(&page[i % buckets_per_page * sizeof end], &end, sizeof end);
  }
  return pages;
}

}  // namespace stemdb::storage
