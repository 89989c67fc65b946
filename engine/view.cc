#include "engine/view.h"

namespace stemdb::engine {

Definition::Definition(storage::Catalog stored) : catalog(std::move(stored)) {
  catalog.schema.validate();
  zone = query::load_zone(catalog.schema.zone);
}

}  // namespace stemdb::engine
