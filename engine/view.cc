#include "engine/view.h"

#include "engine/schema_rules.h"

namespace stemdb::engine {

Definition::Definition(storage::Catalog stored)
    : catalog(std::move(stored)), zone(catalog.schema.zone) {
  expect_valid(catalog.schema);
}

}  // namespace stemdb::engine
