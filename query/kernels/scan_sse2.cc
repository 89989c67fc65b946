// The kernels for SSE2, which every x86-64 CPU has.
#include "query/kernels/scan_generic.h"

namespace stemdb::query {
namespace {

struct Sse2 {
  using Arch = xsimd::sse2;

  static __m128i load(const std::int16_t* words) {
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(words));
  }
  static __m128i widen(const std::uint8_t* bytes) {
    return _mm_unpacklo_epi8(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(bytes)),
                             _mm_setzero_si128());
  }
  static __m128i spread(std::uint64_t bits) {
    const __m128i own = _mm_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128);
    return _mm_cmpeq_epi16(_mm_and_si128(_mm_set1_epi16(static_cast<short>(bits)), own), own);
  }
  static std::uint64_t bits_of(__m128i flags) {
    return _mm_movemask_epi8(_mm_packs_epi16(flags, _mm_setzero_si128()));
  }
  static std::uint32_t float_bits_of(__m128 flags) { return _mm_movemask_ps(flags); }
  static __m128i multiply_high(__m128i a, __m128i b) { return _mm_mulhi_epu16(a, b); }
  static __m128i weigh(__m128i bytes, const std::int16_t* even, const std::int16_t* odd) {
    return _mm_add_epi32(_mm_madd_epi16(_mm_and_si128(bytes, _mm_set1_epi16(0xFF)), load(even)),
                         _mm_madd_epi16(_mm_srli_epi16(bytes, 8), load(odd)));
  }
  static __m128i add_bytes(__m128i bytes) { return _mm_sad_epu8(bytes, _mm_setzero_si128()); }
  static __m128i magnitude(__m128i bytes) {
    return _mm_min_epu8(bytes, _mm_sub_epi8(_mm_setzero_si128(), bytes));
  }
  static std::int32_t sum(__m128i values) {
    values = _mm_add_epi32(values, _mm_srli_si128(values, 8));
    return _mm_cvtsi128_si32(_mm_add_epi32(values, _mm_srli_si128(values, 4)));
  }
};

}  // namespace

const Kernels sse2_kernels = Scan<Sse2>::table("sse2");

}  // namespace stemdb::query
