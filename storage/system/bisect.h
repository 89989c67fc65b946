// Binary search of values that are computed or unpacked, and so have no iterators.
#pragma once

#include <cstddef>

namespace stemdb::storage {

/// The last index below `count` that `holds`, or else 0. Those that hold come first. It has no
/// branch on the answers, since they cannot be predicted.
template <class Holds>
std::size_t last_where(std::size_t count, Holds holds) {
  std::size_t at = 0;
  for (; count > 1; count -= count / 2) at += holds(at + count / 2) ? count / 2 : 0;
  return at;
}

}  // namespace stemdb::storage
