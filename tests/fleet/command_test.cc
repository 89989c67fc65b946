// Several stores on the command line. docs/cli.md has the usual cases.
#include <doctest/doctest.h>

#include "tests/support/cli.h"

namespace stemdb::testing {
namespace {

struct TwoBarns : Cli {
  TwoBarns() {
    succeed(R"(mkdir barns site=1
      printf 'time,who\n2024-05-13T23:30Z,ann\n' | stemdb import barns/a.stem - --zone Asia/Tokyo
      printf 'time,who\n2024-05-13T08:00Z,ann\n2024-05-13T09:00Z,bob\n' > b.csv
      stemdb import site=1/b.stem b.csv --zone Asia/Tokyo; stemdb backup site=1/b.stem barns/b.stem)");
  }
};

TEST_CASE_FIXTURE(TwoBarns, "paths are told from terms") {
  const std::string names = " --format csv | sed 's/.*,//' | xargs";
  CHECK(succeed("stemdb recall barns who=ann" + names) == "_store a.stem b.stem\n");
  CHECK(succeed("stemdb recall barns/a.stem site=1/b.stem who=ann" + names) ==
        "_store barns/a.stem site=1/b.stem\n");
  CHECK(succeed("stemdb recall barns/b.stem who=ann --distinct _store" + names) ==
        "_store barns/b.stem\n");
  CHECK(succeed("stemdb recall barns time=2024 --scope who=bob" + names) == "_store b.stem\n");
  refuses("stemdb recall barns/a.stem ann", "is not a term", 2);
  refuses("stemdb recall barns/a.stem c.stem who=ann", "cannot open 'c.stem'");
  refuses("stemdb count barns ./barns/a.stem", "would count twice");
  refuses("stemdb count .", "no file that ends in .stem");
}

TEST_CASE_FIXTURE(TwoBarns, "the zone of a count leaves that of the filters, as in one store") {
  CHECK(contains(succeed("stemdb count barns --where time=2024-05-14 --per day --zone UTC"),
                 "2024-05-13  1"));
  succeed("stemdb import barns/c.stem b.csv");
  refuses("stemdb count barns", "the zone of a.stem is Asia/Tokyo, and that of c.stem is UTC");
  CHECK(contains(succeed("stemdb count barns --per day --zone UTC"), "2024-05-13  5"));
}

TEST_CASE_FIXTURE(TwoBarns, "a scope hides the other events from --until-next") {
  CHECK(contains(succeed("stemdb count barns --scope who=ann --until-next '*'"), "15h30m"));
}

TEST_CASE_FIXTURE(TwoBarns, "what is for one store is refused by name") {
  refuses("stemdb recall barns who=ann then who=bob", "sequences", 2);
  for (const std::string option : {"--like", "--explain-id", "--through", "--in"})
    refuses("stemdb recall barns who=ann " + option + " 1", option + " is for one store", 2);
  refuses("stemdb count barns --where _store=a.stem", "_store takes no term", 2);
  refuses("stemdb count barns --scope who=ann --scope who=bob", "two labels", 2);
  refuses("head -c 9000 barns/a.stem > barns/cut.stem; stemdb count barns", "cut.stem");
}

}  // namespace
}  // namespace stemdb::testing
