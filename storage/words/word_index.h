// For each key of a word, the rows of one block that have it. docs/format.md gives the layout.
#pragma once

#include <deque>
#include <memory_resource>
#include <unordered_map>

#include "storage/encoding/row_mask.h"
#include "storage/words/analyser.h"
#include "storage/words/word_filter.h"

namespace stemdb::storage {

/// A key, ready to be looked up in many blocks.
struct SoughtKey {
  explicit SoughtKey(std::string_view key) : text(key), hash(checksum(bytes_of(key))) {}

  /// An index is split into pages, so that a search verifies only what it reads.
  [[nodiscard]] std::size_t page_among(std::size_t pages) const { return (hash >> 32) % pages; }

  std::string text;
  std::uint64_t hash;
};

/// A word of a cue.
struct SoughtWord {
  explicit SoughtWord(const Word& word) : spelling(word.spelling) {
    word.for_each_key([&](std::string_view key) { keys.emplace_back(key); });
  }

  std::string spelling;
  std::vector<SoughtKey> keys;
};

/// Appends the rows that have the key, ascending. `page` is its own, of a block of `rows`. Throws
/// damaged.
void find_key(ByteView page, std::size_t rows, const SoughtKey& key,
              std::vector<std::uint16_t>& out);

class WordIndexWriter {
 public:
  explicit WordIndexWriter(const Language& language)
      : fingerprint_(language.fingerprint), analyser_(language) {}

  /// Rows come in order. The text must outlive this object.
  void add(std::uint16_t row, std::string_view text);
  /// One at least.
  [[nodiscard]] std::vector<Bytes> pages(std::size_t rows) const;
  [[nodiscard]] WordFilter filter() const;

 private:
  struct Entry {
    SoughtKey key;
    std::pmr::vector<std::uint16_t> rows;
  };

  RowRange keys_of(std::string_view stretch);

  std::uint32_t fingerprint_;
  Analyser analyser_;
  std::pmr::monotonic_buffer_resource memory_;
  std::deque<Entry> entries_;
  std::pmr::unordered_map<std::string_view, Entry*> by_key_{&memory_};
  // Most words repeat, and are stemmed once. Each stretch has a range of `stretch_keys_`.
  std::pmr::unordered_map<std::string_view, RowRange> by_stretch_{&memory_};
  std::vector<Entry*> stretch_keys_;
};

}  // namespace stemdb::storage
