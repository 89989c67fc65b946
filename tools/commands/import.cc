// stemdb import: adds the rows of files to a store.
#include <fmt/core.h>

#include "tools/cli/console.h"
#include "tools/cli/query_options.h"
#include "tools/formats/schema_toml.h"
#include "tools/formats/text.h"
#include "tools/import/importer.h"

namespace stemdb::tools {
namespace {

std::optional<char> delimiter_from(const Arguments& arguments) {
  if (!arguments.has("--delimiter")) return {};
  const std::string text = arguments.text("--delimiter");
  if (text == "tab" || text == "\\t") return '\t';
  if (text == "space") return ' ';
  if (text.size() != 1 || text == "\"" || text == "\n") {
    throw UsageError("--delimiter takes one character, tab or space, not " + quote(text));
  }
  return text.front();
}

std::string zone_from(const Arguments& arguments, const char* name) {
  if (arguments.has(name)) as_usage(name, [&] { return Zone{arguments.text(name)}; });
  return arguments.text(name);
}

std::vector<std::string> time_columns_from(const Arguments& arguments, const char* name) {
  auto columns = arguments.list(name);
  if (columns.size() > 2) throw UsageError(std::string{name} + " takes COLUMN or DATE,CLOCK");
  return columns;
}

TimeConventions conventions_from(const Arguments& arguments) {
  TimeConventions conventions;
  if (arguments.has("--day-first") && arguments.has("--month-first")) {
    throw UsageError("give only one of --day-first and --month-first");
  }
  if (arguments.has("--day-first")) conventions.date_order = DateOrder::day_first;
  if (arguments.has("--month-first")) conventions.date_order = DateOrder::month_first;
  if (const auto unit = arguments.choice("--epoch", {"s", "ms", "us", "ns"})) {
    conventions.epoch_digits = 3 * static_cast<int>(*unit);
  }
  if (const auto side = arguments.choice("--clock-change", {"earlier", "later"})) {
    using ClockChange = TimeConventions::ClockChange;
    conventions.clock_change = *side == 0 ? ClockChange::earlier : ClockChange::later;
  }
  return conventions;
}

ImportOptions options_from(const Arguments& arguments) {
  ImportOptions options{.store = arguments.text("STORE"),
                        .files = arguments.all("FILE"),
                        .schema_file = arguments.text("--schema"),
                        .zone = zone_from(arguments, "--zone"),
                        .dry_run = arguments.has("--dry-run"),
                        .skip_bad = arguments.has("--skip-bad"),
                        .again = arguments.has("--again"),
                        .encoding = arguments.text("--encoding"),
                        .delimiter = delimiter_from(arguments),
                        .column_names = arguments.list("--columns"),
                        .short_rows = arguments.has("--short-rows"),
                        .missing_words = arguments.all("--missing"),
                        .keep_na = arguments.has("--keep-na"),
                        .time_columns = time_columns_from(arguments, "--time"),
                        .end_columns = time_columns_from(arguments, "--end"),
                        .input_zone = zone_from(arguments, "--input-zone"),
                        .conventions = conventions_from(arguments),
                        .kinds = arguments.pairs("--kind"),
                        .ignored = arguments.list("--ignore")};
  if (const auto syntax = arguments.choice("--format", {"csv", "tsv", "jsonl"})) {
    options.syntax = static_cast<ImportOptions::Syntax>(*syntax);
  }
  if (const auto mark = arguments.choice("--decimal", {"point", "comma"})) {
    options.decimal_mark = *mark == 0 ? '.' : ',';
  }
  options.opening = options_to_open(arguments, options.dry_run);
  if (arguments.has("--skip-lines")) options.skip_lines = arguments.count("--skip-lines");
  for (const auto& kind : options.kinds) {
    as_usage("--kind", [&] { return channel_of_kind(kind.first, kind.second); });
  }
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
  const ImportOptions options = options_from(arguments);
  const Imported result = import_files(options);
  if (options.dry_run) {
    print(format_schema(result.schema));
  } else {
    show_inferred(result);
  }
  notice(fmt::format("{} {} into {}{}", options.dry_run ? "would import" : "imported",
                     counted(result.events, "event"), options.store,
                     result.skipped > 0 ? ", without " + counted(result.skipped, "bad row") : ""));
  for (const auto& field : result.new_nodes) {
    notice(fmt::format("{} has {}", field.first, counted(field.second, "new node")));
  }
}

}  // namespace

Command import_command() {
  return {
      .name = "import",
      .summary = "Add the rows of CSV, TSV or JSON Lines files to a store, which it may create",
      .parameters =
          {store_parameter(),
           positional("FILE", "A file, or - for standard input", Parameter::Count::at_least_one),
           option("--schema", "FILE", "Channels and fields in TOML; other columns are inferred"),
           flag("--dry-run", "Read everything and print the schema, but write nothing"),
           flag("--skip-bad", "List bad rows, and import the others"),
           flag("--again", "Import a file even if it was imported before"),
           repeated_option("--kind", "COLUMN=KIND",
                           "symbol, set, number, text, geo, vector, cosine, embedding or bits"),
           repeated_option("--ignore", "COLUMN", "Leave a column out"),
           option("--time", "COLUMN", "The column of times, or DATE,CLOCK for two"),
           option("--end", "COLUMN", "Likewise, for when each event ended"),
           option("--zone", "ZONE", "A new store's zone, such as Europe/Paris (UTC)"),
           option("--input-zone", "ZONE", "The zone of times without an offset (the store's)"),
           flag("--day-first", "01/02/2021 is 1 February"),
           flag("--month-first", "01/02/2021 is 2 January"),
           option("--epoch", "UNIT", "Times count s, ms, us or ns since 1970"),
           option("--clock-change", "WHICH", "earlier or later, for a repeated or skipped hour"),
           option("--format", "FORMAT", "csv, tsv or jsonl (by the content)"),
           option("--encoding", "NAME", "Such as windows-1252 (UTF-8, or UTF-16 with a BOM)"),
           option("--delimiter", "CHAR", "One character, tab or space (by the content)"),
           option("--decimal", "MARK", "point or comma (by the content)"),
           option("--columns", "A,B,...", "Names for the columns of a file without a header"),
           option("--skip-lines", "N", "The header, or with --columns the data, follows N lines"),
           flag("--short-rows", "A row may leave out its last cells"),
           repeated_option("--missing", "WORD", "A further word that means no value"),
           flag("--keep-na", "NA, null and the like are labels"),
           timeout_option()},
      .examples = {"stemdb import lobby.stem lobby.csv --schema lobby.toml",
                   "stemdb import deer.stem fixes.csv --zone America/New_York --input-zone UTC",
                   "zcat ships.csv.gz | stemdb import ships.stem - --day-first --skip-bad"},
      .run = run_import,
      .notes = "An import is all or nothing."};
}

}  // namespace stemdb::tools
