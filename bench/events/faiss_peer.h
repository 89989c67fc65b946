// FAISS's exact search, on one thread.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "stemdb/schema.h"

namespace stemdb::bench {

/// The best ten scores for a cue, as stemdb defines them at a scale of 1.
using FlatSearch = std::function<std::vector<double>(std::span<const float> cue)>;

/// An IndexFlat with L1, or with the inner product of unit vectors. Empty if the benchmark was
/// built without FAISS.
#ifdef STEMDB_WITH_FAISS
FlatSearch faiss_index(std::vector<float> vectors, std::size_t dimensions, Metric metric);
#else
inline FlatSearch faiss_index(const std::vector<float>& /*vectors*/, std::size_t /*dimensions*/,
                              Metric /*metric*/) {
  return {};
}
#endif

}  // namespace stemdb::bench
