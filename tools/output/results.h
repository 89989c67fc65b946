// Prints what the library answers: events, sequences, groups, nodes, and counts of a store's
// contents.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "stemdb/fleet.h"
#include "stemdb/nodes.h"
#include "stemdb/upkeep.h"
#include "tools/output/printer.h"

namespace stemdb::tools {

/// `next` is as Cursor::next().
void print_events(Format format, const Schema& schema, const std::function<bool(Event&)>& next);
/// `explain` adds how each term matched.
void print_hits(Format format, const Schema& schema, const std::vector<Hit>& hits, bool explain);
void print_hits(Format format, const Schema& schema, const std::vector<FleetHit>& hits,
                bool explain);

/// `explain` adds the events of each hit.
void print_hits(Format format, const Schema& schema, const Sequence& sequence,
                const std::vector<SequenceHit>& hits, bool explain);
void print_groups(Format format, const Schema& schema, const Counting& counting,
                  const std::vector<Group>& groups);

/// The schema has the field. `next_page` gives nodes until it gives none.
void print_nodes(Format format, const Schema& schema, std::string_view field,
                 const std::function<std::vector<Node>()>& next_page);
void print_hits(Format format, const Schema& schema, std::string_view field,
                const std::vector<NodeHit>& hits, bool explain);
void print_completion(Format format, const Schema& schema, std::string_view field,
                      const Completion& completion);

/// Such as "1,200 events, 14 labels, 3 nodes". Of the rest it names only what there is.
std::string describe(const Contents& contents);

}  // namespace stemdb::tools
