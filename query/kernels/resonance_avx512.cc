// The resonance kernel for AVX-512.
#include "query/kernels/resonance_generic.h"

namespace stemdb::query {

std::uint32_t resonate_avx512(const float* weights, const float* input, const LaneGroup* groups,
                              std::size_t group_count) {
  return resonate<xsimd::avx512bw>(weights, input, groups, group_count,
                                   [](auto flags) { return flags.data; });
}

}  // namespace stemdb::query
