// Checking, copying, archiving and erasing. docs/reliability.md says what each one promises.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stemdb/episode_types.h"
#include "stemdb/export.h"
#include "stemdb/store.h"

namespace stemdb {

namespace limits {
/// No event can exceed these; a script would need millions of parameters.
inline constexpr std::size_t archive_line_bytes = std::size_t{512} << 20;
inline constexpr std::size_t archive_line_values = std::size_t{1} << 24;
}  // namespace limits

struct Contents {
  std::uint64_t events = 0;
  std::uint64_t labels = 0;
  std::uint64_t nodes = 0;
  std::uint64_t scripts = 0;
  std::uint64_t episodes = 0;
  std::uint64_t mems = 0;  ///< Those that Episodes::mems() holds.

  bool operator==(const Contents&) const = default;
};

struct Fault {
  std::string what{};              ///< Names the part and the cause.
  std::optional<Interval> span{};  ///< The time affected, where that is known.
  std::uint64_t events = 0;        ///< How many in that time are affected, where that is known.
};

struct Findings {
  std::vector<Fault> faults{};
  Contents contents{};  ///< Of the store that was made, or that was checked and has no faults.
};

// The functions that take a store's path read its latest commit from the file, whatever this
// process has verified before. No content of that file can crash them. All but compact() may run
// beside writers. A `target` must not exist; it appears whole and durable, or not at all.

/// Verifies every page, record, key bound and cross-reference. Damage is reported, not thrown.
STEMDB_API Findings check(const std::filesystem::path& store);

/// Copies what is intact to a new, sound store, and lists what is lost. Events keep their ids.
/// Throws damaged if the schema is lost, or the root of every commit that held anything.
STEMDB_API Findings salvage(const std::filesystem::path& store,
                            const std::filesystem::path& target);

/// Writes a verified, compact copy with the store's permissions.
STEMDB_API Contents backup(const std::filesystem::path& store, const std::filesystem::path& target);
/// The same for a store that is open, or in memory. The copy of the latter is private to its owner.
STEMDB_API Contents backup(const Store& store, const std::filesystem::path& target);

struct Compaction {
  std::uint64_t bytes_before = 0;
  std::uint64_t bytes_after = 0;
};

/// Replaces the store with a file that holds its live records and nothing else. Throws busy if any
/// handle in any process has it open; whoever opens it meanwhile waits.
STEMDB_API Compaction compact(const std::filesystem::path& store);

/// Passes everything in the store, ids included, to `write` as JSON Lines: see docs/format.md.
/// Each call gets one line with its line feed.
STEMDB_API void write_archive(const std::filesystem::path& store,
                              const std::function<void(std::string_view line)>& write);

/// Makes a store from an archive. Throws invalid_argument, naming the line, if the archive is
/// malformed, incomplete or altered.
STEMDB_API Contents restore(std::istream& archive, const std::filesystem::path& target);

/// The events with these ids, or those that the selection yields, but not both. The default deletes
/// nothing.
struct Deletion {
  std::vector<EventId> ids{};
  /// Also reaches the mems, episodes and nodes that stand in for events dropped on consolidation.
  std::optional<Selection> selection{};
  bool preview = false;  ///< Reports what would happen, and changes nothing.
};

struct Deleted {
  struct FieldNodes {
    std::vector<NodeId> removed{};
    std::vector<NodeId> surviving{};  ///< Their extents may still reflect what is deleted.

    bool operator==(const FieldNodes&) const = default;
  };

  std::uint64_t events = 0;
  std::optional<Interval> span{};  ///< Of those events.
  std::uint64_t episodes = 0;
  std::uint64_t mems = 0;
  std::map<std::string, std::uint64_t> labels{};  ///< How many are erased, by channel.
  std::map<std::string, FieldNodes> nodes{};      ///< By field.

  /// These learned from the time in question. They stay, and reflect it in their probabilities.
  std::vector<ScriptVersion> scripts{};
  /// By channel, labels that no stored event has any more, but that stay because other events that
  /// were dropped on consolidation have them, or may have. A scope is not told.
  std::map<std::string, Labels> kept_labels{};
  /// These stay for other dropped events, and their mems may still reflect deleted ones.
  std::vector<EpisodeId> kept_episodes{};
  /// How many records go that told which labels and nodes dropped events had.
  std::uint64_t tallies = 0;

  /// Whether nothing is removed.
  [[nodiscard]] bool empty() const {
    return events == 0 && episodes == 0 && mems == 0 && tallies == 0 && labels.empty() &&
           std::all_of(nodes.begin(), nodes.end(),
                       [](const auto& field) { return field.second.removed.empty(); });
  }
  bool operator==(const Deleted&) const = default;
};

/// One write that removes events, and the labels, nodes, episodes and mems that only they
/// supported. Their bytes stay in the file's free space until compact(). Throws not_found, and
/// deletes nothing, if an id is not there.
STEMDB_API Deleted delete_events(Store& store, const Deletion& deletion);
/// The same as part of a write, whose earlier changes it sees.
STEMDB_API Deleted delete_events(Writer& writer, const Deletion& deletion);

}  // namespace stemdb
