// One channel's labels and their codes. This is the only place where a label's text is stored.
//
// Codes count up from 0 and are never reused. One shelf holds the text in pages, by code; another
// holds buckets of (hash, code), by the low bits of the hash, and doubles as labels arrive.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "storage/records/shelf.h"

namespace stemdb::storage {

using LabelCode = std::uint32_t;

class Dictionary {
 public:
  Dictionary(Shelf pages, Shelf buckets) : pages_(std::move(pages)), buckets_(std::move(buckets)) {}

  /// Labels that have not been erased.
  [[nodiscard]] std::uint64_t size() const { return buckets_.counter(); }
  /// Above every code.
  [[nodiscard]] std::uint64_t code_limit() const { return pages_.counter(); }

  [[nodiscard]] std::optional<LabelCode> find(std::string_view label) const;
  /// Empty if the code is erased or unused. Valid as long as the shelf's records are.
  [[nodiscard]] std::optional<std::string_view> find_text(LabelCode code) const;
  /// Throws damaged where find_text is empty.
  [[nodiscard]] std::string_view text(LabelCode code) const;

 private:
  Shelf pages_;
  Shelf buckets_;
};

class DictionaryWriter {
 public:
  DictionaryWriter(ShelfWriter& pages, ShelfWriter& buckets) : pages_(pages), buckets_(buckets) {}

  /// The label's code, new if need be.
  LabelCode intern(std::string_view label);
  /// Uses up the next code, as if its label had been erased.
  void skip();
  /// Nothing may refer to these codes any more.
  void erase(const std::vector<LabelCode>& codes);

  /// Hands all changes to the shelves, and empties the cache.
  void flush();
  /// Heap in use, roughly.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  void flush_pages();
  void flush_buckets();

  ShelfWriter& pages_;
  ShelfWriter& buckets_;
  std::unordered_map<std::string, LabelCode, Hash, std::equal_to<>> cache_;
  std::vector<std::optional<std::string_view>> added_;  // Keys of cache_, in order of code.
  std::size_t bytes_ = 0;
};

}  // namespace stemdb::storage
