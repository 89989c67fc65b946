// stemdb report: a page of charts about a store.
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <system_error>

#include "io/text/text.h"
#include "tools/cli/query_options.h"
#include "tools/output/console.h"
#include "tools/report/page.h"

namespace stemdb::tools {
namespace {

namespace fs = std::filesystem;

void expect_replaceable(const fs::path& path) {
  if (!fs::exists(path)) return;
  if (fs::is_regular_file(path)) {
    std::string start(200, '\0');
    std::ifstream{path}.read(start.data(), static_cast<std::streamsize>(start.size()));
    if (fs::is_empty(path) || is_report(start)) return;
  }
  throw std::runtime_error(io::quote(path.string()) + " exists, and is not an earlier report");
}

// Like the store, the page is private to its owner. An earlier one stays until this is whole.
void replace_file(const fs::path& path, std::string_view content) {
  std::string draft = path.string() + ".XXXXXX";
  const auto fail = [&](int cause) {
    throw std::system_error(cause, std::generic_category(),
                            "cannot write " + io::quote(path.string()));
  };
  const int descriptor = ::mkstemp(draft.data());
  if (descriptor < 0) fail(errno);
  ::close(descriptor);
  std::ofstream out{draft};
  out << content;
  out.close();
  if (!out || std::rename(draft.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    std::remove(draft.c_str());
    fail(cause);
  }
}

void run_report(const Arguments& arguments) {
  const fs::path source = arguments.text("STORE");
  const std::string output =
      arguments.text("-o", source.filename().replace_extension(".html").string());
  if (output.empty()) throw UsageError("-o takes a file name, or - for standard output");
  ReportOptions options{.title = source.filename()};
  if (arguments.has("--episode")) options.episode = arguments.count("--episode");

  const Store store = open_to_read(arguments);
  if (output == "-") return print(render_report(store, options));
  expect_replaceable(output);
  replace_file(fs::weakly_canonical(output), render_report(store, options));
  notice("wrote " + output);
}

}  // namespace

Command report_command() {
  return {
      .name = "report",
      .summary = "Write a page of charts that works offline",
      .parameters = {store_parameter(),
                     option("-o", "FILE",
                            "Where to, or - for standard output (default: NAME.html)"),
                     option("--episode", "ID", "Show this episode too, before the unusual ones")},
      .examples = {"stemdb report lobby.stem -o report.html"},
      .run = run_report};
}

}  // namespace stemdb::tools
