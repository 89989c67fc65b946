// The lines of an archive as plain data, and their JSON. docs/archive.md is the format.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "stemdb/schema.h"
#include "storage/derived/dropped_records.h"
#include "storage/derived/episode_records.h"
#include "storage/derived/node_records.h"

namespace stemdb::engine::upkeep {

inline constexpr std::uint32_t archive_version = 1;

struct StartLine {
  std::uint32_t version = archive_version;
};

struct StoreLine {
  Schema schema{};
  std::uint64_t last_event = 0;  ///< These are the highest ids ever given out.
  std::uint64_t last_mem = 0;
  ScriptVersion last_script = 0;
  EpisodeId last_episode = 0;
};

struct PropertyLine {
  std::string key{};
  std::string value{};
};

struct LabelsLine {
  std::string channel{};
  storage::LabelCode first = 0;
  std::vector<std::optional<std::string>> texts{};  ///< Empty where a label was erased.
};

struct FieldLine {
  std::string name{};
  std::vector<double> scales{};
};

/// Of the field last named.
struct NodeLine {
  NodeId id = 0;
  storage::NodeRecord node{};
};

struct EventLine {
  Event event{};
};

struct MemLine {
  Event event{};
};

/// A storage::DroppedGroup, with names for columns.
struct DroppedLine {
  std::optional<std::string> channel{};  ///< Or a field. Empty if `code` is an episode's id.
  storage::DroppedGroup group{};         ///< Without its columns and `shared`.
  std::map<std::string, std::vector<storage::LabelCode>> shared{};
};

struct EndLine {
  std::optional<std::string> checksum{};
};

/// In the order in which they come, except that each field is followed by its nodes.
using Line =
    std::variant<StartLine, StoreLine, PropertyLine, LabelsLine, FieldLine, NodeLine, EventLine,
                 MemLine, storage::Script, storage::Episode, DroppedLine, EndLine>;

/// Without a line ending. Both throw invalid_argument, also for a line past the limits.
std::string format_line(Line line);
Line parse_line(std::string_view text);

/// Of the lines before the last, each without its ending.
class LineSum {
 public:
  void add(std::string_view line);
  [[nodiscard]] std::string text() const;

 private:
  std::uint64_t sum_ = 0;
};

}  // namespace stemdb::engine::upkeep
