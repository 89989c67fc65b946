#include "engine/read/view.h"

#include "engine/schema/schema_rules.h"

namespace stemdb::engine {

Definition::Definition(storage::Catalog stored)
    : catalog(std::move(stored)), zone(catalog.schema.zone) {
  expect_valid(catalog.schema);
}

}  // namespace stemdb::engine
