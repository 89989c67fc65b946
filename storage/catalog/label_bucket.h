// A bucket of the table that leads from a label's hash to its code.
#pragma once

#include "storage/catalog/label_texts.h"

namespace stemdb::storage {

/// A label as a bucket has it. The hash is 28 bits of the label's checksum.
struct Hashed {
  static Hashed of(std::string_view label, LabelCode code);

  auto operator<=>(const Hashed&) const = default;

  std::uint32_t hash = 0;
  LabelCode code = 0;
};

/// Its entries ascend. Among many labels it keeps only the upper bits of each code, to save
/// room, so an entry stands for a group of codes whose texts must be compared.
class Bucket {
 public:
  Bucket(const Shelf& buckets, std::uint64_t index);

  /// An entry's code is the first of this many.
  [[nodiscard]] std::uint32_t group() const { return 1U << code_shift_; }
  /// The first codes of the groups that may hold a label with this hash.
  [[nodiscard]] std::vector<LabelCode> groups_for(std::uint32_t hash) const;
  void append_to(std::vector<Hashed>& entries) const;

 private:
  [[nodiscard]] Hashed entry(std::size_t index) const;

  std::uint64_t index_;
  std::size_t size_ = 0;
  LabelCode least_code_ = 0;
  unsigned hash_bits_ = 0;
  unsigned code_bits_ = 0;
  unsigned code_shift_ = 0;
  BitArray packed_;
  std::span<const std::uint64_t> whole_;  // In format 1.
};

/// Makes it bucket `index` of `count`.
void put_bucket(ShelfWriter& buckets, std::uint64_t index, std::uint64_t count,
                std::vector<Hashed> entries);

}  // namespace stemdb::storage
