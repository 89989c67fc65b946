// The kernels for NEON, which every AArch64 CPU has.
#include "query/kernels/scan_generic.h"

namespace stemdb::query {
namespace {

struct Neon {
  using Arch = xsimd::neon64;

  static uint16x8_t lane_bits() { return uint16x8_t{1, 2, 4, 8, 16, 32, 64, 128}; }

  static uint16x8_t widen(const std::uint8_t* bytes) { return vmovl_u8(vld1_u8(bytes)); }
  static uint16x8_t spread(std::uint64_t bits) {
    return vtstq_u16(vdupq_n_u16(static_cast<std::uint16_t>(bits)), lane_bits());
  }
  static std::uint64_t bits_of(uint16x8_t flags) {
    return vaddvq_u16(vandq_u16(flags, lane_bits()));
  }
  static std::uint32_t float_bits_of(uint32x4_t flags) {
    return vaddvq_u32(vandq_u32(flags, uint32x4_t{1, 2, 4, 8}));
  }
  static uint16x8_t multiply_high(uint16x8_t a, uint16x8_t b) {
    return vuzp2q_u16(vreinterpretq_u16_u32(vmull_u16(vget_low_u16(a), vget_low_u16(b))),
                      vreinterpretq_u16_u32(vmull_high_u16(a, b)));
  }
  static int32x4_t products(uint16x8_t values, const std::int16_t* weights) {
    const int16x8_t a = vreinterpretq_s16_u16(values);
    const int16x8_t b = vld1q_s16(weights);
    return vmlal_high_s16(vmull_s16(vget_low_s16(a), vget_low_s16(b)), a, b);
  }
  static int32x4_t weigh(uint8x16_t bytes, const std::int16_t* even, const std::int16_t* odd) {
    const uint16x8_t pairs = vreinterpretq_u16_u8(bytes);
    return vaddq_s32(products(vandq_u16(pairs, vdupq_n_u16(0xFF)), even),
                     products(vshrq_n_u16(pairs, 8), odd));
  }
  static int32x4_t add_bytes(uint8x16_t bytes) {
    return vreinterpretq_s32_u32(vpaddlq_u16(vpaddlq_u8(bytes)));
  }
  static uint8x16_t magnitude(uint8x16_t bytes) {
    return vreinterpretq_u8_s8(vabsq_s8(vreinterpretq_s8_u8(bytes)));
  }
  static std::int32_t sum(int32x4_t values) { return vaddvq_s32(values); }
};

}  // namespace

const Kernels neon_kernels = Scan<Neon>::table("neon");

}  // namespace stemdb::query
