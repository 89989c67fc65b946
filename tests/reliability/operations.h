// The writes that the tests of crashes and failing disks interrupt.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace stemdb::testing {

struct Operation {
  std::string name;
  std::string start;  ///< The file that it begins with. Empty for none.
  /// Opens the store, and makes one commit. It is deterministic.
  std::function<void(const std::filesystem::path&)> run;
  std::string before{};  ///< These are from state_of().
  std::string after{};

  [[nodiscard]] bool compacts() const { return name == "compact" || name == "upgrade"; }
  /// Removes the store and what lies beside it, and puts `start` there.
  void prepare(const std::filesystem::path& path) const;
};

/// Append, import, delete, consolidate, compact, append to and upgrade a store of format 1, create,
/// backup and restore.
const std::vector<Operation>& operations();
/// An import large enough to be staged in several LMDB transactions.
const Operation& staged_import();

/// A digest of everything in the store, which must be sound, or "absent".
std::string state_of(const std::filesystem::path& path);

}  // namespace stemdb::testing
