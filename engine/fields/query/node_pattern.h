// Brings a cue's terms into the form in which nodes hold their channels.
#pragma once

#include "engine/fields/query/field_reader.h"
#include "engine/fields/query/node_term.h"

namespace stemdb::engine::fields {

/// The term is on the slot's channel, and is valid for it.
NodeTerm::Pattern pattern_for(const FieldReader& field, const Slot& slot, const Term& term);

}  // namespace stemdb::engine::fields
