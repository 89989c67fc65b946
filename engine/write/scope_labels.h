// Gives the events that a scoped handle appends its labels.
#pragma once

#include "engine/write/draft.h"
#include "stemdb/batch.h"

namespace stemdb::engine {

/// These throw invalid_argument if an event, which suits the schema, cannot take them.
void expect_in_scope(const Confinement& scope, const Schema& schema, const Event& event);
void expect_in_scope(const Confinement& scope, const Schema& schema, const Batch& batch);

/// To the rows from `first` on, which have their channels.
void add_scope_labels(Draft& draft, storage::Rows& rows, std::size_t first);

}  // namespace stemdb::engine
