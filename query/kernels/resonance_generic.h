// The bodies of the kernels that search a field's nodes, compiled once for each instruction set.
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

template <class Cpu>
std::uint32_t near_points(const std::uint8_t* points, const std::uint8_t* input, std::size_t axes,
                          std::uint16_t limit) {
  using Bytes = xsimd::batch<std::uint8_t, typename Cpu::Arch>;
  using Words = xsimd::batch<std::uint16_t, typename Cpu::Arch>;
  constexpr std::size_t registers = resonance_width / Words::size;
  constexpr std::size_t two_axes = 2 * resonance_width;  // They fill the widest register.
  constexpr std::size_t axes_between_tests = 32;
  const Bytes zero(std::uint8_t{0});

  Words sums[registers];
  for (Words& sum : sums) sum = Words(std::uint16_t{0});
  for (std::size_t axis = 0;;) {
    const std::size_t stop =
        axes - axis < 2 * axes_between_tests ? axes : axis + axes_between_tests;
    for (; axis < stop; axis += point_sketch_unit) {
      // Sums that saturate are still lower bounds, and spare most of the widening.
      alignas(two_axes) std::uint8_t partial[two_axes];
#pragma GCC unroll 8
      for (std::size_t byte = 0; byte < two_axes; byte += Bytes::size) {
        Bytes sum = zero;
#pragma GCC unroll 8
        for (std::size_t pair = 0; pair < point_sketch_unit / 2; ++pair) {
          const std::size_t at = axis * resonance_width + pair * two_axes + byte;
          const Bytes up = Bytes::load_unaligned(input + at) - Bytes::load_unaligned(points + at);
          sum = xsimd::sadd(sum, Bytes(Cpu::magnitude(up)));
        }
        sum.store_aligned(partial + byte);
      }
#pragma GCC unroll 8
      for (std::size_t r = 0; r < registers; ++r) {
        const std::uint8_t* own = partial + r * Words::size;
        sums[r] =
            xsimd::sadd(sums[r], Words(Cpu::widen(own)) + Words(Cpu::widen(own + resonance_width)));
      }
    }
    std::uint32_t within = 0;
#pragma GCC unroll 8
    for (std::size_t r = 0; r < registers; ++r) {
      within |= Cpu::bits_of(xsimd::ssub(sums[r], Words(limit)) == Words(std::uint16_t{0}))
                << (r * Words::size);
    }
    if (within == 0 || axis == axes) return within;
  }
}

// It takes all boxes through one stretch of parts before the next, so that their reads overlap.
template <class Cpu>
std::uint32_t near_boxes(const SketchedBoxes& boxes, const std::uint8_t* input,
                         std::uint32_t picked, std::int32_t* room) {
  using Bytes = xsimd::batch<std::uint8_t, typename Cpu::Arch>;
  using Ints = xsimd::batch<std::int32_t, typename Cpu::Arch>;
  constexpr std::size_t stretch = 3 * box_sketch_unit;
  const Bytes zero(std::uint8_t{0});
  const Bytes one(std::uint8_t{1});
  const auto [corners, widths, length] = boxes;

  for (std::size_t first = 0; first < length && picked != 0; first += stretch) {
    const std::size_t stop = length - first < stretch ? length : first + stretch;
    for (std::uint32_t rest = picked; rest != 0; rest &= rest - 1) {
      const std::size_t box = __builtin_ctz(rest);
      Ints sum(0);
      for (std::size_t part = first; part < stop; part += Bytes::size) {
        const std::size_t at = box * length + part;
        const Bytes up = Bytes::load_unaligned(input + part) - Bytes::load_unaligned(corners + at);
        const Bytes above =
            widths == nullptr ? up : xsimd::ssub(up, Bytes::load_unaligned(widths + at));
        sum += Cpu::add_bytes(xsimd::ssub(xsimd::min(above, zero - up), one));
      }
      room[box] -= Cpu::sum(sum);
      picked &= ~(static_cast<std::uint32_t>(room[box] < 0) << box);
    }
  }
  return picked;
}

}  // namespace
}  // namespace stemdb::query
