// The commands under `stemdb episodes`, and what they share.
#pragma once

#include <optional>
#include <string>

#include "stemdb/episodes.h"
#include "tools/cli/query_options.h"

namespace stemdb::tools::episodes {

Command learn_command();
Command scripts_command();
Command consolidate_command();
Command list_command();
Command show_command();
Command forget_command();
Command pin_command();
Command watch_command();

/// --time
Parameter time_option(std::string help);

/// --script
Parameter script_option();
ScriptVersion script_from(const Arguments& arguments);

/// Refuses a count that does not fit in 32 bits.
std::uint32_t small_count(const Arguments& arguments, const char* name, std::uint32_t otherwise);

inline Datum datum_of(const std::optional<std::string>& label) {
  return label ? Datum{*label} : Datum{};
}

/// Tables show two decimals.
Datum rounded(double number, Format format);

}  // namespace stemdb::tools::episodes
