#include "tools/report/page.h"

#include "stemdb/syntax.h"
#include "tools/report/sections.h"
#include "tools/report/time_bins.h"

namespace stemdb::tools {

/// page/page.html with its parts filled in. CMake generates the definition.
std::string_view report_template();

std::string render_report(const Store& store, const ReportOptions& options) {
  // First, so that a wrong id is refused before the long scans.
  Json data{{"episodes", describe_episodes(store, options.episode)}};
  const Snapshot snapshot = store.snapshot();
  const Info info = snapshot.info();
  data["title"] = caption(options.title);
  data["version"] = version();
  data["zone"] = shown_zone(snapshot.schema());
  data["events"] = info.events;
  data["fileBytes"] = info.file_bytes;
  if (info.span) {
    const Zone zone{snapshot.schema()};
    data["span"] = {zone.format(info.span->from), zone.format(info.span->to)};
  }
  data["fields"] = describe_fields(snapshot);
  add_event_sections(data, snapshot);

  // Without a '<', no stored text can end the element that holds the data.
  std::string text;
  for (const char character : data.dump()) {
    character == '<' ? text += "\\u003c" : text += character;
  }
  constexpr std::string_view slot = "REPORT_DATA";
  std::string page{report_template()};
  return page.replace(page.find(slot), slot.size(), text);
}

bool is_report(std::string_view start) {
  return start.find(R"(<meta name="generator" content="stemdb report">)") != std::string_view::npos;
}

}  // namespace stemdb::tools
