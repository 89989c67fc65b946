// Reads nodes out in the user's units.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "engine/fields/art/equations.h"
#include "stemdb/nodes.h"

namespace stemdb::engine::fields {

using LabelText = std::function<std::string(const Slot& slot, std::uint32_t code)>;

/// What the nodes cover together. A label's weight is its mean over the events of those nodes that
/// have seen the channel.
Extents read_out(const Layout& layout, std::span<const NodeRecord> nodes, const LabelText& text);

}  // namespace stemdb::engine::fields
