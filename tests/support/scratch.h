// Where tests write, and where they find real data.
#pragma once

#include <filesystem>
#include <string_view>

namespace stemdb::testing {

/// A new folder that is removed with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::filesystem::path operator/(std::string_view name) const { return folder_ / name; }

 private:
  std::filesystem::path folder_;
};

/// The file under the folder that STEMDB_DATA names, or an empty path if it is not there. A test
/// that needs it says `* doctest::skip(data_file("...").empty())`.
std::filesystem::path data_file(std::string_view relative);

/// Whether STEMDB_LONG_TESTS asks for the long form of the seeded tests.
bool long_tests();

}  // namespace stemdb::testing
