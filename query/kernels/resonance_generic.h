// The body of the resonance kernel, compiled once for each instruction set.
#pragma once

#include <xsimd/xsimd.hpp>

#include "query/kernels/kernels.h"

namespace stemdb::query {
namespace {

template <class Cpu>
std::uint32_t resonate(const float* weights, const float* input, const LaneGroup* groups,
                       std::size_t group_count) {
  using Floats = xsimd::batch<float, typename Cpu::Arch>;
  constexpr std::size_t registers = resonance_width / Floats::size;
  constexpr std::uint32_t lanes_between_tests = 16;
  const Floats zero(0.0F);

  std::uint32_t alive = ~std::uint32_t{0};
  for (const LaneGroup* group = groups; group != groups + group_count; ++group) {
    Floats loss[registers];
    for (Floats& sum : loss) sum = zero;
    const std::uint32_t end = group->first + group->count;
    for (std::uint32_t lane = group->first; lane < end;) {
      const std::uint32_t stop =
          end - lane > lanes_between_tests ? lane + lanes_between_tests : end;
      for (; lane < stop; ++lane) {
        const Floats x(input[lane]);
        const float* row = weights + lane * resonance_width;
#pragma GCC unroll 8
        for (std::size_t r = 0; r < registers; ++r) {
          loss[r] += xsimd::max(x - Floats::load_unaligned(row + r * Floats::size), zero);
        }
      }
      std::uint32_t within = 0;
#pragma GCC unroll 8
      for (std::size_t r = 0; r < registers; ++r) {
        within |= Cpu::float_bits_of(loss[r] <= Floats(group->budget)) << (r * Floats::size);
      }
      alive &= within;
      if (alive == 0) return 0;
    }
  }
  return alive;
}

}  // namespace
}  // namespace stemdb::query
