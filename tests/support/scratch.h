// Where tests write, and where they find real data.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "tools/demo/temporary_folder.h"

namespace stemdb::testing {

using Scratch = tools::TemporaryFolder;

/// The file under the folder that STEMDB_DATA names, or an empty path if it is not there. A test
/// that needs it says `* doctest::skip(data_file("...").empty())`.
std::filesystem::path data_file(std::string_view relative);

/// Letters that compress by no more than a third. They are one word, which is quick to index.
std::string noise(std::size_t size, std::uint64_t seed = 0);

/// The file's bytes, and then whatever is compressed anywhere in it, in use or not.
std::string all_that_is_in(const std::filesystem::path& path);

/// Whether STEMDB_LONG_TESTS asks for the long form of the seeded tests.
bool long_tests();

}  // namespace stemdb::testing
