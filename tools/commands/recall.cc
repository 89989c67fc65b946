// stemdb recall: the events that match a cue best.
#include <fmt/core.h>

#include "tools/cli/cue_options.h"
#include "tools/cli/fleet_options.h"
#include "tools/cli/query_options.h"
#include "tools/output/console.h"
#include "tools/output/results.h"

namespace stemdb::tools {
namespace {

std::string verdict_of(const Explanation& explanation, const Cue& cue) {
  using Verdict = Explanation::Verdict;
  switch (explanation.verdict) {
    case Verdict::returned:
      return "is among the hits";
    case Verdict::filtered:
      for (const Match& match : explanation.hit.matches) {
        if (match.similarity < match.vigilance) return "fails the condition on " + match.channel;
      }
      return "fails a condition";
    case Verdict::low_score:
      return explanation.hit.score == 0 ? "matches no term"
                                        : fmt::format("scores less than {}", cue.min_score);
    case Verdict::suppressed:
      return "gives way to a better hit, under --distinct or --apart";
    case Verdict::skipped:
      return "is on an earlier page";
    case Verdict::outranked:
      break;
  }
  if (!explanation.last_score) return "is outranked";
  if (*explanation.last_score == explanation.hit.score) return "ties with the last hit, and loses";
  return fmt::format("is outranked: the last hit scores {:.6g}", *explanation.last_score);
}

void recall_nodes(const Arguments& arguments, Format format) {
  for (const char* name : {"--like", "--explain-id", "--through", "--ids", "--channels"}) {
    if (arguments.has(name)) throw UsageError(std::string{name} + " is for events, not for nodes");
  }
  const Snapshot store = open_to_read(arguments).snapshot();
  const Nodes nodes = nodes_from(arguments, store);
  const Cue cue = cue_from(arguments, store);
  const std::vector<NodeHit> hits = as_usage("cue", [&] { return nodes.recall(cue); });
  print_hits(format, store.schema(), arguments.text("--in"), hits, arguments.has("--explain"));
}

void print_ids(const Arguments& arguments, Format format, const Reader& store, const Cue& cue) {
  if (arguments.has("--explain") || arguments.has("--explain-id"))
    throw UsageError("--ids prints nothing else, so it cannot explain");
  const std::vector<EventId> ids = as_usage("cue", [&] { return store.recall_ids(cue); });
  Printer printer{format, {"_id"}};
  for (const EventId id : ids) printer.add({id});
  printer.finish("no hits");
}

void recall_sequence(const Arguments& arguments, Format format) {
  for (const char* name : {"--explain-id", "--through", "--ids"}) {
    if (arguments.has(name)) throw UsageError(std::string{name} + " is not for sequences");
  }
  if (asks_field(arguments))
    throw UsageError("nodes form no sequences; name them in steps, as in place=3");
  const Snapshot store = table_from(arguments);
  const auto question = sequence_from(arguments, store);
  Selection shown{.channels = question.second.hit_channels};
  if (shown.channels && question.first.by) shown.channels->push_back(*question.first.by);
  const auto hits =
      as_usage("sequence", [&] { return store.recall_sequence(question.first, question.second); });
  print_hits(format, shown.part_of(store.schema()), question.first, hits,
             arguments.has("--explain"));
}

void recall_in_fleet(const Arguments& arguments, Format format) {
  if (asks_sequence(arguments))
    throw UsageError("sequences are recalled from one store at a time, without --zone or _store");
  expect_none_of(arguments, {"--like", "--explain-id", "--through", "--ids"});
  const Fleet fleet = fleet_from(arguments, ZoneOption::replaces);
  const Cue cue = cue_from(arguments, fleet);
  const std::vector<FleetHit> hits = as_usage("cue", [&] { return fleet.recall(cue); });
  print_hits(format, schema_shown(arguments, fleet), hits, arguments.has("--explain"));
}

void run_recall(const Arguments& given) {
  const Arguments arguments = with_further_stores(given);
  const Format format = format_from(arguments);
  if (asks_fleet(arguments) || arguments.has("--zone")) return recall_in_fleet(arguments, format);
  if (asks_sequence(arguments)) return recall_sequence(arguments, format);
  if (asks_field(arguments)) return recall_nodes(arguments, format);
  const Snapshot store = table_from(arguments);
  Cue cue = cue_from(arguments, store);
  for (const std::string& field : arguments.all("--through")) {
    cue = as_usage("--through", [&] { return Nodes{store, field}.lift(cue); });
  }
  if (arguments.has("--ids")) return print_ids(arguments, format, store, cue);
  const std::vector<Hit> hits = as_usage("cue", [&] { return store.recall(cue); });
  if (!arguments.has("--explain-id")) {
    return print_hits(format, schema_shown(arguments, store), hits, arguments.has("--explain"));
  }
  const Explanation explanation = store.explain(cue, arguments.count("--explain-id"));
  print_hits(format, schema_shown(arguments, store), std::vector{explanation.hit}, true);
  notice(fmt::format("event {} {}", explanation.hit.event.id, verdict_of(explanation, cue)));
}

}  // namespace

Command recall_command() {
  std::vector<Parameter> parameters = cue_parameters();
  parameters.insert(parameters.begin(), stores_parameter(Parameter::Count::required));
  parameters.insert(
      parameters.end(),
      {scope_option(), channels_option(), flag("--ids", "Print only the ids of the hits"),
       flag("--explain", "Show how well each term matched"),
       option("--explain-id", "ID", "Show why this event is a hit, or is not"), in_field_option(),
       repeated_option("--through", "FIELD", "Match by the nodes that the terms activate there"),
       option("--zone", "NAME", "For several stores: whose days and clock times are meant"),
       format_option()});
  return {
      .name = "recall",
      .summary = "Find the events, or the sequences, that best match what you remember",
      .parameters = parameters,
      .examples =
          {"stemdb recall lobby.stem activity=fighting position=150,150 --explain",
           "stemdb recall lobby.stem position=150,150 --where activity=fighting --apart 5m",
           "stemdb recall chat.stem text='adoption agency' --context 4 --scope user=u1",
           "stemdb recall robots/*.stem event=stuck --distinct _store",
           "stemdb recall lobby.stem --like 1204 --without time",
           "stemdb recall lobby.stem activity=fighting then activity=running --by objects --gap 1m",
           "stemdb recall home.stem --like-span today --by resident --actor r1"},
      .run = run_recall,
      .notes = term_help()};
}

}  // namespace stemdb::tools
