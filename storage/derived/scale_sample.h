// The scale of a number or vector for which nobody stated one. docs/score.md defines it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "storage/columns/rows.h"
#include "storage/records/shelf.h"

namespace stemdb::storage {

/// The values of one column whose hashes, taken with their times, are the lowest. So it is the same
/// for the same events, in whatever order and batches they came.
class ScaleSample {
 public:
  explicit ScaleSample(std::size_t parts);
  ScaleSample(std::size_t parts, const Record& record);

  /// Returns whether the sample has changed.
  bool offer(std::int64_t time, std::span<const double> value);

  /// Takes in another sample of such values. The result has no times, so it is not for put().
  void merge(std::span<const std::uint64_t> hashes, std::span<const double> values);

  [[nodiscard]] bool empty() const { return hashes_.empty(); }
  [[nodiscard]] const std::vector<std::uint64_t>& hashes() const { return hashes_; }
  [[nodiscard]] const std::vector<double>& values() const { return values_; }
  /// 0 if the values do not vary. It must not be empty.
  [[nodiscard]] double scale() const;
  /// With its scale. It must not be empty.
  void put(ShelfWriter& samples, std::size_t column) const;

 private:
  bool insert(std::uint64_t hash, std::int64_t time, std::span<const double> value);
  [[nodiscard]] std::vector<double> sorted_part(std::size_t part,
                                                const std::vector<bool>& left_out) const;
  [[nodiscard]] std::vector<bool> strays() const;

  std::size_t parts_;
  std::size_t capacity_;
  std::vector<std::uint64_t> hashes_;  // Ascending.
  std::vector<double> values_;
  std::vector<std::int64_t> times_;
  bool has_times_ = true;  // A sample of format 1 has only the hashes, and must keep storing them.
};

/// Whether the column's sample could change if the rows came or went.
bool concerns_sample(const Shelf& samples, std::size_t column, const Rows& rows);

/// From the shelf of samples. Empty if the column's scale is stated, or its values do not vary.
std::optional<double> sampled_scale(const Shelf& samples, std::size_t column);

}  // namespace stemdb::storage
