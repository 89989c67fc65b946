// The hits of a sequence. JSON nests their events, and a table or CSV gives each a row of its own.
#include <algorithm>

#include "io/text/csv_cell.h"
#include "io/text/text.h"
#include "tools/output/event_layout.h"
#include "tools/output/results.h"

namespace stemdb::tools {
namespace {

Formatted steps_cell(const SequenceHit& hit, Format format) {
  const std::string ids = joined(hit.steps, ",", [&](const std::optional<Hit>& step) {
    return step ? std::to_string(step->event.id) : format == Format::table ? "-" : "null";
  });
  if (format == Format::table) return {io::shorten(ids, 60)};
  return {format == Format::csv ? io::csv_cell('[' + ids + ']') : '[' + ids + ']'};
}

class SequencePrinter {
 public:
  SequencePrinter(Format format, const Schema& schema, const Sequence& sequence, bool explain)
      : events_{format, schema},
        event_names_(events_.names()),
        sequence_(sequence),
        explain_(explain),
        names_(column_names()),
        printer_(format, names_) {}

  void add(const SequenceHit& hit) {
    const Format format = events_.format;
    Cells row(names_.size());
    put(row, "_score", score_cell(hit.score));
    put(row, "time", time_cell(hit.time, events_.zone, format));
    put(row, "end", time_cell(hit.end, events_.zone, format));
    put(row, "_steps", steps_cell(hit, format));
    if (const auto& by = sequence_.by; by && hit.label)
      put(row, label_column(*by), label_cell(*hit.label, events_.schema.find_channel(*by), format));
    if (format == Format::jsonl) {
      if (sequence_.next != 0)
        put(row, "_next",
            json_array(hit.next, [&](const Event& event) { return json_of(event, nullptr); }));
      if (explain_)
        put(row, "_explain", json_array(hit.steps, [&](const std::optional<Hit>& step) {
              return step ? json_of(step->event, &*step) : "null";
            }));
      return printer_.add(row);
    }
    printer_.add(row);
    for (std::size_t step = 0; step < hit.steps.size() && explain_; ++step) {
      if (const auto& matched = hit.steps[step])
        add_event(Datum{step + 1}, matched->event, &*matched);
    }
    for (const Event& event : hit.next) add_event("next", event, nullptr);
  }

  void finish() { printer_.finish("no hits"); }

 private:
  [[nodiscard]] bool has_event_rows() const {
    return events_.format != Format::jsonl && (explain_ || sequence_.next != 0);
  }

  [[nodiscard]] std::string label_column(const std::string& by) const {
    const bool is_node = events_.format == Format::csv && events_.schema.find_field(by) != nullptr;
    return is_node ? "_nodes." + by : by;
  }

  [[nodiscard]] Names column_names() const {
    Names names{"_score", "time", "end"};
    if (has_event_rows()) {
      names = {"_score", "_step"};
      names.insert(names.end(), event_names_.begin(), event_names_.end());
    } else if (sequence_.by) {
      names.push_back(label_column(*sequence_.by));
    }
    names.emplace_back("_steps");
    if (events_.format == Format::jsonl) names.emplace_back("_next");
    if (explain_) names.emplace_back("_explain");
    return names;
  }

  void put(Cells& row, const std::string& name, Datum cell) const {
    row.at(std::ranges::find(names_, name) - names_.begin()) = std::move(cell);
  }

  [[nodiscard]] Datum score_cell(double score) const {
    return events_.format == Format::table ? Datum{three_decimals(score)} : Datum{score};
  }

  [[nodiscard]] std::string json_of(const Event& event, const Hit* hit) const {
    Cells cells = events_.cells(event);
    JsonMembers members;
    for (std::size_t i = 0; i < cells.size(); ++i)
      members.emplace_back(event_names_[i], std::move(cells[i]));
    if (hit != nullptr) {
      members.emplace(members.begin() + 1, "_score", hit->score);
      members.emplace_back("_explain", matches_cell(hit->matches, Format::jsonl));
    }
    return json_object(members).text;
  }

  void add_event(Datum step, const Event& event, const Hit* hit) {
    Cells row = events_.cells(event);
    row.insert(row.begin(), {Datum{}, std::move(step)});
    row.resize(names_.size());
    if (hit != nullptr) put(row, "_explain", matches_cell(hit->matches, events_.format));
    printer_.add(row);
  }

  EventLayout events_;
  Names event_names_;
  const Sequence& sequence_;
  bool explain_;
  Names names_;
  Printer printer_;
};

}  // namespace

void print_hits(Format format, const Schema& schema, const Sequence& sequence,
                const std::vector<SequenceHit>& hits, bool explain) {
  SequencePrinter printer{format, schema, sequence, explain};
  for (const SequenceHit& hit : hits) printer.add(hit);
  printer.finish();
}

}  // namespace stemdb::tools
