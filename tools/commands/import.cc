// stemdb import: adds the rows of files to a store.
#include <fmt/format.h>

#include "io/text/text.h"
#include "stemdb/io.h"
#include "tools/cli/query_options.h"
#include "tools/cli/stop_request.h"
#include "tools/output/console.h"

namespace stemdb::tools {
namespace {

// The choices are the values of the enum in order, after the default.
template <typename Enum>
void choose(Enum& value, const Arguments& arguments, std::string_view name,
            std::initializer_list<std::string_view> choices) {
  if (const auto place = arguments.choice(name, choices)) value = static_cast<Enum>(*place + 1);
}

std::optional<RecorderOptions> following_from(const Arguments& arguments) {
  if (!arguments.has("--follow")) {
    for (const std::string name : {"--interval", "--max-age", "--max-size", "--keep-episodes"}) {
      if (arguments.has(name)) throw UsageError(name + " needs --follow");
    }
    return std::nullopt;
  }
  RecorderOptions options{.retention = {.max_age = arguments.duration("--max-age"),
                                        .keep_episodes = arguments.has("--keep-episodes")}};
  options.interval = arguments.duration("--interval").value_or(options.interval);
  if (const auto size = arguments.given("--max-size"))
    options.retention.max_size = as_usage("--max-size", [&] { return parse_size(*size); });
  return options;
}

ImportOptions options_from(const Arguments& arguments) {
  ImportOptions options{.schema = std::filesystem::path{arguments.text("--schema")},
                        .dry_run = arguments.has("--dry-run"),
                        .skip_bad = arguments.has("--skip-bad"),
                        .again = arguments.has("--again"),
                        .follow = following_from(arguments),
                        .kind = arguments.pairs("--kind"),
                        .ignore = arguments.list("--ignore"),
                        .time = arguments.list("--time"),
                        .end = arguments.list("--end"),
                        .zone = arguments.given("--zone"),
                        .input_zone = arguments.given("--input-zone"),
                        .day_first = arguments.has("--day-first"),
                        .month_first = arguments.has("--month-first"),
                        .time_format = arguments.text("--time-format"),
                        .origin = arguments.text("--origin"),
                        .array = arguments.given("--array"),
                        .encoding = arguments.text("--encoding"),
                        .delimiter = arguments.given("--delimiter"),
                        .columns = arguments.list("--columns"),
                        .short_rows = arguments.has("--short-rows"),
                        .missing = arguments.all("--missing"),
                        .keep_na = arguments.has("--keep-na"),
                        .on_notice = notice};
  try {
    options.validate();
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  choose(options.epoch, arguments, "--epoch", {"s", "ms", "us", "ns", "m", "h", "d"});
  choose(options.order, arguments, "--order", {"rising", "falling", "any"});
  choose(options.quoting, arguments, "--quoting", {"csv", "none"});
  choose(options.clock_change, arguments, "--clock-change", {"earlier", "later"});
  choose(options.format, arguments, "--format", {"csv", "tsv", "jsonl", "json"});
  choose(options.decimal, arguments, "--decimal", {"point", "comma"});
  if (arguments.has("--skip-lines")) options.skip_lines = arguments.count("--skip-lines");
  return options;
}

void show_inferred(const Imported& result) {
  if (!result.stated) {
    notice("inferred this schema:");
    return notice_lines(format_schema(result.schema) + '\n');
  }
  std::string added;
  for (const Channel& channel : result.schema.channels) {
    if (result.stated->find_channel(channel.name) == nullptr) added += format_channel(channel);
  }
  if (added.empty()) return;
  notice("inferred these new channels:");
  notice_lines(added.substr(1) + '\n');
}

void run_import(const Arguments& arguments) {
  const std::string store = arguments.text("STORE");
  const std::vector<std::string>& files = arguments.all("FILE");
  ImportOptions options = options_from(arguments);
  Progress progress;
  std::optional<StopRequest> stop;
  if (options.follow) stop.emplace();
  std::uint64_t read = 0;
  options.on_progress = [&](std::uint64_t events) {
    if (events > std::exchange(read, events)) progress.show("read " + io::counted(events, "event"));
    if (stop) stop->heed();
  };
  const std::vector<std::filesystem::path> paths{files.begin(), files.end()};
  std::optional<Store> scoped;
  if (arguments.has("--scope")) {
    if (!std::filesystem::exists(store))
      throw UsageError(
          "--scope needs a store that has the channel; first import a file with such a column");
    scoped = open_store(arguments);
  }
  Imported result;
  try {
    result = scoped
                 ? import_files(*scoped, paths, options)
                 : import_files(store, paths, options, options_to_open(arguments, options.dry_run));
  } catch (const StopRequest::Stopped&) {
    result.events = read;
  } catch (const Error& error) {
    // An open store does not know its path.
    constexpr std::string_view unnamed = "stemdb alter STORE";
    std::string message = error.what();
    const std::size_t at = message.rfind(unnamed);
    if (at == std::string::npos) throw;
    throw Error(error.code(),
                message.replace(at, unnamed.size(), "stemdb alter " + io::as_argument(store)));
  }
  if (options.dry_run) {
    print(format_schema(result.schema));
  } else if (!options.follow) {
    show_inferred(result);
  }
  notice(
      fmt::format("{} {} into {}{}", options.dry_run ? "would import" : "imported",
                  io::counted(result.events, "event"), store,
                  result.skipped > 0 ? ", without " + io::counted(result.skipped, "bad row") : ""));
  for (const auto& field : result.new_nodes) {
    notice(fmt::format("{} has {}", field.first, io::counted(field.second, "new node")));
  }
}

}  // namespace

Command import_command() {
  return {
      .name = "import",
      .summary = "Add the rows of CSV, TSV or JSON files to a store, which it may create",
      .parameters =
          {store_parameter(),
           positional("FILE", "A file, perhaps in gzip or zstd, or - for standard input",
                      Parameter::Count::at_least_one),
           option("--schema", "FILE", "Channels and fields in TOML; other columns are inferred"),
           flag("--dry-run", "Read everything and print the schema, but write nothing"),
           flag("--skip-bad", "List bad rows, and import the others"),
           flag("--again", "Import a file even if it was imported before"),
           flag("--follow", "Record a pipe's rows as they come, and stamp those without a time"),
           option("--interval", "DURATION", "With --follow, commit this often (1s)"),
           option("--max-age", "DURATION", "With --follow, delete events older than this"),
           option("--max-size", "SIZE",
                  "With --follow, delete the oldest to stay within, say, 2GB"),
           flag("--keep-episodes", "Consolidate those events first, and keep their episodes"),
           repeated_option(
               "--kind", "COLUMN=KIND",
               fmt::format("{}, cosine, embedding or rotation", fmt::join(kind_names(), ", "))),
           repeated_option("--ignore", "COLUMN", "Leave a column out"),
           option("--time", "COLUMN", "The column of times, or DATE,CLOCK for two"),
           option("--end", "COLUMN", "Likewise, for when each event ended"),
           option("--zone", "ZONE", "A new store's zone, such as Europe/Paris, or simulated (UTC)"),
           option("--input-zone", "ZONE", "The zone of times without an offset (the store's)"),
           flag("--day-first", "01/02/2021 is 1 February"),
           flag("--month-first", "01/02/2021 is 2 January"),
           option("--time-format", "FORMAT", "Any other spelling, such as '%d/%m/%y %H:%M'"),
           option("--epoch", "UNIT", "Times count d, h, m, s, ms, us or ns"),
           option("--origin", "DAY",
                  "Where numbers (1970), clock times or dates without a year start"),
           option("--order", "ORDER", "rising, falling or any: how the rows run in time"),
           option("--clock-change", "WHICH", "earlier or later, for a repeated or skipped hour"),
           option("--format", "FORMAT", "csv, tsv, jsonl or json (by the content)"),
           option("--array", "KEY", "The rows of a JSON document are under this key"),
           option("--encoding", "NAME", "Such as windows-1252 (UTF-8, or UTF-16 with a BOM)"),
           option("--delimiter", "CHAR", "One character, tab or space (by the content)"),
           option("--quoting", "STYLE",
                  "csv, or none if quotes are part of the text (by the content)"),
           option("--decimal", "MARK", "point or comma (by the content)"),
           option("--columns", "A,B,...", "Names for the columns of a file without a header"),
           option("--skip-lines", "N", "The header, or with --columns the data, follows N lines"),
           flag("--short-rows", "A row may leave out its last cells"),
           repeated_option("--missing", "[COLUMN=]WORD", "A further word that means no value"),
           flag("--keep-na", "NA, null and the like are labels"),
           repeated_option("--scope", "CH=LABEL",
                           "Give every event this label, in a store that has CH"),
           timeout_option()},
      .examples = {"stemdb import lobby.stem lobby.csv --schema lobby.toml",
                   "stemdb import deer.stem fixes.csv --zone America/New_York --input-zone UTC",
                   "stemdb import ships.stem ships.csv.gz --day-first --skip-bad",
                   "sensors | stemdb import home.stem - --follow --max-age 90d"},
      .run = run_import,
      .notes =
          "An import is all or nothing, but with --follow the rows so far stay, however it ends."};
}

}  // namespace stemdb::tools
