// Chooses the kernels for this CPU.
#pragma once

#include <string_view>
#include <vector>

#include "query/kernels/kernels.h"

namespace stemdb::query {

/// Widest first.
std::vector<const Kernels*> usable_kernels();

/// Those named; without a name those that STEMDB_SIMD names, or else the widest. Throws
/// invalid_argument for a name that this CPU cannot run.
const Kernels& choose_kernels(std::string_view name);

}  // namespace stemdb::query
