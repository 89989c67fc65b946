// Weighs decoded pages.
#include "engine/fields/index/page_cache.h"

namespace stemdb::engine::fields {
namespace {

template <class... Vectors>
std::size_t allocated(const Vectors&... vectors) {
  constexpr std::size_t overhead = 16;
  return ((vectors.capacity() == 0 ? 0 : overhead + vectors.capacity() * sizeof(vectors[0])) + ...);
}

}  // namespace

std::size_t heap_bytes(const NodePage& page) {
  std::size_t bytes = allocated(page.nodes);
  for (const storage::NodeRecord& node : page.nodes) bytes += allocated(node.bounds, node.labels);
  return bytes;
}

std::size_t heap_bytes(const NodeIndexPage& page) {
  std::size_t bytes = allocated(page.entries, page.weights, page.sketches);
  for (const storage::LeafSketches& own : page.sketches) {
    bytes += allocated(own.sums, own.sizes, own.corners, own.widths);
  }
  return bytes;
}

}  // namespace stemdb::engine::fields
