// The resonance kernel for NEON.
#include "query/kernels/resonance_generic.h"

namespace stemdb::query {

std::uint32_t resonate_neon(const float* weights, const float* input, const LaneGroup* groups,
                            std::size_t group_count) {
  return resonate<xsimd::neon64>(weights, input, groups, group_count, [](auto flags) {
    const uint32x4_t bits = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(flags, bits));
  });
}

}  // namespace stemdb::query
