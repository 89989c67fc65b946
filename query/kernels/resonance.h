// The vigilance test of fusion ART on a page of complement-coded weights at once.
#pragma once

#include <cstddef>
#include <cstdint>

namespace stemdb::query {

inline constexpr std::size_t resonance_width = 32;

/// The lanes of one channel, and how much |x| - |x ^ w| may come to over them.
struct LaneGroup {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  float budget = 0;
};

/// Bit j of the result is set if entry j keeps within the budget of every group. Its weight in
/// lane i is `weights[i * resonance_width + j]`.
using ResonanceKernel = std::uint32_t (*)(const float* weights, const float* input,
                                          const LaneGroup* groups, std::size_t group_count);

struct Kernels;

/// For the same instruction set.
ResonanceKernel resonance_kernel(const Kernels& kernels);

std::uint32_t resonate_avx512(const float* weights, const float* input, const LaneGroup* groups,
                              std::size_t group_count);
std::uint32_t resonate_avx2(const float* weights, const float* input, const LaneGroup* groups,
                            std::size_t group_count);
std::uint32_t resonate_sse2(const float* weights, const float* input, const LaneGroup* groups,
                            std::size_t group_count);
std::uint32_t resonate_neon(const float* weights, const float* input, const LaneGroup* groups,
                            std::size_t group_count);

}  // namespace stemdb::query
