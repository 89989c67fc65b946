// stemdb check: finds damage, and salvages what it has spared.
#include <fmt/core.h>

#include "io/text/text.h"
#include "stemdb/syntax.h"
#include "tools/cli/query_options.h"
#include "tools/output/console.h"
#include "tools/output/results.h"

namespace stemdb::tools {
namespace {

// In UTC, since the store's zone may be among what is lost.
void print_faults(Format format, const std::string& heading, const std::vector<Fault>& faults) {
  if (faults.empty() && format == Format::table) return;
  const Zone zone;
  Printer printer{format, {"from", "to", "events", heading}};
  for (const Fault& fault : faults) {
    printer.add({fault.span ? Datum{zone.format(fault.span->from)} : Datum{},
                 fault.span ? Datum{zone.format(fault.span->to)} : Datum{},
                 fault.events != 0 ? Datum{fault.events} : Datum{}, fault.what});
  }
  printer.finish();
}

void run_check(const Arguments& arguments) {
  const Format format = format_from(arguments);
  const std::string store = arguments.text("STORE");
  if (arguments.has("--salvage")) {
    const std::string target = arguments.text("--salvage");
    const Findings findings = salvage(store, target);
    print_faults(format, "lost", findings.faults);
    return notice(fmt::format("salvaged {} into {}; {}", describe(findings.contents), target,
                              findings.faults.empty() ? "nothing is lost" : "the rest is lost"));
  }
  const Findings findings = check(store);
  print_faults(format, "fault", findings.faults);
  if (!findings.faults.empty()) {
    throw Error(ErrorCode::damaged,
                fmt::format("{} is damaged, with {}; --salvage NEW copies what is intact", store,
                            io::counted(findings.faults.size(), "fault")));
  }
  notice(fmt::format("{} is intact: {}", store, describe(findings.contents)));
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Verify the whole store, or salvage a damaged one",
          .parameters = {store_parameter(),
                         option("--salvage", "NEW",
                                "Copy what is intact to a new store, and list what is lost"),
                         format_option()},
          .examples = {"stemdb check lobby.stem", "stemdb check lobby.stem --salvage rescued.stem"},
          .run = run_check,
          .notes =
              "It never changes STORE, and may run while others write. It exits with 1 if it\n"
              "finds damage; with --salvage, only if no new store could be made."};
}

}  // namespace stemdb::tools
