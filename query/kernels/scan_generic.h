// The bodies of the scan kernels, compiled once for each instruction set.
//
// `Cpu` names the xsimd architecture and supplies the few operations that xsimd lacks or does
// slowly. Nothing here may use the standard library: its inline functions would be shared with
// code for other CPUs.
#pragma once

#include <xsimd/xsimd.hpp>

#include "query/kernels/kernels.h"
#include "query/kernels/prefetch.h"
#include "query/kernels/resonance_generic.h"

#define STEMDB_UNROLL _Pragma("GCC unroll 8")

namespace stemdb::query {
namespace {

template <class Cpu>
struct Scan {
  using Words = xsimd::batch<std::uint16_t, typename Cpu::Arch>;
  using Bytes = xsimd::batch<std::uint8_t, typename Cpu::Arch>;
  using Ints = xsimd::batch<std::int32_t, typename Cpu::Arch>;
  using Floats = xsimd::batch<float, typename Cpu::Arch>;
  static constexpr std::size_t lanes = Words::size;
  static constexpr std::size_t registers = chunk_rows / lanes;
  using Chunk = Words[registers];

  static Words all(std::uint16_t value) { return Words(value); }
  // Unsigned comparisons are slow before AVX-512.
  static auto at_most(Words a, Words b) { return xsimd::ssub(a, b) == all(0); }

  [[gnu::always_inline]] static void prefetch(const void* line, std::uintptr_t lead) {
    prefetch_bytes(reinterpret_cast<std::uintptr_t>(line) + lead, 1);
  }

  [[gnu::always_inline]] static void load(Codes codes, std::size_t first, std::uintptr_t lead,
                                          Chunk& out) {
    if (codes.wide) {
      const auto* words = reinterpret_cast<const std::uint16_t*>(codes.data) + first;
      prefetch(words, lead);
      prefetch(words + 32, lead);
      STEMDB_UNROLL for (std::size_t r = 0; r < registers; ++r) {
        out[r] = Words::load_unaligned(words + r * lanes);
      }
    } else {
      prefetch(codes.data + first, lead);
      STEMDB_UNROLL for (std::size_t r = 0; r < registers; ++r) {
        out[r] = Cpu::widen(codes.data + first + r * lanes);
      }
    }
  }

  /// `measure(first_row, shortfalls)` adds to the shortfalls of one chunk.
  template <class Measure>
  [[gnu::always_inline]] static ChunkMask run(const Pass pass, Measure measure) {
    const Words share = all(pass.share);
    // A greater shortfall rules a row out, whatever its loss so far.
    const std::uint32_t affordable = pass.share <= pass.limit
                                         ? full_shortfall
                                         : (std::uint32_t{pass.limit} << 16 | 0xFFFF) / pass.share;
    const Words bearable = all(affordable < pass.tolerated ? affordable : pass.tolerated);
    ChunkMask alive = 0;
    for (ChunkMask rest = pass.chunks; rest != 0; rest &= rest - 1) {
      const std::size_t chunk = __builtin_ctzll(rest);
      Chunk shortfalls;
      STEMDB_UNROLL for (std::size_t r = 0; r < registers; ++r) {
        shortfalls[r] = all(pass.base);
        if (pass.present != nullptr)
          shortfalls[r] |= Cpu::spread(~pass.present[chunk] >> r * lanes);
      }
      measure(chunk * chunk_rows, shortfalls);

      Words least = shortfalls[0];
      STEMDB_UNROLL for (std::size_t r = 1; r < registers; ++r) least =
          xsimd::min(least, shortfalls[r]);
      if (__builtin_expect(Cpu::bits_of(at_most(least, bearable)) == 0, 1)) continue;

      std::uint64_t staying = 0;
      STEMDB_UNROLL for (std::size_t r = 0; r < registers; ++r) {
        std::uint16_t* losses = pass.losses + chunk * chunk_rows + r * lanes;
        const Words charged = xsimd::select(at_most(all(pass.no_match), shortfalls[r]), share,
                                            Words(Cpu::multiply_high(shortfalls[r], share)));
        Words loss = xsimd::sadd(Words::load_unaligned(losses), charged);
        if (pass.tolerated != full_shortfall) {
          loss = xsimd::select(at_most(shortfalls[r], all(pass.tolerated)), loss, all(rejected));
        }
        loss |= Cpu::spread(~pass.rows[chunk] >> r * lanes);
        loss.store_unaligned(losses);
        staying |= Cpu::bits_of(at_most(loss, all(pass.limit))) << r * lanes;
      }
      pass.rows[chunk] = staying;
      alive |= ChunkMask{staying != 0} << chunk;
    }
    return alive;
  }

