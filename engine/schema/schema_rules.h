// What makes a schema valid.
#pragma once

#include "stemdb/schema.h"

namespace stemdb::engine {

/// As Schema::validate(), but its zone need not be on this machine.
void expect_valid(const Schema& schema);

}  // namespace stemdb::engine
