// Recall and count over many stores at once. docs/cli.md has examples.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stemdb/export.h"
#include "stemdb/store.h"

namespace stemdb {

struct FleetHit : Hit {
  std::string store{};  ///< Its name. The event's id and nodes are those that it has there.
  Duration gap{};       ///< From the cued time, if there is one. It breaks ties.
};

/// Each with the name of the first store that has it.
using FleetSchemas = std::vector<std::pair<std::string, Schema>>;

struct FleetOptions {
  /// Defines `time_of_day` and local days. It is needed if the stores' zones differ.
  std::optional<std::string> zone{};
  Scope scope{};         ///< As for Store::scoped.
  unsigned threads = 1;  ///< How many stores a recall may search at once.
  /// For a part of a fleet: the schemas() of all the parts, in order.
  FleetSchemas schemas{};
};

/// What a cue's scores depend on in some stores. Its size does not grow with their number.
struct STEMDB_API Survey {
  /// Behind an automatic scale: a value's parts for each hash. See docs/score.md.
  struct Sample {
    std::vector<std::uint64_t> hashes{};
    std::vector<double> values{};
  };
  /// Behind the weights of words.
  struct Words {
    std::uint64_t events = 0;
    std::vector<std::uint64_t> holders{};  ///< For each word.
  };

  /// Takes in that of other stores, for the same cue.
  void add(const Survey& other);

  std::map<std::string, Sample> samples{};  ///< By channel.
  std::map<std::string, Words> words{};     ///< By channel.
};

/// Answers exactly as one store would that was given all the events of the first store, then those
/// of the second, and so on. There `_store` is a symbol with the store's name, for `by`,
/// `until_next`, `distinct` and `latest`. It refuses a context, and terms on ids and nodes.
///
/// Cheap to copy, and safe to share between threads. Each question sees each store's latest commit.
class STEMDB_API Fleet {
 public:
  struct Member {
    std::string name{};
    std::shared_ptr<const Reader> reader{};  ///< A store, snapshot or recorder.
  };

  /// The names must differ, and so must the readers.
  explicit Fleet(std::vector<Member> members, FleetOptions options = {});
  /// Opens the stores of find_stores(), to read.
  static Fleet open(const std::vector<std::filesystem::path>& paths, FleetOptions options = {});

  [[nodiscard]] const std::vector<Member>& members() const { return *members_; }
  /// Every channel and field that any store has, in the order of their first appearance.
  [[nodiscard]] Schema schema() const;
  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] bool has_label(std::string_view channel, std::string_view label) const;

  [[nodiscard]] std::vector<FleetHit> recall(const Cue& cue) const;
  [[nodiscard]] std::vector<Group> count(const Counting& counting = {}) const;

  // A fleet that is spread over processes is asked part by part, in three rounds.

  /// Those that differ.
  [[nodiscard]] FleetSchemas schemas() const;
  /// Refuses what parts cannot answer each alone: `apart`, `latest` without `_store`, and
  /// `distinct` in a set.
  [[nodiscard]] Survey survey(const Cue& cue) const;
  /// This part's best, given the surveys of all parts added up. It skips none of them.
  [[nodiscard]] std::vector<FleetHit> recall(const Cue& cue, const Survey& whole) const;

 private:
  std::shared_ptr<const std::vector<Member>> members_;
  FleetOptions options_;
};

/// Names and paths. A folder stands for the files in it that end in .stem, in order of name. A
/// store is named by its path, or by its file's name if its folder is all that is given. Throws
/// not_found for a folder without stores, and invalid_argument if a file comes twice.
STEMDB_API std::vector<std::pair<std::string, std::filesystem::path>> find_stores(
    const std::vector<std::filesystem::path>& paths);

}  // namespace stemdb
