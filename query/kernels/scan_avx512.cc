// The kernels for AVX-512.
#include "query/kernels/scan_generic.h"

namespace stemdb::query {
namespace {

struct Avx512 {
  using Arch = xsimd::avx512bw;

  static __m512i widen(const std::uint8_t* bytes) {
    return _mm512_cvtepu8_epi16(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes)));
  }
  static __m512i spread(std::uint64_t bits) { return _mm512_movm_epi16(bits); }
  static std::uint64_t bits_of(xsimd::batch_bool<std::uint16_t, Arch> flags) { return flags.data; }
  static std::uint32_t float_bits_of(xsimd::batch_bool<float, Arch> flags) { return flags.data; }
  static __m512i multiply_high(__m512i a, __m512i b) { return _mm512_mulhi_epu16(a, b); }
  static __m512i weigh(__m512i bytes, const std::int16_t* even, const std::int16_t* odd) {
    return _mm512_add_epi32(
        _mm512_madd_epi16(_mm512_and_si512(bytes, _mm512_set1_epi16(0xFF)),
                          _mm512_loadu_si512(even)),
        _mm512_madd_epi16(_mm512_srli_epi16(bytes, 8), _mm512_loadu_si512(odd)));
  }
  static __m512i add_bytes(__m512i bytes) { return _mm512_sad_epu8(bytes, _mm512_setzero_si512()); }
  static __m512i magnitude(__m512i bytes) { return _mm512_abs_epi8(bytes); }
  static std::int32_t sum(__m512i values) { return _mm512_reduce_add_epi32(values); }
};

}  // namespace

const Kernels avx512_kernels = Scan<Avx512>::table("avx512");

}  // namespace stemdb::query
