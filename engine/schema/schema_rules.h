// What makes a schema valid.
#pragma once

#include "stemdb/schema.h"

namespace stemdb::engine {

/// As Schema::validate(), but its zone need not be on this machine.
void expect_valid(const Schema& schema);

/// Throws invalid_argument if the field takes a channel whose scale `schema` leaves open. A
/// field keeps the scale that it begins with, and values that do not vary give none.
void require_scales(const Schema& schema, const Field& field);

}  // namespace stemdb::engine
