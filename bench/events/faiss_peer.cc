#include "bench/events/faiss_peer.h"

#include <faiss/IndexFlat.h>
#include <faiss/utils/distances.h>
#include <omp.h>

#include <array>
#include <memory>

namespace stemdb::bench {

FlatSearch faiss_index(std::vector<float> vectors, std::size_t dimensions, Metric metric) {
  omp_set_num_threads(1);
  const bool cosine = metric == Metric::cosine;
  const std::size_t count = vectors.size() / dimensions;
  if (cosine) faiss::fvec_renorm_L2(dimensions, count, vectors.data());
  const auto index = std::make_shared<faiss::IndexFlat>(
      dimensions, cosine ? faiss::METRIC_INNER_PRODUCT : faiss::METRIC_L1);
  index->add(static_cast<std::int64_t>(count), vectors.data());
  return [=](std::span<const float> given) {
    std::vector<float> cue(given.begin(), given.end());
    if (cosine) faiss::fvec_renorm_L2(dimensions, 1, cue.data());
    std::array<float, 10> distances{};
    std::array<std::int64_t, 10> rows{};
    index->search(1, cue.data(), rows.size(), distances.data(), rows.data());
    std::vector<double> scores(distances.begin(), distances.end());
    for (double& score : scores)
      score = cosine ? score : 1 - score / static_cast<double>(dimensions);
    return scores;
  };
}

}  // namespace stemdb::bench
