// The names that channels had before they were renamed, which a store keeps among its properties.
#pragma once

#include <map>
#include <string>

#include "stemdb/schema.h"
#include "storage/catalog/root.h"

namespace stemdb::engine {

/// For channels that get these names. An empty one is dropped.
void note_former_names(storage::Properties& stored,
                       const std::map<std::string, std::string>& names);

/// The channel that once had a name which `schema` now lacks. Null if there is none.
const Channel* renamed_from(const storage::Properties& stored, const Schema& schema,
                            const std::string& name);

/// Throws invalid_argument if `wanted` is from before a rename, since it would bring the old name
/// back and split the channel's values.
void expect_present_names(const storage::Properties& stored, const Schema& schema,
                          const Schema& wanted);

}  // namespace stemdb::engine
