// Events and hits on standard output, in the format that the user chose.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "stemdb/cue.h"
#include "stemdb/cursor.h"
#include "stemdb/syntax.h"
#include "tools/formats/record_printer.h"

namespace stemdb::tools {

class EventPrinter {
 public:
  /// Events alone, hits with their score, or hits with how each term matched.
  enum class Detail { events, scores, matches };

  EventPrinter(Format format, Schema schema, Detail detail = Detail::events);

  void add(const Event& event) { add_row(event, nullptr); }
  void add(const Hit& hit) { add_row(hit.event, &hit); }
  /// Returns how many events it added.
  std::uint64_t add(Cursor cursor, std::uint64_t limit = std::numeric_limits<std::uint64_t>::max());
  void finish() { table_.finish(); }

 private:
  [[nodiscard]] std::vector<std::string> header() const;
  void add_row(const Event& event, const Hit* hit);
  void add_table_row(const Event& event, const Hit* hit);
  void append_json(const Event& event, const Hit* hit);
  void append_csv(const Event& event, const Hit* hit);

  Format format_;
  Schema schema_;
  Detail detail_;
  Zone zone_;
  Table table_;
  std::vector<bool> digits_are_labels_;  // By channel.
  std::string line_;
};

/// A value as a table shows it: long ones are cut.
std::string table_cell(const Value& value, const Channel& channel);

/// Such as "activity 1.000, position 0.912 x2, clip 1.000 (filter)".
std::string describe_matches(const std::vector<Match>& matches);
std::string json_matches(const std::vector<Match>& matches);

}  // namespace stemdb::tools
