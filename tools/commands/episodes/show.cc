// stemdb episodes show: one episode, reconstructed as a hierarchy.
#include <fmt/core.h>

#include "io/text/text.h"
#include "tools/commands/episodes/subcommands.h"
#include "tools/output/cells.h"
#include "tools/output/console.h"
#include "tools/output/outline.h"

namespace stemdb::tools::episodes {
namespace {

void print_outline(const std::vector<OutlineRow>& rows, const Zone& zone) {
  using std::chrono::seconds;
  Printer printer{Format::table, {"from", "lasts", "what", "source", "probability"}};
  for (const OutlineRow& row : rows) {
    const Time from = row.from_timed ? row.from : std::chrono::round<seconds>(row.from);
    const auto lasts = std::chrono::round<seconds>(row.to - row.from).count();
    printer.add({(row.from_timed ? " " : "~") + zone.format(from),
                 fmt::format("{}:{:02}:{:02}", lasts / 3600, lasts / 60 % 60, lasts % 60),
                 std::string(2 * row.depth, ' ') + row.value.label.value_or("(nothing)"),
                 std::string{source_name(row.value.source)},
                 rounded(row.value.probability, Format::table)});
  }
  printer.finish();
}

void print_outline_data(const std::vector<OutlineRow>& rows, const EpisodeLayout& layout,
                        const Zone& zone, Format format) {
  const std::vector<std::string> channels = levels_of(layout);
  Printer printer{format,
                  {"level", "channel", "label", "from", "to", "timed", "source", "probability"}};
  for (const OutlineRow& row : rows) {
    printer.add({row.level, channels[row.level], datum_of(row.value.label),
                 time_cell(row.from, zone, format), time_cell(row.to, zone, format), row.from_timed,
                 std::string{source_name(row.value.source)}, row.value.probability});
  }
  printer.finish();
}

ReconstructOptions::Assumption assumption_from(const std::string& channel, const std::string& text,
                                               const Zone& zone) {
  const auto at = text.rfind('@');
  if (at == std::string::npos) throw UsageError("--assume: write CHANNEL=LABEL@TIME");
  return {channel, text.substr(0, at),
          as_usage("--assume", [&] { return zone.parse_interval(text.substr(at + 1)); })};
}

void run_show(const Arguments& arguments) {
  const Format format = format_from(arguments);
  const std::size_t depth = arguments.count("--depth", limits::goal_levels + 1);
  if (depth == 0) throw UsageError("--depth: show 1 level or more");
  const Store store = open_to_read(arguments);
  const Zone zone{store.schema()};
  ReconstructOptions options{.likeliest_course = arguments.has("--likeliest-course")};
  for (const auto& [channel, text] : arguments.pairs("--assume")) {
    options.assume.push_back(assumption_from(channel, text, zone));
  }
  const Reconstruction result = Episodes{store}.reconstruct(arguments.count("ID"), options);
  const std::vector<OutlineRow> rows = outline_of(result, depth);
  if (format != Format::table) return print_outline_data(rows, result.layout, zone, format);
  const EpisodeInfo& info = result.episode;
  print(
      fmt::format("Episode {}{}, reconstructed from script {} and {}. ~ marks an estimated time.\n",
                  info.id, info.actor ? " of " + io::quote(*info.actor) : "", info.script,
                  io::counted(info.mems, "mem")));
  for (const Reason& reason : info.reasons) print("Unusual: " + io::printable(reason.text) + ".\n");
  print_outline(rows, zone);
}

}  // namespace

Command show_command() {
  return {
      .name = "show",
      .summary = "Reconstruct an episode from its script and mems",
      .parameters = {store_parameter(), positional("ID", "The episode"),
                     option("--depth", "N", "Only the N coarsest levels"),
                     repeated_option("--assume", "CH=LABEL@TIME", "Count this as one more mem"),
                     flag("--likeliest-course",
                          "The likeliest course as a whole, not the likeliest at each step"),
                     format_option()},
      .examples = {"stemdb episodes show home.stem 12",
                   "stemdb episodes show home.stem 12 --assume activity=cooking@2013-01-06T18:00"},
      .run = run_show,
      .notes = "These are beliefs, not stored events. Only what is marked remembered is certain."};
}

}  // namespace stemdb::tools::episodes
