// The parameters that several commands share, and what they mean.
#pragma once

#include <string>
#include <vector>

#include "stemdb/fleet.h"
#include "stemdb/nodes.h"
#include "stemdb/store.h"
#include "stemdb/syntax.h"
#include "tools/cli/command.h"
#include "tools/output/printer.h"

namespace stemdb::tools {

/// The channels and labels that terms are read by: those of a store or a fleet, which outlives it.
struct Vocabulary {
  template <class Asked>
  Vocabulary(const Asked& asked)
      : schema(asked.schema()), has_label(std::bind_front(&Asked::has_label, &asked)) {}

  Schema schema;
  std::function<bool(std::string_view channel, std::string_view label)> has_label;
};

/// Import tidies a header's names, and a user may still type them as the file had them.
std::string channel_meant(const std::string& name, const Schema& schema);
/// Those that an option lists.
std::vector<std::string> channels_from(const Arguments& arguments, const char* name,
                                       const Schema& schema);
/// NAME=VALUE, where the value may hold any character.
std::pair<std::string, std::string> split_assignment(std::string_view subject,
                                                     const std::string& text);
/// --per
std::optional<CalendarPeriod> per_from(const Arguments& arguments);

/// STORE
Parameter store_parameter();
/// Never creates or changes a store.
Store open_to_read(const Arguments& arguments);

/// --timeout, for a command that writes.
Parameter timeout_option();
/// With these, a wait for another writer is mentioned after a second, and ends at any --timeout.
Options options_to_open(const Arguments& arguments, bool read_only);
/// --scope
Parameter scope_option();
/// Never creates a store. It is confined to any --scope.
Store open_store(const Arguments& arguments, bool read_only = false);

/// --format
Parameter format_option();
Format format_from(const Arguments& arguments);

/// All time if the parameter is not given.
Interval period_from(const Arguments& arguments, const char* name, const Zone& zone,
                     Time present = now());

/// --where, --unless and --latest
Parameter where_option();
Parameter unless_option();
Parameter latest_option();
bool has_filters(const Arguments& arguments);
/// The terms of all three, for Cue::where.
Cue where_from(const Arguments& arguments, const Vocabulary& known);

/// --channels
Parameter channels_option();
/// Empty if it is not given.
std::optional<std::vector<std::string>> chosen_channels(const Arguments& arguments,
                                                        const Vocabulary& known);
/// The part of the schema that is printed.
Schema schema_shown(const Arguments& arguments, const Vocabulary& known);
/// Gives the selection the channels, and begins it.
Cursor select_from(const Arguments& arguments, const Reader& reader, Selection& selection);

/// Reads `@FILE` values, and gives a notice for each label that the store has never seen.
Cue parse_terms(const std::vector<std::string>& terms, const Vocabulary& known);

/// For Command::notes.
std::string term_help();

/// --in puts a question to something other than the events.
Parameter in_option();
/// The store's events, or its mems. Never creates or changes a store.
Snapshot table_from(const Arguments& arguments);

/// For commands that take a field as well as `mems`.
Parameter in_field_option();
bool asks_field(const Arguments& arguments);

/// The field that --in names.
Nodes nodes_from(const Arguments& arguments, const Reader& reader);

}  // namespace stemdb::tools
