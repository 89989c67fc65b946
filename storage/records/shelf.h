// A sparse array of records: a radix tree whose directories hold their children's checksums.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "storage/records/record.h"

namespace stemdb::storage {

class RecordWriter;

struct ShelfRoot {
  Ref ref{};  ///< At height 0, the record at index 0.
  std::uint32_t height = 0;
  std::uint64_t counter = 0;  ///< For the shelf's owner, to count its ids.
};

/// Indexes are below 2^60. A lookup costs one fetch for every 6 bits of the highest index.
class Shelf {
 public:
  using Visitor = std::function<void(std::uint64_t index, Ref ref)>;

  Shelf(const RecordSource& records, ShelfRoot root);

  [[nodiscard]] std::uint64_t counter() const { return root_.counter; }
  /// Empty if there is no record. Equal references mean equal content.
  [[nodiscard]] Ref ref(std::uint64_t index) const;
  [[nodiscard]] std::optional<Record> find(std::uint64_t index) const;
  /// The first index from `index` on that has a record.
  [[nodiscard]] std::optional<std::uint64_t> next(std::uint64_t index) const;
  /// In order of index.
  void for_each(const Visitor& visit) const;

  [[nodiscard]] const RecordSource& records() const { return *records_; }

 protected:
  using Changes = std::map<std::uint64_t, Ref>;

  const RecordSource* records_;
  ShelfRoot root_;
  Changes changes_;  // Not yet in the directories. Empty references are erasures.
};

/// Reads see its own changes.
class ShelfWriter : public Shelf {
 public:
  ShelfWriter(RecordWriter& writer, ShelfRoot root);

  void set_counter(std::uint64_t counter) { root_.counter = counter; }
  /// Replaces and drops any record that was there.
  void put(std::uint64_t index, ByteView head, ByteView payload = {});
  void erase(std::uint64_t index);
  /// As RecordWriter::checkpoint().
  void checkpoint();

  /// Writes the directories that changed. The writer remains usable.
  ShelfRoot flush();

 private:
  Ref rewrite(Ref ref, std::uint32_t height, Changes::const_iterator begin,
              Changes::const_iterator end);
  Ref put_directory(std::vector<Ref> children);

  RecordWriter* writer_;
};

}  // namespace stemdb::storage
