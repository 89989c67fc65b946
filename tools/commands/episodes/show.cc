// stemdb episodes show: one episode, reconstructed as a hierarchy.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "io/text/text.h"
#include "tools/commands/episodes/subcommands.h"
#include "tools/output/cells.h"
#include "tools/output/console.h"

namespace stemdb::tools::episodes {
namespace {

constexpr std::array source_names{"inferred", "remembered", "guessed", "assumed"};

class Outline {
 public:
  Outline(const Reconstruction& episode, Format format, Zone zone, std::size_t depth)
      : episode_(episode),
        format_(format),
        zone_(std::move(zone)),
        depth_(std::min(depth, levels() + 1)),
        printer_(format,
                 format == Format::table
                     ? std::vector<std::string>{"from", "lasts", "what", "source", "probability"}
                     : std::vector<std::string>{"level", "channel", "label", "from", "to", "timed",
                                                "source", "probability"}) {}

  void print() {
    add_level(episode_.steps, 0, 0);
    printer_.finish();
  }

 private:
  using Steps = std::span<const RecalledStep>;

  [[nodiscard]] std::size_t levels() const { return episode_.layout.goals.size(); }
  [[nodiscard]] const Recalled& value(const RecalledStep& step, std::size_t level) const {
    return level < levels() ? step.goals[level] : step.symbol;
  }

  // A goal takes the run of steps that recall it alike. A symbol takes one step.
  void add_level(Steps steps, std::size_t level, std::size_t indent) {
    while (level < depth_ && !steps.empty()) {
      const Recalled& first = value(steps.front(), level);
      std::size_t count = 1;
      while (level < levels() && count < steps.size() &&
             value(steps[count], level).label == first.label &&
             value(steps[count], level).source == first.source) {
        ++count;
      }
      const bool shown = first.label || level == levels();
      if (shown) add_row(steps.first(count), level, indent);
      add_level(steps.first(count), level + 1, indent + (shown ? 2 : 0));
      steps = steps.subspan(count);
    }
  }

  void add_row(Steps steps, std::size_t level, std::size_t indent) {
    double weighted = 0;
    double total = 0;
    for (const RecalledStep& step : steps) {
      const double weight = (step.to - step.from).count() + 1;
      weighted += weight * value(step, level).probability;
      total += weight;
    }
    const RecalledStep& first = steps.front();
    const Recalled& recalled = value(first, level);
    const std::string source = source_names.at(static_cast<std::size_t>(recalled.source));
    if (format_ != Format::table) {
      return printer_.add(
          {level, level < levels() ? episode_.layout.goals[level] : episode_.layout.observed,
           datum_of(recalled.label), time_cell(first.from, zone_, format_),
           time_cell(steps.back().to, zone_, format_), first.timed, source, weighted / total});
    }
    const Time from =
        first.timed ? first.from : std::chrono::round<std::chrono::seconds>(first.from);
    const auto lasts =
        std::chrono::round<std::chrono::seconds>(steps.back().to - first.from).count();
    printer_.add({(first.timed ? " " : "~") + zone_.format(from),
                  fmt::format("{}:{:02}:{:02}", lasts / 3600, lasts / 60 % 60, lasts % 60),
                  std::string(indent, ' ') + recalled.label.value_or("(nothing)"), source,
                  rounded(weighted / total, format_)});
  }

  const Reconstruction& episode_;
  Format format_;
  Zone zone_;
  std::size_t depth_;
  Printer printer_;
};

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
  if (format == Format::table) {
    const EpisodeInfo& info = result.episode;
    print(fmt::format(
        "Episode {}{}, reconstructed from script {} and {}. ~ marks an estimated time.\n", info.id,
        info.actor ? " of " + io::quote(*info.actor) : "", info.script,
        io::counted(info.mems, "mem")));
    for (const Reason& reason : info.reasons)
      print("Unusual: " + io::printable(reason.text) + ".\n");
  }
  Outline{result, format, zone, depth}.print();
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
