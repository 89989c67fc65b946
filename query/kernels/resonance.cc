// Picks the resonance kernel that goes with the scan kernels in use.
#include "query/kernels/resonance.h"

#include <string_view>

#include "query/kernels/kernels.h"

namespace stemdb::query {

ResonanceKernel resonance_kernel([[maybe_unused]] const Kernels& kernels) {
#ifdef __aarch64__
  return resonate_neon;
#else
  const std::string_view name = kernels.name;
  if (name == "avx512") return resonate_avx512;
  return name == "avx2" ? resonate_avx2 : resonate_sse2;
#endif
}

}  // namespace stemdb::query
