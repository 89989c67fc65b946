// Fields from the command line. docs/learning.md, which is run too, has the common cases.
#include <doctest/doctest.h>

#include "stemdb/store.h"
#include "tests/support/cli.h"

namespace stemdb::testing {
namespace {

TEST_CASE_FIXTURE(Cli, "a field without a scale learns with that of the whole import") {
  std::string rows = "time,x\n";
  for (int row = 0; row < 150'000; ++row) rows += "2020-01-01," + std::to_string(row / 150) + '\n';
  write("a.csv", rows);
  write("open.toml", "[fields.band]\nchannels = ['x']\n");
  succeed("stemdb import open.stem a.csv --schema open.toml");
  const double scale = Store::open(path("open.stem")).info().channels.at(3).scale.at(0);
  CHECK(scale == doctest::Approx(999).epsilon(0.05));
  write("fixed.toml", "[channels.x]\nkind = 'number'\nscale = " + std::to_string(scale) + '\n' +
                          read("open.toml"));
  succeed("stemdb import fixed.stem a.csv --schema fixed.toml");
  const std::string nodes = succeed("stemdb dump open.stem --in band");
  CHECK(contains(nodes, "..999"));
  CHECK(nodes == succeed("stemdb dump fixed.stem --in band"));

  write("absent.toml", "[channels.y]\nkind = 'number'\n[fields.f]\nchannels = ['y']\n");
  refuses("stemdb import absent.stem a.csv --schema absent.toml", "needs a scale for channel 'y'");
  CHECK_FALSE(std::filesystem::exists(path("absent.stem")));
}

TEST_CASE_FIXTURE(Cli, "every kind of extent prints in every format, and labels stay text") {
  write("a.jsonl",
        R"({"time":"2020-01-01T23:00:00Z","who":"=1+1","tags":["a","b"],"n":-3,"on":[true,false]})"
        "\n"
        R"({"time":"2020-01-02T01:00:00.5Z","who":"=1+1","tags":["a"],"n":5,"on":[true,true]})"
        "\n");
  write("s.toml",
        "[fields.f]\nchannels = ['who', 'tags', 'n', 'on', 'time_of_day']\nvigilance = 0\n"
        "beta = [1, 0.5, 1, 1, 1]\n[fields.g]\nchannels = ['f', 'time']\nvigilance = 0\n");
  succeed("stemdb import s.stem a.jsonl --schema s.toml");
  CHECK(
      succeed("stemdb dump s.stem --in f --format jsonl") ==
      R"({"_id":0,"_events":2,"who":{"=1+1":1},"tags":{"a":1,"b":0.5},"n":{"low":-3,"high":5},)"
      R"("on":{"low":[1,0],"high":[1,1]},"time_of_day":{"low":"23:00:00","high":"01:00:00.500000"},)"
      R"("_first":"2020-01-01T23:00:00Z","_last":"2020-01-02T01:00:00.500Z"})"
      "\n");
  CHECK(succeed("stemdb complete s.stem --in f tags=a --format csv") ==
        "_ids,_events,who,tags,n,on,time_of_day\n"
        R"(0,2,"{""=1+1"":1}","{""a"":1,""b"":0.5}",'-3..5,1?,23:00:00..01:00:00.500000)"
        "\n");
  CHECK(contains(succeed("stemdb dump s.stem --in f"), "a|b (0.5)"));
  CHECK(contains(succeed("stemdb recall s.stem --in g n=0 --explain --format csv"),
                 ",2,0,2020-01-01T23:00:00Z..2020-01-02T01:00:00.500Z,"));

  refuses("stemdb dump s.stem --in h", "there is no field 'h'; the fields are f, g", 2);
  refuses("stemdb recall s.stem n=1 --through h", "there is no field 'h'", 2);
  refuses("stemdb recall s.stem --in f time=2020", "does not learn from 'time'", 2);
  refuses("stemdb recall s.stem --in f --like 1", "is for events", 2);
  refuses("stemdb recall s.stem --in f n=1 --weight who=2", "does not score", 2);
  refuses("stemdb complete s.stem n=1", "--in", 2);
}

TEST_CASE_FIXTURE(Cli, "the demo learns that people rest at the sofa in the morning") {
  const std::string demo = succeed("stemdb demo");
  CHECK(contains(demo.substr(demo.find("in the morning?"), 400), "resting"));
}

}  // namespace
}  // namespace stemdb::testing
