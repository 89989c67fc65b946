// Runs the code in README.md and docs/api.md, which must need no other header of the library.
#include <doctest/doctest.h>

#include "stemdb/store.h"
#include "tests/support/scratch.h"

#undef assert
#define assert(condition) CHECK(static_cast<bool>(condition))

namespace {

void readme() {
#include "README_example.inc"
}

void tour() {
#include "api_example.inc"
}

}  // namespace

TEST_CASE("the README and the tour of the API do what they say") {
  const stemdb::testing::Scratch scratch;
  const auto folder = std::filesystem::current_path();
  std::filesystem::current_path(scratch / ".");
  CHECK_NOTHROW(readme());
  CHECK_NOTHROW(tour());
  CHECK(stemdb::Store::open("lobby.stem").size() == 105);
  std::filesystem::current_path(folder);
}
