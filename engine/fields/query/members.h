// Reads which node each stored event belongs to.
#pragma once

#include <functional>

#include "stemdb/event.h"
#include "storage/records/subtree.h"

namespace stemdb::engine::fields {

/// Visits the events that have a node in the field's column, in no order.
void for_each_member(const storage::RecordSource& records, const storage::Table& table,
                     std::size_t column,
                     const std::function<void(NodeId node, std::int64_t time)>& visit);

}  // namespace stemdb::engine::fields
