// Several stores on one command line.
#pragma once

#include <initializer_list>

#include "stemdb/fleet.h"
#include "tools/cli/command.h"

namespace stemdb::tools {

/// STORE, which may also be a folder.
Parameter stores_parameter(Parameter::Count count);
/// The arguments, with the leading values of TERM that are paths as further values of STORE.
Arguments with_further_stores(const Arguments& arguments);

bool asks_fleet(const Arguments& arguments);
/// Refuses each of these options as one for a single store.
void expect_none_of(const Arguments& arguments, std::initializer_list<const char*> names);

/// Whether --zone replaces the stores' zone, or only settles it where they differ.
enum class ZoneOption { replaces, settles };
/// It is confined to any --scope.
Fleet fleet_from(const Arguments& arguments, ZoneOption zone);

}  // namespace stemdb::tools
