#include "tests/support/scratch.h"

#include <cstdlib>

namespace stemdb::testing {

std::filesystem::path data_file(std::string_view relative) {
  const char* folder = std::getenv("STEMDB_DATA");
  if (folder == nullptr) return {};
  const auto path = std::filesystem::path{folder} / relative;
  return std::filesystem::exists(path) ? path : std::filesystem::path{};
}

bool long_tests() { return std::getenv("STEMDB_LONG_TESTS") != nullptr; }

}  // namespace stemdb::testing
