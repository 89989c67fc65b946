// Runs the code in docs/api.md, which must need no other header of the library.
#include <doctest/doctest.h>

#include "stemdb/store.h"
#include "tests/support/scratch.h"

#undef assert
#define assert(condition) CHECK(static_cast<bool>(condition))

namespace {

void tour() {
#include "api_tour.inc"
}

}  // namespace

TEST_CASE("the tour of the API does what it says") {
  const stemdb::testing::Scratch scratch;
  const auto folder = std::filesystem::current_path();
  std::filesystem::current_path(scratch / ".");
  CHECK_NOTHROW(tour());
  CHECK(stemdb::Store::open("lobby.stem").size() == 105);
  std::filesystem::current_path(folder);
}
