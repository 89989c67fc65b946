// Which channels a field answers for, itself or by way of the fields that it takes as input.
#pragma once

#include <functional>
#include <string_view>

#include "stemdb/cue.h"

namespace stemdb::engine::fields {

/// The channel itself if the field takes it, or else the first of its input fields that answers for
/// it. Empty if there is neither.
std::string_view route_to(const Schema& schema, const Field& field, std::string_view channel);

/// Moves the scored terms on the channels that `wanted` picks into a cue of their own, with those
/// channels' weights, vigilances and scales.
Cue take_terms(Cue& cue, const std::function<bool(std::string_view)>& wanted);

}  // namespace stemdb::engine::fields
