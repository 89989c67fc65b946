// One value as another kind of channel holds it. It goes by the value's text, labels or numbers, so
// no pair of kinds has a rule of its own.
#pragma once

#include <optional>
#include <string>

#include "stemdb/event.h"
#include "stemdb/schema.h"

namespace stemdb::engine::upkeep {

/// Such as "7.5", "1,2", "0110" for bits, and "a|b" for a set.
std::string spelling_of(const Value& value, const Channel& channel);

/// The numbers that a value of `from` has or spells, for a channel like `to` of any dimensions.
/// Empty if there are none, or if they would not keep what was typed.
std::optional<Vector> numbers_in(const Value& value, const Channel& from, const Channel& to);

/// Empty if `to` cannot hold the value unchanged, apart from rounding to float32.
std::optional<Value> convert(const Value& value, const Channel& from, const Channel& to);

}  // namespace stemdb::engine::upkeep
