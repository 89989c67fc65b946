// What a store takes from a column's Arrow type and first values, where no metadata says more.
#pragma once

#include "engine/arrow/cells.h"

namespace stemdb::engine::arrow {

/// From cells of which some have a value. Throws invalid_argument, in words that follow the
/// column's name, if no kind suits them.
Channel inferred_channel(const std::string& name, const Cells& cells, Allowance allowance);

/// From the type of the column of times.
std::string inferred_zone(const Type& type);

}  // namespace stemdb::engine::arrow
