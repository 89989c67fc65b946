// Renames channels, drops them and changes their kinds. docs/import.md says what converts.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "stemdb/episode_types.h"
#include "stemdb/export.h"
#include "stemdb/store.h"

namespace stemdb {

/// Every name is one that the store has before the alteration, so two can be swapped. Messages name
/// the members as `stemdb alter` does: --allow-loss is `allow_loss`.
struct Alteration {
  std::map<std::string, std::string> rename{};  ///< Channels and fields, each with its new name.
  /// Channels and fields. A field must go if what it learns from is dropped or converted.
  std::vector<std::string> drop{};
  /// Channels as they are to be. With 0 dimensions, they get as many as most values have. Settings
  /// that are left empty stay as they are, where they still apply.
  std::vector<Channel> kind{};
  std::vector<std::string> missing{};  ///< In those channels, values that mean no value.

  /// Scripts that use what is dropped or converted go, with their episodes. Otherwise they cause a
  /// refusal.
  bool drop_scripts = false;
  /// Values that do not convert are lost, and so are episodes of those scripts whose events were
  /// dropped. Otherwise either causes a refusal, though not in a preview.
  bool allow_loss = false;
  bool preview = false;  ///< Reports what would happen, and changes nothing.
};

struct Altered {
  /// A value that does not convert.
  struct Misfit {
    std::string text{};  ///< Cut short if it is long.
    std::uint64_t count = 0;
    EventId event = 0;  ///< The earliest that has it.

    bool operator==(const Misfit&) const = default;
  };

  struct Conversion {
    Channel before{};
    Channel after{};
    std::uint64_t converted = 0;
    std::uint64_t rounded = 0;  ///< Those of them that float32 cannot hold exactly.
    std::uint64_t missing = 0;
    std::uint64_t unconverted = 0;
    /// The commonest few, in that order. Among many thousands, it may miss one that is not common.
    std::vector<Misfit> misfits{};

    bool operator==(const Conversion&) const = default;
  };

  std::map<std::string, std::string> renamed{};
  std::map<std::string, std::uint64_t> dropped{};  ///< How many events had each channel or field.
  std::vector<Conversion> conversions{};

  /// These use something that is renamed, and follow it.
  std::vector<std::string> fields{};
  std::vector<ScriptVersion> scripts{};

  std::vector<ScriptVersion> dropped_scripts{};
  std::uint64_t dropped_episodes = 0;
  std::uint64_t lost_episodes = 0;  ///< Those of them whose events were dropped.
  /// Records of dropped events that lose a label or node, by which they can then not be deleted.
  std::uint64_t tallies = 0;

  /// Whether the store already is as was asked.
  [[nodiscard]] bool empty() const {
    return renamed.empty() && dropped.empty() && conversions.empty();
  }
  /// Whether it needs Alteration::allow_loss.
  [[nodiscard]] bool loses() const {
    for (const Conversion& each : conversions) {
      if (each.unconverted != 0) return true;
    }
    return lost_episodes != 0;
  }
  bool operator==(const Altered&) const = default;
};

/// One write, in bounded memory, that keeps all ids, times and other channels. Unless it only
/// renames, it writes every event anew, and the old bytes stay in the file's free space until
/// compact(). Throws not_found or invalid_argument, and refuses a scoped handle.
STEMDB_API Altered alter(Store& store, const Alteration& alteration);
/// The same as part of a write, whose earlier changes it sees. A refusal leaves the writer as it
/// was.
STEMDB_API Altered alter(Writer& writer, const Alteration& alteration);

}  // namespace stemdb
