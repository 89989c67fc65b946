#include <doctest/doctest.h>

#include "tests/support/cli.h"
#include "tests/support/household.h"

namespace stemdb::testing {
namespace {

TEST_CASE_FIXTURE(Cli, "a depth that began as a word becomes a number") {
  write("unknown.csv", "time,depth\n2024-05-13 08:00,unknown\n");
  write("more.csv", "time,depth\n2024-05-14 08:00,25\n2024-05-15 08:00,35\n2024-05-16 08:00,300\n");
  succeed("stemdb import s.stem unknown.csv --kind depth=symbol");
  const std::string before = read("s.stem");
  const Outcome preview = shell("stemdb alter s.stem --kind depth=number");
  CHECK(preview.out ==
        "Would alter:\n  depth from symbol to number\n    converted: 0 values\n"
        "    not converted: 1 value\n      'unknown' in event 1\n");
  CHECK(contains(preview.err, "--missing WORD"));
  refuses("stemdb alter s.stem --kind depth=number --yes", "such as 'unknown' in event 1");
  CHECK(read("s.stem") == before);

  succeed("stemdb alter s.stem --kind depth=number --missing unknown --yes");
  succeed("stemdb import s.stem more.csv");
  succeed("stemdb import right.stem unknown.csv more.csv --missing unknown");
  CHECK(succeed("stemdb recall s.stem depth=28") == succeed("stemdb recall right.stem depth=28"));
  CHECK(succeed("stemdb schema s.stem") == succeed("stemdb schema right.stem"));
}

TEST_CASE_FIXTURE(Cli, "later imports find renamed and converted channels") {
  write("a.csv", "time,a,b,Top Speed,x,y\n2024-05-13 08:00,one,two,3,50,14\n");
  succeed("stemdb import s.stem a.csv");
  succeed(
      "stemdb alter s.stem --rename a=b --rename b=a --rename top_speed=speed "
      "--rename position=at --kind position=geo --yes");
  succeed("stemdb import s.stem a.csv --again");
  CHECK(succeed("stemdb dump s.stem --format csv | cut -d, -f4-") ==
        "b,a,speed,at.latitude,at.longitude\none,two,3,50,14\none,two,3,50,14\n");
}

TEST_CASE_FIXTURE(Cli, "after a swap, a file with one of the two columns finds its channel") {
  write("both.csv", "time,a,b\n2024-05-13 08:00,one,two\n");
  write("b.csv", "time,b\n2024-05-14 08:00,two\n");
  succeed("stemdb import s.stem both.csv");
  succeed("stemdb alter s.stem --rename a=b --rename b=a --yes");
  succeed("stemdb import s.stem b.csv");
  CHECK(succeed("stemdb dump s.stem --format csv | cut -d, -f4-") == "b,a\none,two\n,two\n");
}

TEST_CASE_FIXTURE(Cli, "each refusal names the way out") {
  make_household(path("s.stem"));
  std::string command = "stemdb alter s.stem --yes --drop person";
  for (const char* more : {" --drop habit", " --drop-scripts", " --allow-loss"}) {
    refuses(command, more);
    command += more;
  }
  const std::string printed = succeed(command);
  CHECK(contains(printed, "drop person, from 96 events"));
  CHECK(contains(printed, "drop script 1, with 16 episodes"));
  succeed("stemdb check s.stem");
  refuses("stemdb alter s.stem", "say what to change", 2);
  refuses("stemdb alter s.stem --kind note=prose", "unknown kind", 2);
  refuses("stemdb alter s.stem --rename note=a --rename note=b", "twice", 2);
}

TEST_CASE_FIXTURE(Cli, "a preview shows control characters as escapes") {
  write("a.jsonl", R"({"time": "2024-05-13 08:00", "a": "\u001b[2J"})"
                   "\n");
  succeed("stemdb import s.stem a.jsonl");
  const std::string printed = succeed("stemdb alter s.stem --kind a=number");
  CHECK(contains(printed, "[2J"));
  CHECK(!contains(printed, "\x1b"));
}

TEST_CASE_FIXTURE(Cli, "an import with the schema from before a rename is refused") {
  write("old.toml", "[channels.room]\nkind = 'symbol'\n");
  write("f", "time,Room\n2024-05-13,hall\n");
  succeed("stemdb import s f; stemdb alter s --rename room=area --yes");
  refuses("stemdb import s f --again --schema old.toml", "'room' has been renamed 'area'");
  succeed("stemdb import s f --again; stemdb schema s --add room=symbol");
}

}  // namespace
}  // namespace stemdb::testing
