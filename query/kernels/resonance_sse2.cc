// The resonance kernel for SSE2.
#include "query/kernels/resonance_generic.h"

namespace stemdb::query {

std::uint32_t resonate_sse2(const float* weights, const float* input, const LaneGroup* groups,
                            std::size_t group_count) {
  return resonate<xsimd::sse2>(weights, input, groups, group_count,
                               [](auto flags) { return _mm_movemask_ps(flags); });
}

}  // namespace stemdb::query
