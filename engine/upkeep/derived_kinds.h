// The table of derived data, through which all upkeep goes.
#pragma once

#include <span>

#include "engine/upkeep/derived/derived.h"

namespace stemdb::engine::upkeep {

/// In the order of their lines in an archive.
std::span<const Derived* const> derived_kinds();

/// Calls copy_kind(kind) for each kind and copy_events() once, each after what it refers to.
void in_copying_order(const auto& copy_kind, const auto& copy_events) {
  for (const Derived* kind : derived_kinds()) {
    if (kind->is_named_by_events()) copy_kind(*kind);
  }
  copy_events();
  for (const Derived* kind : derived_kinds()) {
    if (!kind->is_named_by_events()) copy_kind(*kind);
  }
}

Contents contents_of(const std::shared_ptr<const View>& view);

}  // namespace stemdb::engine::upkeep