  [[gnu::always_inline]] static void apply(const LabelTest& test, std::size_t first,
                                           std::uintptr_t lead, Chunk& shortfalls) {
    Chunk own;
    STEMDB_UNROLL for (Words& lane : own) lane = all(test.if_not);
    for (std::size_t plane = 0; plane < test.plane_count; ++plane) {
      Chunk codes;
      load(test.planes[plane], first, lead, codes);
      for (std::size_t i = 0; i < test.label_count; ++i) {
        STEMDB_UNROLL for (std::size_t r = 0; r < registers; ++r) {
          own[r] = xsimd::select(codes[r] == all(test.labels[i]), all(test.if_held), own[r]);
        }
      }
    }
    STEMDB_UNROLL for (std::size_t r = 0; r < registers; ++r) {
      shortfalls[r] = xsimd::sadd(shortfalls[r], own[r]);
    }
  }

  [[gnu::always_inline]] static void apply(const AxisTest& test, std::size_t first,
                                           std::uintptr_t lead, Chunk& shortfalls) {
    Chunk codes;
    load(test.codes, first, lead, codes);
    STEMDB_UNROLL for (std::size_t r = 0; r < registers; ++r) {
      const Words at = codes[r] * all(test.spread);
      const Words distance = xsimd::ssub(all(test.low), at) | xsimd::ssub(at, all(test.high));
      Words own = Cpu::multiply_high(distance, all(test.fraction));
      if (test.whole != 0) {
        own = xsimd::select(at_most(distance, all(test.max_distance)),
                            xsimd::sadd(own, distance * all(test.whole)), all(full_shortfall));
      }
      shortfalls[r] = xsimd::sadd(shortfalls[r], own);
    }
  }

  static Words count_bits(Words bits) {
    bits = bits - ((bits >> 1) & all(0x5555));
    bits = (bits & all(0x3333)) + ((bits >> 2) & all(0x3333));
    bits = (bits + (bits >> 4)) & all(0x0F0F);
    return (bits + (bits >> 8)) & all(0x1F);
  }

  [[gnu::always_inline]] static void apply(const WordTest& test, std::size_t first,
                                           std::uintptr_t lead, Chunk& shortfalls) {
    Chunk codes;
    load(test.codes, first, lead, codes);
    STEMDB_UNROLL for (std::size_t r = 0; r < registers; ++r) {
      const Words wrong = count_bits((codes[r] ^ all(test.wanted)) & all(test.known));
      shortfalls[r] = xsimd::sadd(shortfalls[r], wrong * all(test.per_bit));
    }
  }

  template <class Test>
  static ChunkMask apply_all(const Pass& pass, const Test* tests, std::size_t count) {
    return run(pass, [=, lead = pass.lead](std::size_t first, Chunk& shortfalls) {
      for (std::size_t i = 0; i < count; ++i) apply(tests[i], first, lead, shortfalls);
    });
  }

  // The commonest tests, one label and a point in the plane, are copied so that they stay in
  // registers.
  static ChunkMask labels(const Pass& pass, const LabelTest* tests, std::size_t count) {
    if (count != 1 || tests->plane_count != 1 || tests->label_count != 1)
      return apply_all(pass, tests, count);
    return run(pass, [test = *tests, plane = *tests->planes, label = *tests->labels,
                      lead = pass.lead](std::size_t first, Chunk& shortfalls) {
      apply(LabelTest{&plane, 1, &label, 1, test.if_held, test.if_not}, first, lead, shortfalls);
    });
  }

  static ChunkMask axes(const Pass& pass, const AxisTest* tests, std::size_t count) {
    if (count != 2) return apply_all(pass, tests, count);
    return run(
        pass, [x = tests[0], y = tests[1], lead = pass.lead](std::size_t first, Chunk& shortfalls) {
          apply(x, first, lead, shortfalls);
          apply(y, first, lead, shortfalls);
        });
  }

  // From 0 to a quarter turn, it is below the sine, by less than 2e-4 of that.
  static Floats least_sine(Floats x) {
    const Floats square = x * x;
    return x *
           (Floats(1.0F) + square * (Floats(-1 / 6.0F) +
                                     square * (Floats(1 / 120.0F) - square * Floats(1 / 5040.0F))));
  }

  // The haversine formula, rounded down at each step.
  static Floats least_chord(const SphereTest& test, Floats north, Floats east) {
    constexpr float quarter = 1.5707963F;
    const Floats zero(0.0F);
    east = xsimd::abs(east);
    east = xsimd::min(east, xsimd::abs(Floats(4 * quarter) - east));
    const Floats across = least_sine(xsimd::min(east * Floats(0.5F), Floats(quarter)));
    const Floats along = least_sine(xsimd::min(xsimd::abs(north) * Floats(0.5F), Floats(quarter)));
    const Floats from_pole = Floats(quarter - 1e-6F) - xsimd::abs(north + Floats(test.latitude));
    const Floats rings = least_sine(xsimd::max(from_pole, zero)) * Floats(test.ring);
    return xsimd::sqrt(along * along + rings * across * across) * Floats(2 - 1e-5F);
  }

