// The episode commands, as a user runs them.
#include "tests/support/cli.h"

#include "stemdb/syntax.h"
#include "tests/episodes/month.h"

namespace stemdb::testing {
namespace {

struct Household : Cli {
  Household() {
    std::string csv = "time,who,doing\n";
    for (int day = 10; day <= 20; ++day) {
      const std::string date = "2017-06-" + std::to_string(day);
      csv += date + "T00:00:00Z,ann,sleep\n" + date + "T08:00:00Z,ann,work\n";
      if (day == 20) csv += date + "T12:00:00Z,ann,\033[31mfire\n" + date + "T13:00:00Z,ann,work\n";
      csv += date + "T18:00:00Z,ann,rest\n";
    }
    write("home.csv", csv);
    succeed("stemdb import h.stem home.csv");
    CHECK(says("learn h.stem --observe doing --actor who --time ..2017-06-19", "10 episodes"));
  }

  bool says(const std::string& words, const std::string& text) const {
    const std::string out = succeed("stemdb episodes " + words);
    const bool found = out.find(text) != std::string::npos;
    if (!found) MESSAGE(out);
    return found;
  }
  int lines(const std::string& script) const { return std::ranges::count(succeed(script), '\n'); }
};

TEST_CASE_FIXTURE(Household, "commands: from events to mems and back") {
  CHECK(says("consolidate h.stem --exact", "Added 11 episodes"));
  CHECK(says("consolidate h.stem", "11 unchanged"));
  CHECK(says("scripts h.stem --format csv", "1,doing,"));
  CHECK(says("list h.stem --by surprise --limit 1 --format jsonl", R"({"episode":11,)"));
  CHECK(says("show h.stem 11 --format jsonl",
             R"(fire","from":"2017-06-20T12:00:00Z","to":"2017-06-20T13:00:00Z","timed":true,)"
             R"("source":"remembered")"));
  CHECK(says("show h.stem 3", "inferred"));
  CHECK(says("show h.stem 3 --assume doing=rest@2017-06-12T09:00", "assumed"));
  CHECK(succeed("stemdb episodes show h.stem 11").find('\033') == std::string::npos);
  CHECK(lines("stemdb episodes watch h.stem --time 2017-06-20 --format jsonl") == 5);
}

TEST_CASE_FIXTURE(Household, "commands: nothing is deleted without --yes") {
  CHECK(says("consolidate h.stem --drop-events", "Would drop 35 events"));
  CHECK(says("consolidate h.stem --drop-events --yes --dry-run", "Would drop"));
  CHECK(lines("stemdb dump h.stem --format jsonl") == 35);
  CHECK(says("consolidate h.stem --budget 0 --drop-events --yes", "Dropped 35 events"));
  CHECK(lines("stemdb dump h.stem --format jsonl") == 0);

  const std::string recall =
      "stemdb recall h.stem who=ann time=2017-06-20 --in mems --format jsonl";
  CHECK(says("forget h.stem --at 2030-01-01", "fire"));
  CHECK(says("pin h.stem 11", "is pinned"));
  CHECK(says("forget h.stem --at 2030-01-01 --yes", "Forgot 0 mems"));
  CHECK(lines(recall) == 1);
  CHECK(lines("stemdb dump h.stem --in mems --format jsonl") == 1);
  CHECK(lines("stemdb between h.stem 2017-06-20 2017-06-20 --in mems --format jsonl") == 1);
  CHECK(says("pin h.stem 11 --remove", "not pinned"));
  CHECK(says("forget h.stem --at 2030-01-01 --yes", "Forgot 1 mem"));
  CHECK(lines(recall) == 0);
}

TEST_CASE_FIXTURE(Household, "commands: a small loss is not rounded away") {
  write("more.csv",
        "time,who,doing\n2017-06-21T00:00:00Z,ann,sleep\n2017-06-21T08:00:05Z,ann,work\n"
        "2017-06-21T18:00:00Z,ann,rest\n");
  succeed("stemdb import h.stem more.csv");
  const std::string drop = "consolidate h.stem --time 2017-06-21 --drop-events --exact";
  CHECK(says(drop + " --tolerance 10s", "99.9%"));
  CHECK(says(drop + " --tolerance 0s", "100.0%"));
}

TEST_CASE_FIXTURE(Household, "commands: watch follows events as they arrive") {
  write("more.csv", "time,who,doing\n2017-06-21T00:00:00Z,ann,dance\n");
  write("late.csv",
        "time,who,doing\n2017-06-20T22:00:00Z,ann,hum\n2017-06-20T23:00:00Z,bob,sing\n");
  succeed(R"(stemdb episodes watch h.stem --time 2017-06-20.. --follow > seen & watcher=$!
    await() { for i in $(seq 200); do grep -q "$1" seen && return; sleep 0.1; done; }
    await rest; stemdb import h.stem more.csv; await dance
    stemdb import h.stem late.csv; await sing; kill $watcher)");
  CHECK(lines("cat seen") == 7);
}

TEST_CASE_FIXTURE(Household, "commands: an odd day says why, and labels stay text") {
  succeed("stemdb episodes consolidate h.stem");
  for (const std::string words : {"list h.stem --by surprise --limit 1", "show h.stem 11"}) {
    CHECK(says(words, "fire is new"));
    CHECK(succeed("stemdb episodes " + words).find('\033') == std::string::npos);
  }
}

TEST_CASE_FIXTURE(Household, "commands: watch goes by the clock") {
  CHECK(lines("stemdb episodes watch h.stem --time 2017-06-19 --every 5h --format jsonl") == 3 + 4);
  CHECK(says("watch h.stem --time 2017-06-20..2017-06-22 --every 1h", "rest has lasted"));
  CHECK(says("watch h.stem --time 2017-06-22 --every 1h", "rest has lasted"));
  // Nothing arrives while it follows.
  write("more.csv", "time,who,doing\n" + Zone{}.format(now() - 72h) + ",ann,work\n");
  succeed(R"(stemdb import h.stem more.csv
    stemdb episodes watch h.stem --time now-4d.. --follow > seen & watcher=$!
    for i in $(seq 200); do grep -q alarm.:true seen && break; sleep 0.1; done; kill $watcher)");
  CHECK(read("seen").find("work has lasted 3 days; usually 10 h") != std::string::npos);
}

TEST_CASE_FIXTURE(Household, "commands: mistakes are named") {
  const auto refuses = [&](const std::string& words, int status, const char* cause) {
    return fail("stemdb episodes " + words, status).find(cause) != std::string::npos;
  };
  CHECK(refuses("learn h.stem --observe doig", 2, "'doing'"));
  CHECK(refuses("learn h.stem --observe doing --gap 1h --per who", 2, "either"));
  CHECK(refuses("learn missing.stem --observe doing", 1, "missing.stem"));
  CHECK(refuses("consolidate h.stem --exact --budget 3", 2, "--exact"));
  CHECK(refuses("consolidate h.stem --budget 4294967296", 2, "too large"));
  CHECK(refuses("consolidate h.stem --script 7", 1, "no script 7"));
  CHECK(refuses("show h.stem 18446744073709551615", 1, "no episode"));
  CHECK(refuses("watch h.stem --every 0s", 2, "--every"));
  CHECK(refuses("learn h.stem --observe doing --per-goal", 2, "goal channel"));
  CHECK(refuses("forget h.stem", 2, "--at"));
  CHECK(refuses("show h.stem 1 --depth 0", 2, "--depth"));
  CHECK(says("list h.stem 2>&1", "consolidate"));
  succeed("stemdb episodes consolidate h.stem");
  CHECK(says("list h.stem --actor bob 2>&1", "none of the episodes matches"));
}

}  // namespace
}  // namespace stemdb::testing
