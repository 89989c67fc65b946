#include "tests/support/scratch.h"

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

namespace stemdb::testing {

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "stemdb-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), pattern);
  }
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path data_file(std::string_view relative) {
  const char* folder = std::getenv("STEMDB_DATA");
  if (folder == nullptr) return {};
  const auto path = std::filesystem::path{folder} / relative;
  return std::filesystem::exists(path) ? path : std::filesystem::path{};
}

bool long_tests() { return std::getenv("STEMDB_LONG_TESTS") != nullptr; }

}  // namespace stemdb::testing
