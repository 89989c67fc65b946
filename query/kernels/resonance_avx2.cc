// The resonance kernel for AVX2.
#include "query/kernels/resonance_generic.h"

namespace stemdb::query {

std::uint32_t resonate_avx2(const float* weights, const float* input, const LaneGroup* groups,
                            std::size_t group_count) {
  return resonate<xsimd::avx2>(weights, input, groups, group_count,
                               [](auto flags) { return _mm256_movemask_ps(flags); });
}

}  // namespace stemdb::query
