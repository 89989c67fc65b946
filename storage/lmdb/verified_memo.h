// Remembers which parts of which mapped records this process has verified, so that a warm scan
// does not hash the same immutable bytes again.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>

namespace stemdb::storage {

/// Lock-free and of fixed size. It may forget, which only costs another verification.
class VerifiedMemo {
 public:
  static constexpr std::size_t for_process = std::size_t{1} << 17;
  static constexpr std::size_t for_one_task = 256;

  /// The number of slots is a power of two.
  explicit VerifiedMemo(std::size_t slots = for_process)
      : last_slot_(slots - 1),
        slots_(static_cast<std::uint64_t*>(std::calloc(slots, 8)), &std::free) {
    if (!slots_) throw std::bad_alloc();
  }

  /// `tag` stands for the record's content and address.
  [[nodiscard]] bool has(std::uint64_t key, std::uint32_t tag, std::size_t part) const {
    const std::uint64_t word = slot(key, part).load(std::memory_order_relaxed);
    return word >> 32 == tag && (word >> part % 32 & 1) != 0;
  }

  void add(std::uint64_t key, std::uint32_t tag, std::size_t part) {
    std::uint64_t word = slot(key, part).load(std::memory_order_relaxed);
    if (word >> 32 != tag) word = std::uint64_t{tag} << 32;
    slot(key, part).store(word | std::uint64_t{1} << part % 32, std::memory_order_relaxed);
  }

 private:
  // A slot holds a tag and 32 flags. The stride is odd, so one record's slots never coincide.
  [[nodiscard]] std::atomic_ref<std::uint64_t> slot(std::uint64_t key, std::size_t part) const {
    return std::atomic_ref{slots_.get()[(key + part / 32 * 40503) & last_slot_]};
  }

  std::size_t last_slot_;
  std::unique_ptr<std::uint64_t, decltype(&std::free)> slots_;  // calloc touches no page.
};

}  // namespace stemdb::storage
