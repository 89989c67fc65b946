// Brings a cue's terms into the form in which nodes hold their channels.
#pragma once

#include "engine/fields/field_reader.h"
#include "engine/fields/node_term.h"

namespace stemdb::engine::fields {

/// Throws for whatever recall of events would refuse in the cue.
void check_cue(const FieldReader& field, Cue cue);

/// The term is on the slot's channel, and has passed check_cue.
NodeTerm::Pattern pattern_for(const FieldReader& field, const Slot& slot, const Term& term);

}  // namespace stemdb::engine::fields
