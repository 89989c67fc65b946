#include "stemdb/store.h"
#include "tests/import/importing.h"

namespace stemdb::testing {
namespace {

TEST_CASE_FIXTURE(Importing, "a bad row is named by file, line, column and cause") {
  const std::string good = "time,end,n,lat,lon\n2021-01-01,,1,2,3\n";
  rejects(good + "2021-01-02,,NaN,2,3\n", "f, line 3, column 'n': 'NaN' is not a finite number");
  rejects(good + "2021-01-02,,12x,2,3\n", "f, line 3, column 'n': '12x' is not a number");
  rejects(good + "2021-02-30,,1,2,3\n", "f, line 3, column 'time': '2021-02-30' is not a day");
  rejects("Date,Time,n\n2021-01-01,08:00,1\n2021-02-30,08:00,1\n",
          "line 3, columns 'Date' and 'Time': ");
  rejects(good + ",,1,2,3\n", "f, line 3, column 'time': the row has no time");
  rejects(good + "2021-01-02,2021-01-01,1,2,3\n", "column 'end': the event ends before it starts");
  rejects(good + "2021-01-02,,1,91,3\n", "column 'lat': 'location' is 91, 3, but needs a latitude");
  rejects(R"({"time":"2021-01-01","embedding":[1e-200,0]})",
          "line 1, column 'embedding': 'embedding' is matched by cosine");
  rejects(good + "2021-01-02,,1,2,\n", "column 'lon': no value");
  rejects(good + "2021-01-02,,1,2\n", "f, line 3: the row has 4 cells, but there are 5 columns");
  rejects(good + "2021-01-02,,1,2,3,4\n", "f, line 3: the row has 6 cells");
  rejects(good + "2021-01-02,,1,2,\"3\n", "f, line 3: a quote is never closed");
  rejects(good + "2021-01-02,,1,\"2\"x,3\n", "f, line 3: cell 4 has a stray quote");

  const std::string json = "{\"time\":\"2021-01-01\",\"v\":[1,2]}\n";
  rejects(json + R"({"time":"2021-01-01","v":[1]})", "line 2, column 'v': the value has 1 part");
  rejects(json + R"({"time":"2021-01-01","v":[1,2],"v":[3,4]})",
          "line 2: the key 'v' is given twice");
  rejects(json + R"({"time":"2021-01-01","v":[1,)", "line 2: not valid JSON");
  rejects("[" + json + R"(,{"time":"soon"}])", "f, item 2, column 'time'");
  rejects("// notes\n" + json, "line 1: not valid JSON");
  rejects("", "f is empty");
  rejects("who,what\nann,tea\n", "--time");
}

TEST_CASE_FIXTURE(Importing, "a bad schema is named by line and column") {
  write("s.toml", "[channels.a]\nkind = \"number\"\nscael = 2\n");
  rejects("time,a\n2021-01-01,1\n", "s.toml, line 3, column 1: unknown key 'scael'",
          "--schema s.toml");
  write("s.toml", "[fields.f]\nchannels = [\"b\"]\n");
  rejects("time,a\n2021-01-01,1\n", "'b'", "--schema s.toml");
}

TEST_CASE_FIXTURE(Importing, "a failure after many rows leaves things as they were") {
  rejects("time,extra\n" + many("2021-01-01,1\n") + "never,1\n", "line 50003");
  write("good", "time,who\n2020-01-01,ann\n");
  succeed("stemdb import s good");
  const std::string before = succeed("stemdb schema s") + events();
  refuses("stemdb import s f", "line 50003");
  CHECK(succeed("stemdb schema s") + events() == before);
  write("other", "time,who\n2020-01-02,bob\n");
  refuses("stemdb import s other absent", "absent: No such file");
  succeed("stemdb import s other --dry-run; stemdb import new other --dry-run; test ! -e new");
  CHECK(succeed("stemdb schema s") + events() == before);
  refuses("stemdb import good other", "good");
  CHECK(read("good") == "time,who\n2020-01-01,ann\n");
}

TEST_CASE_FIXTURE(Importing, "--skip-bad lists each bad row, and keeps nothing of it") {
  write("f",
        "time,who,n\n2021-01-01,ann,1\n2021-01-02,bob,x\n2021-01-03\nsoon,cat,x\n2021-01-05,dan,"
        "5\n2021-01-06,eve,6\n");
  const Outcome outcome = shell("stemdb import s f --skip-bad");
  for (const char* part : {"skipped f, line 3", "skipped f, line 4", "skipped f, line 5",
                           "imported 3 events into s, without 3 bad rows"}) {
    CHECK_MESSAGE(contains(outcome.err, part), outcome.err);
  }
  CHECK(contains(events(), R"({"time":"2021-01-05T00:00:00Z","who":"dan","n":5})"));
  CHECK(!Store::open(path("s")).has_label("who", "bob"));
  rejects("time,who\nsoon,ann\n", "every row is bad", "--skip-bad");
}

TEST_CASE_FIXTURE(Importing, "a file is not imported twice") {
  const auto size = [&] { return Store::open(path("s")).size(); };
  write("f", "time\n2021-01-01\n");
  refuses("stemdb import s f f", "--again");
  succeed("stemdb import s f; cp f copy");
  refuses("stemdb import s copy", "already imported");
  refuses("cat f | stemdb import s -", "already imported");
  CHECK(size() == 1);
  succeed("echo 2021-01-02 >> f; stemdb import s f");
  CHECK(size() == 2);
  succeed("stemdb import s f --again");
  CHECK(size() == 4);
}

TEST_CASE_FIXTURE(Importing, "input past a limit is refused") {
  refuses("(echo time; yes x | tr -d '\\n') | stemdb import s -",
          "line 2: the line is longer than 32 MiB");
  rejects("time" + std::string(20'000, ',') + "a\n", "more than 20000 cells");
  rejects(R"({"time":"2021-01-01","a":)" + std::string(99, '[') + std::string(99, ']') + "}",
          "nested more than 64 deep");
  rejects("time,a\n2021-01-01," + std::string(4097, 'x'), "the limit is 4096", "--kind a=symbol");
  rejects(R"({"time":"2021-01-01","a":[)" + many("1,") + "1]}", "more than 16384 items");
  std::string header = "time";
  std::string row = "2021-01-01";
  for (int i = 0; i < 1025; ++i) header += ",c" + std::to_string(i), row += ",1";
  rejects(header + '\n' + row, "at most 1024 channels");
}

}  // namespace
}  // namespace stemdb::testing
