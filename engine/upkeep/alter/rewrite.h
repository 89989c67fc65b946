// Writes a store's events and mems anew, with the columns that an alteration gives them.
#pragma once

#include "engine/upkeep/alter/alteration_plan.h"
#include "engine/write/draft.h"

namespace stemdb::engine::upkeep {

/// The draft has the schema that the plan saw, and takes the plan's.
void rewrite_tables(const AlterationPlan& plan, Draft& draft);

}  // namespace stemdb::engine::upkeep
