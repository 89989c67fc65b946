// Scales that nobody stated, as the command shows them.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <random>

#include "tests/support/cli.h"

namespace stemdb::testing {
namespace {

TEST_CASE_FIXTURE(Cli, "the nearest values come first, after one import or several") {
  write("first.csv", "time,depth\n2024-05-13 08:00,20\n");
  write("rest.csv", "time,depth\n2024-05-14 08:00,25\n2024-05-15 08:00,35\n2024-05-16 08:00,300\n");
  succeed(
      "stemdb import a first.csv; stemdb import a rest.csv; stemdb import b first.csv rest.csv");
  const auto depths = [&](const std::string& cue) {
    return succeed("stemdb recall a " + cue + " --format csv | cut -d, -f5 | tr '\\n' ' '");
  };
  CHECK(depths("depth=28") == "depth 25 35 20 300 ");
  CHECK(depths("depth=-1e12") == "depth 20 25 35 300 ");
  const std::string cue = " depth=28 time=2024-05-16 --explain";
  CHECK(succeed("stemdb recall a" + cue) == succeed("stemdb recall b" + cue));
}

TEST_CASE_FIXTURE(Cli, "a vector's parts share one scale") {
  write("a.csv", "time,x,y,z\n2024-01-01,0,0,0.002\n2024-01-02,20,15,0\n2024-01-03,50,40,0.001\n");
  succeed("stemdb import s a.csv");
  CHECK(succeed("stemdb recall s position=0,0,0 --format csv | cut -d, -f1") == "_id\n1\n2\n3\n");
}

TEST_CASE_FIXTURE(Cli, "a few fixes at 0,0 do not merge a city's places") {
  std::mt19937 random{1};
  std::string rows = "time,x,y\n";
  for (int i = 0; i < 3000; ++i) {
    rows += fmt::format("{},{:.5f},{:.5f}\n", 1'700'000'000 + i,
                        14.3 + i % 6 * 0.04 + random() % 50 * 1e-5, 50 + i % 2 * 0.1);
  }
  write("a.csv", rows + "1700005000,0,0\n1700005001,0,0\n1700005002,0,0\n");
  write("f.toml", "[fields.place]\nchannels = ['position']\n");
  CHECK(contains(shell("stemdb import s a.csv --schema f.toml").err, "place has 7 new nodes"));
  CHECK(contains(succeed("stemdb recall s --in place position=200,50.1 -k 1"), "14.5"));
}

TEST_CASE_FIXTURE(Cli, "the scale in force is shown, and a stated one can be freed") {
  write("a.csv", "time,depth\n2024-05-14,10\n2024-05-15,30\n");
  succeed("stemdb import s a.csv");
  const auto check_shown = [&](const std::string& text, const std::string& json) {
    CHECK(contains(succeed("stemdb info s | grep depth"), text + '\n'));
    CHECK(contains(succeed("stemdb info s --format jsonl"), json));
    CHECK(contains(succeed("stemdb recall s depth=11 --explain"), "(scale " + text + ')'));
    CHECK(contains(succeed("stemdb recall s depth=11 --explain --format jsonl"), json));
  };
  check_shown("20 auto", R"("scale":[20],"auto_scale":true)");
  succeed("stemdb schema s --scale depth=2");
  check_shown("2", R"("scale":[2],"auto_scale":false)");
  refuses("stemdb recall s depth=11 --scale depth=auto", "one cue takes a number", 2);
  CHECK_FALSE(contains(succeed("stemdb schema s --scale depth=auto"), "scale = 2"));
  check_shown("20 auto", R"("scale":[20],"auto_scale":true)");
}

}  // namespace
}  // namespace stemdb::testing
