// The groups of a count, and what each has gathered.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "query/source/span.h"
#include "stemdb/count.h"

namespace stemdb::query {

/// Numbers keys of one length in the order of their first use.
class GroupKeys {
 public:
  explicit GroupKeys(std::size_t length) : length_(length) {}

  [[nodiscard]] std::size_t size() const { return keys_.size() / length_; }
  [[nodiscard]] std::span<const std::int64_t> key(std::size_t group) const {
    return {keys_.data() + group * length_, length_};
  }
  /// Throws invalid_argument past limits::groups.
  std::size_t number(std::span<const std::int64_t> key) {
    const std::uint32_t group = slot_for(key);
    return group != vacant ? group : add(key);
  }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;

  std::uint32_t& slot_for(std::span<const std::int64_t> sought) {
    std::uint64_t hash = 0;
    for (const std::uint64_t word : sought) hash = (hash ^ hash >> 32 ^ word) * 0x9E3779B97F4A7C15;
    for (std::size_t at = hash >> 40;; ++at) {
      std::uint32_t& group = slots_[at & (slots_.size() - 1)];
      if (group == vacant) return group;
      std::int64_t difference = 0;
      for (std::size_t i = 0; i < length_; ++i) difference |= key(group)[i] ^ sought[i];
      if (difference == 0) return group;
    }
  }
  std::size_t add(std::span<const std::int64_t> added);

  std::size_t length_;
  std::vector<std::int64_t> keys_;
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(256, vacant);  // Open addressing.
};

/// The union of spans that come in any order. It holds one for each unbroken stretch.
class Coverage {
 public:
  void add(Span span);
  /// Empty if there is no span.
  std::optional<Duration> length();

 private:
  void join();

  std::vector<Span> spans_;
};

class NumberSum {
 public:
  /// `period` is 0 unless they are angles.
  void add(double value, double period);
  [[nodiscard]] std::optional<Summary> summary(double period) const;

 private:
  std::uint64_t count_ = 0;
  Range range_{HUGE_VAL, -HUGE_VAL};
  long double sum_ = 0;  // It cannot overflow. For angles, of their cosines.
  double sines_ = 0;
};

}  // namespace stemdb::query
