// Remembers which parts of which records this process has verified, so that a warm scan does not
// hash the same immutable bytes again.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

namespace stemdb::storage {

/// Lock-free and of fixed size. It may forget, which only costs another verification.
class VerifiedMemo {
 public:
  /// It starts empty, but takes no memory of its own: all such memos compete for the same slots.
  VerifiedMemo();
  /// With a few slots of its own, for a task that should not displace what others know.
  static VerifiedMemo for_one_task();

  /// `tag` stands for the record's content and address.
  [[nodiscard]] bool has(std::uint64_t key, std::uint32_t tag, std::size_t part) const {
    const std::uint64_t word = slot(key, part).load(std::memory_order_relaxed);
    return word >> 32 == (tag ^ salt_) && (word >> part % 32 & 1) != 0;
  }

  void add(std::uint64_t key, std::uint32_t tag, std::size_t part) {
    std::uint64_t word = slot(key, part).load(std::memory_order_relaxed);
    if (word >> 32 != (tag ^ salt_)) word = std::uint64_t{tag ^ salt_} << 32;
    slot(key, part).store(word | std::uint64_t{1} << part % 32, std::memory_order_relaxed);
  }

 private:
  VerifiedMemo(std::shared_ptr<std::uint64_t> slots, std::size_t count, std::uint32_t salt)
      : slots_(std::move(slots)), last_slot_(count - 1), salt_(salt) {}

  // A slot holds a tag and 32 flags. The stride is odd, so one record's slots never coincide.
  [[nodiscard]] std::atomic_ref<std::uint64_t> slot(std::uint64_t key, std::size_t part) const {
    return std::atomic_ref{slots_.get()[(key + salt_ + part / 32 * 40503) & last_slot_]};
  }

  std::shared_ptr<std::uint64_t> slots_;
  std::size_t last_slot_;
  std::uint32_t salt_;  // Keeps it from trusting what another memo has put in the slots.
};

}  // namespace stemdb::storage
