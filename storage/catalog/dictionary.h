// One channel's labels and their codes.
//
// Codes count up from 0 and are never reused. Two shelves hold the text, by code (label_texts.h).
// Another holds buckets (label_bucket.h), by the low bits of the hash, and doubles as labels
// arrive.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "storage/catalog/label_texts.h"

namespace stemdb::storage {

class Dictionary {
 public:
  Dictionary(Shelf pages, Shelf volumes, Shelf buckets)
      : pages_(std::move(pages)), volumes_(std::move(volumes)), buckets_(std::move(buckets)) {}

  /// Labels that have not been erased.
  [[nodiscard]] std::uint64_t size() const { return buckets_.counter(); }
  /// Above every code.
  [[nodiscard]] std::uint64_t code_limit() const { return pages_.counter(); }

  [[nodiscard]] std::optional<LabelCode> find(std::string_view label) const;
  [[nodiscard]] LabelReader texts() const { return {pages_, volumes_}; }

 private:
  Shelf pages_;
  Shelf volumes_;
  Shelf buckets_;
};

class DictionaryWriter {
 public:
  DictionaryWriter(ShelfWriter& pages, ShelfWriter& volumes, ShelfWriter& buckets)
      : pages_(pages), volumes_(volumes), buckets_(buckets) {}

  /// The label's code, new if need be.
  LabelCode intern(std::string_view label);
  /// Uses up the next code, as if its label had been erased.
  void skip();
  /// The codes ascend, and nothing may refer to them any more.
  void erase(const std::vector<LabelCode>& codes);

  /// Hands all changes to the shelves, and empties the cache.
  void flush();
  /// Heap in use, roughly.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  void flush_buckets();

  ShelfWriter& pages_;
  ShelfWriter& volumes_;
  ShelfWriter& buckets_;
  std::unordered_map<std::string, LabelCode, Hash, std::equal_to<>> cache_;
  std::vector<std::optional<std::string_view>> added_;  // Keys of cache_, in order of code.
  std::size_t bytes_ = 0;
};

}  // namespace stemdb::storage