  static ChunkMask sphere(const Pass& pass, const SphereTest& test) {
    return run(pass, [&](std::size_t first, Chunk& shortfalls) {
      float away[3][chunk_rows];
      for (std::size_t axis = 0; axis < test.axes; ++axis) {
        Chunk loaded;
        load(test.codes[axis], first, pass.lead, loaded);
        std::uint16_t codes[chunk_rows];
        STEMDB_UNROLL for (std::size_t r = 0; r < registers; ++r) loaded[r].store_unaligned(
            codes + r * lanes);
        for (std::size_t i = 0; i < chunk_rows; ++i)
          away[axis][i] = static_cast<float>(codes[i]) * test.step[axis] + test.offset[axis];
      }
      float exact[chunk_rows];
      for (std::size_t i = 0; i < chunk_rows; i += Floats::size) {
        const auto on = [&](std::size_t axis) { return Floats::load_unaligned(away[axis] + i); };
        const Floats chord = test.axes == 2
                                 ? least_chord(test, on(0), on(1))
                                 : xsimd::sqrt(on(0) * on(0) + on(1) * on(1) + on(2) * on(2));
        const Floats x =
            xsimd::max(chord - Floats(test.slack), Floats(0.0F)) * Floats(test.steepness);
        // One short of 65535, for rounding.
        (Floats(65534.0F) * (x / (x + Floats(1.0F)))).store_unaligned(exact + i);
      }
      std::uint16_t own[chunk_rows];
      for (std::size_t i = 0; i < chunk_rows; ++i) own[i] = static_cast<std::uint16_t>(exact[i]);
      add(own, shortfalls);
    });
  }

  [[gnu::always_inline]] static void add(const std::uint16_t* known, Chunk& shortfalls) {
    STEMDB_UNROLL for (std::size_t r = 0; r < registers; ++r) {
      shortfalls[r] = xsimd::sadd(shortfalls[r], Words::load_unaligned(known + r * lanes));
    }
  }

  static ChunkMask charge(const Pass& pass, const std::uint16_t* known) {
    return run(pass, [=](std::size_t first, Chunk& shortfalls) { add(known + first, shortfalls); });
  }

  static std::uint64_t within(const std::uint16_t* chunk, std::uint16_t limit) {
    std::uint64_t rows = 0;
    STEMDB_UNROLL for (std::size_t r = 0; r < registers; ++r) {
      rows |= Cpu::bits_of(at_most(Words::load_unaligned(chunk + r * lanes), all(limit)))
              << r * lanes;
    }
    return rows;
  }

  static std::uint16_t least(const std::uint16_t* chunk) {
    std::uint16_t result = rejected;
    for (std::size_t i = 0; i < chunk_rows; ++i) result = chunk[i] < result ? chunk[i] : result;
    return result;
  }

  template <class Transform>
  [[gnu::always_inline]] static void weigh(const WeighedVectors vectors, std::int32_t* sums,
                                           Transform transform) {
    constexpr std::size_t lead_bytes = 4096;  // How far ahead of the work memory is fetched.
    const std::size_t lead = 1 + lead_bytes / vectors.length;
    for (std::size_t i = 0; i < vectors.count; ++i) {
      const std::uint8_t* cells = vectors.cells + vectors.picked[i] * vectors.length;
      const std::size_t ahead = i + lead < vectors.count ? i + lead : i;
      const std::uint8_t* upcoming = vectors.cells + vectors.picked[ahead] * vectors.length;
      __builtin_prefetch(upcoming + vectors.length - 1);  // Vectors do not start at a line.
      Ints sum(0);
      for (std::size_t at = 0; at < vectors.length; at += Bytes::size) {
        if (at % 64 == 0) __builtin_prefetch(upcoming + at);
        sum += Cpu::weigh(transform(Bytes::load_unaligned(cells + at), at), vectors.even + at / 2,
                          vectors.odd + at / 2);
      }
      sums[i] = Cpu::sum(sum);
    }
  }

  static void dot(const WeighedVectors& vectors, std::int32_t* sums) {
    weigh(vectors, sums, [](Bytes cells, std::size_t /*at*/) { return cells; });
  }

  static void distance(const WeighedVectors& vectors, const std::uint8_t* low,
                       const std::uint8_t* high, std::int32_t* sums) {
    weigh(vectors, sums, [=](Bytes cells, std::size_t at) {
      return xsimd::ssub(Bytes::load_unaligned(low + at), cells) |
             xsimd::ssub(cells, Bytes::load_unaligned(high + at));
    });
  }

  static constexpr Kernels table(const char* name) {
    return {name,  labels, axes,     apply_all<WordTest>, sphere,           charge,         within,
            least, dot,    distance, resonate<Cpu>,       near_points<Cpu>, near_boxes<Cpu>};
  }
};

}  // namespace
}  // namespace stemdb::query
