#include "query/kernels/dispatch.h"

#include <cstdlib>
#include <string>

#include "stemdb/error.h"

namespace stemdb::query {

std::vector<const Kernels*> usable_kernels() {
#if defined(__x86_64__)
  // xsimd's own detection does not ask whether the operating system saves the wide registers.
  std::vector<const Kernels*> usable;
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")) {
    usable.push_back(&avx512_kernels);
  }
  if (__builtin_cpu_supports("avx2")) usable.push_back(&avx2_kernels);
  usable.push_back(&sse2_kernels);
  return usable;
#else
  return {&neon_kernels};
#endif
}

const Kernels& choose_kernels(std::string_view name) {
  const char* forced = name.empty() ? std::getenv("STEMDB_SIMD") : nullptr;
  if (forced != nullptr) name = forced;
  std::string choices;
  for (const Kernels* kernels : usable_kernels()) {
    if (name.empty() || name == kernels->name) return *kernels;
    choices += (choices.empty() ? "" : ", ") + std::string{kernels->name};
  }
  throw Error(ErrorCode::invalid_argument,
              std::string{forced != nullptr ? "STEMDB_SIMD" : "the kernel option"} + " names '" +
                  std::string{name} + "', but this CPU runs only " + choices);
}

}  // namespace stemdb::query
