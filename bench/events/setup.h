// What the benchmark's sections share. Each part is made when first needed.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "bench/events/duckdb_peer.h"
#include "bench/events/figures.h"
#include "bench/events/lobby.h"
#include "stemdb/store.h"

namespace stemdb::bench {

class Setup {
 public:
  struct Choices {
    bool quick = false;  ///< A twelfth of the data, and fewer questions.
    std::filesystem::path folder{};
    std::string python{};          ///< One that has DuckDB, if any.
    std::filesystem::path data{};  ///< The folder that holds the real logs, if any.
  };

  explicit Setup(Choices given) : choices(std::move(given)) {}

  /// How much there is of something, given how much a full run has.
  [[nodiscard]] std::size_t scaled(std::size_t full) const {
    return choices.quick ? std::max<std::size_t>(full / 12, 3) : full;
  }
  [[nodiscard]] std::size_t days() const { return scaled(365); }
  /// Removes any store of that name.
  [[nodiscard]] std::filesystem::path new_store(const std::string& name) const;

  /// A new store of that name, from `stemdb import` with those arguments.
  [[nodiscard]] std::filesystem::path import_log(const std::string& name,
                                                 std::vector<std::string> arguments) const;

  /// Empty if it is not in the folder of real logs.
  [[nodiscard]] std::optional<std::filesystem::path> data_file(const char* name) const {
    const auto path = choices.data / name;
    return !choices.data.empty() && std::filesystem::exists(path) ? std::optional{path}
                                                                  : std::nullopt;
  }

  const Batch& year();
  std::filesystem::path year_store() const { return lobby_store("year", days()); }
  std::filesystem::path decade_store() const { return lobby_store("decade", 10 * days()); }
  /// With the year in it. Null without a Python.
  DuckDb* duckdb();

  const Choices choices;

 private:
  std::filesystem::path lobby_store(const std::string& name, std::size_t day_count) const;

  std::optional<Batch> year_;
  std::unique_ptr<DuckDb> duckdb_;
};

/// In one write, a day at a time.
void import_lobby(const std::filesystem::path& path, std::size_t days,
                  const LobbyStyle& style = {});

/// Throws unless the first few cues get the same answers from a scan of every block on two threads.
void expect_pruning_exact(const std::filesystem::path& path, const std::vector<Cue>& cues);

Timing time_cues(const Store& store, const std::vector<Cue>& cues);
std::vector<Cue> cues_of(const std::vector<Question>& questions);

}  // namespace stemdb::bench
