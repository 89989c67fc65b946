// Where tests write, and where they find real data.
#pragma once

#include <filesystem>
#include <string_view>

#include "tools/demo/temporary_folder.h"

namespace stemdb::testing {

using Scratch = tools::TemporaryFolder;

/// The file under the folder that STEMDB_DATA names, or an empty path if it is not there. A test
/// that needs it says `* doctest::skip(data_file("...").empty())`.
std::filesystem::path data_file(std::string_view relative);

/// Whether STEMDB_LONG_TESTS asks for the long form of the seeded tests.
bool long_tests();

}  // namespace stemdb::testing
