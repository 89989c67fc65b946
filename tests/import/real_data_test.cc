#include "tests/import/importing.h"

namespace stemdb::testing {
namespace {

TEST_CASE_FIXTURE(Importing,
                  "the CAVIAR lobby" * doctest::skip(data_file("caviar/lobby.csv").empty())) {
  const std::string file = shell_word(data_file("caviar/lobby.csv").string());
  const std::string rows = succeed("tail -n +2 " + file + " | tr -d '\\r'");
  succeed("stemdb import s " + file);
  succeed("stemdb import t " + file + " --schema " +
          shell_word(data_file("caviar/lobby.toml").string()));
  CHECK((succeed("stemdb dump s --format csv | tail -n +2 | cut -d, -f2,4-") == rows));
  CHECK((succeed("stemdb dump t --format csv | tail -n +2 |"
                 "awk -F, -v OFS=, '{print $2,$11,$4,$5,$9,$10,$6,$7,$8}'") == rows));
  for (const std::string store : {"s", "t"}) {
    const std::string hit = succeed("stemdb recall -k 1 --format jsonl " + store +
                                    " activity=fighting position=150,150 time=2017-01-02T10:00");
    CHECK(contains(hit, R"("activity":"fighting")"));
  }
}

TEST_CASE_FIXTURE(Importing,
                  "an ARAS home" * doctest::skip(data_file("aras/house_a.csv").empty())) {
  const std::string file = shell_word(data_file("aras/house_a.csv").string());
  succeed("stemdb import s " + file);
  const std::string last_shower = succeed("grep '^2013-01-0.*,r1,Having Shower' " + file +
                                          " | tail -n 1 | cut -c 1-20 | tr -d '\\n'");
  REQUIRE(last_shower.size() == 20);
  CHECK(contains(succeed("stemdb between s .. 2013-01-09 --where resident=r1 --where "
                         "'activity=Having Shower' --reverse --limit 1"),
                 last_shower));
}

}  // namespace
}  // namespace stemdb::testing
