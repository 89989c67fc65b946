// Files that could be read wrongly without anyone noticing.
#include "tests/import/importing.h"

namespace stemdb::testing {
namespace {

TEST_CASE_FIXTURE(Importing, "a log that was imported in the middle of a line") {
  write("f", "time,n\n2021-01-01,12");
  succeed("stemdb import s f; printf '\\n2021-01-02,5' >> f; stemdb import s f");
  succeed("printf '6\\n2021-01-03,7\\n2021-01' >> f");
  refuses("stemdb import s f", "line 5");
  const Outcome outcome = shell("stemdb import s f --skip-bad");
  CHECK(contains(outcome.err, "line 3: the line was imported while half written"));
  succeed("printf -- '-04,8\\n' >> f; stemdb import s f");
  CHECK(succeed("stemdb dump s --format csv | cut -d, -f4") == "n\n12\n5\n7\n8\n");

  write("g", "time,n\n2021-01-01,12");
  refuses("stemdb import t g; printf '3\\n' >> g; stemdb import t g", "half written");
}

TEST_CASE_FIXTURE(Importing, "a later file that belies a stored kind") {
  write("f", "time,Tag No,with\n2021-01-01,17,ann\n");
  write("g", "time,Tag No\n2021-01-02,12345678901234567891\n");
  write("h", "time,with\n2021-01-03,ann|bob\n");
  succeed("stemdb import s f");
  refuses("stemdb import s g", "--kind tag_no=number");
  refuses("stemdb import s h --skip-bad", "--kind with=symbol");
  succeed("stemdb import s g h --kind tag_no=number --kind with=symbol");
  CHECK(contains(events(), R"("with":"ann|bob")"));

  write("v", R"({"time":"2021-01-01","v":[1,2]})");
  refuses("stemdb import s v; stemdb import s v --again --kind v=cosine", "is already a vector");
}

TEST_CASE_FIXTURE(Importing, "a schema that differs from the store's") {
  write("f", "time,n\n2021-01-01,1\n");
  write("kind.toml", "[channels.n]\nkind = 'symbol'\n");
  write("scale.toml", "[channels.n]\nkind = 'number'\nscale = 9\n[fields.g]\nchannels = ['n']\n");
  write("field.toml", "[fields.g]\nchannels = ['n']\nvigilance = 0.123\n");
  succeed("stemdb import s f; stemdb schema s --scale n=1");
  const std::string again = "stemdb import s f --again --schema ";
  refuses(again + "kind.toml --dry-run", "the store has 'n' as a number");
  CHECK(contains(succeed(again + "scale.toml --dry-run"), "scale = 1\n"));
  const std::string notices = shell(again + "scale.toml").err;
  CHECK(contains(notices, "n keeps the store's scale"));
  CHECK(contains(notices, "g has 1 new node\n"));
  CHECK(contains(shell("stemdb import s f --again").err, "g has 0 new nodes"));
  refuses(again + "field.toml --dry-run", "defines field 'g' differently");
}

TEST_CASE_FIXTURE(Importing, "times whose zone is in doubt") {
  const std::string east = "--zone America/New_York";
  rejects("Time (UTC)\n2021-07-01 12:00\n", "--input-zone", east);
  rejects("\"Date Time, GMT-05:00\",n\n2021-07-01 12:00,1\n", "--input-zone");
  CHECK(contains(events_of("time_utc\n2021-07-01 12:00\n"), "T12:00:00Z"));
  CHECK(contains(events_of("time_utc\n2021-07-01 12:00Z\n", east), "T08:00:00-04:00"));

  CHECK(contains(events_of("time\n2021-07-01 12:00\n", east + " --input-zone UTC"), "T08:00"));
  refuses("stemdb import s f --again", "an earlier file's were in UTC; give --input-zone UTC");
  succeed("stemdb dump s --format csv | stemdb import s -");
}

TEST_CASE_FIXTURE(Importing, "a date and a second column") {
  for (const char* text :
       {"Date,Time\n2021-07-01 00:00:00,12:30\n", "GMT Date,GMT Time\n2021-07-01,12:30\n",
        "day,clock\n2021-07-01,12:30\n"}) {
    CHECK_MESSAGE(events_of(text) == "{\"time\":\"2021-07-01T12:30:00Z\"}\n", text);
  }
  const std::string run = "date,duration\n2021-07-01,00:45:00\n";
  rejects(run, "--time date,duration");
  CHECK(contains(events_of(run, "--time date"), R"(T00:00:00Z","duration":"00:45:00")"));
  rejects("date,time\n2021-07-01,1230\n", "does not hold clock times");
  rejects("date,time\n2021-07-01,1625142600\n", "--time");
}

TEST_CASE_FIXTURE(Importing, "dates that could be misread") {
  rejects("time\n2021070112\n2021070113\n", "dates without separators");
  CHECK(contains(events_of("time\n2021070112\n", "--epoch s"), "2034-01-17"));
  rejects("time\n13/01/2021\n01/14/2021\n02/03/2021\n", "--day-first", "--skip-bad");
  CHECK(contains(events_of("time\n5 Sept 2021 2:00\u202FPM\n"), "2021-09-05T14:00"));
  CHECK(contains(events_of("time\n01.02.2021\n", "--month-first"), "2021-01-02"));
}

}  // namespace
}  // namespace stemdb::testing
