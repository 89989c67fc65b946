// Bytes that start on a cache line, since a SIMD load across two lines takes twice as long.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

namespace stemdb::storage {

template <class T>
struct LineAllocator {
  using value_type = T;
  static constexpr std::align_val_t line{64};

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), line));
  }
  void deallocate(T* values, std::size_t /*count*/) { ::operator delete(values, line); }
  bool operator==(const LineAllocator&) const = default;
};

using SketchCodes = std::vector<std::uint8_t, LineAllocator<std::uint8_t>>;

}  // namespace stemdb::storage
