// Reconciles the schema that a caller brings with the one that a store has.
#pragma once

#include <vector>

#include "stemdb/event.h"
#include "storage/catalog/catalog.h"

namespace stemdb::engine {

struct Extension {
  storage::Catalog catalog;  ///< With the new channels, but not the new fields.
  std::vector<Field> fields;
};

/// See Writer::extend. Throws invalid_argument if the two disagree or the result is not valid.
Extension extension_of(const storage::Catalog& stored, EventId last_id, const Schema& wanted);

}  // namespace stemdb::engine
