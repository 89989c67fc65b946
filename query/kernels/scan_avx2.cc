// The kernels for AVX2.
#include "query/kernels/scan_generic.h"

namespace stemdb::query {
namespace {

struct Avx2 {
  using Arch = xsimd::avx2;

  static __m256i load(const std::int16_t* words) {
    return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(words));
  }
  static __m256i widen(const std::uint8_t* bytes) {
    return _mm256_cvtepu8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes)));
  }
  static __m256i spread(std::uint64_t bits) {
    const __m256i own = _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096,
                                          8192, 16384, -32768);
    return _mm256_cmpeq_epi16(_mm256_and_si256(_mm256_set1_epi16(static_cast<short>(bits)), own),
                              own);
  }
  static std::uint64_t bits_of(__m256i flags) {
    return _mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128(flags), _mm256_extracti128_si256(flags, 1)));
  }
  static std::uint32_t float_bits_of(__m256 flags) { return _mm256_movemask_ps(flags); }
  static __m256i multiply_high(__m256i a, __m256i b) { return _mm256_mulhi_epu16(a, b); }
  static __m256i weigh(__m256i bytes, const std::int16_t* even, const std::int16_t* odd) {
    return _mm256_add_epi32(
        _mm256_madd_epi16(_mm256_and_si256(bytes, _mm256_set1_epi16(0xFF)), load(even)),
        _mm256_madd_epi16(_mm256_srli_epi16(bytes, 8), load(odd)));
  }
  static __m256i add_bytes(__m256i bytes) { return _mm256_sad_epu8(bytes, _mm256_setzero_si256()); }
  static __m256i magnitude(__m256i bytes) { return _mm256_abs_epi8(bytes); }
  static std::int32_t sum(__m256i values) {
    __m128i half =
        _mm_add_epi32(_mm256_castsi256_si128(values), _mm256_extracti128_si256(values, 1));
    half = _mm_add_epi32(half, _mm_srli_si128(half, 8));
    return _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_srli_si128(half, 4)));
  }
};

}  // namespace

const Kernels avx2_kernels = Scan<Avx2>::table("avx2");

}  // namespace stemdb::query
