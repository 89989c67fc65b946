// What the commands for upkeep print, and how they end.
#include "tests/reliability/soundness.h"
#include "tests/support/cli.h"

namespace stemdb::testing {
namespace {

struct HouseholdCli : Cli {
  HouseholdCli() { write("s.stem", household_bytes()); }
};

TEST_CASE_FIXTURE(HouseholdCli, "delete needs a clear choice, and --yes") {
  for (const char* choice :
       {"", "--id 60 --where person=ann", "--all --to now", "--id 6o", "--id ''", "--from ''",
        "--where ''", "--where persn=ann", "--from 2022-01-01 --to 2021-01-01"}) {
    fail(std::string{"stemdb delete s.stem --yes "} + choice, 2);
  }
  refuses("stemdb delete s.stem --id 60,9999 --yes", "no event with id 9999");
  const std::string preview = succeed("stemdb delete s.stem --from 2021-03-08 --to 2021-03-08");
  for (const char* part : {"Would delete:\n  16 events, from 2021-03-08T07:", "2 episodes",
                           "the extents of", "the routines learned by 1 script, by version: 1"}) {
    CHECK_MESSAGE(contains(preview, part), preview);
  }
  CHECK(read("s.stem") == household_bytes());
  succeed("stemdb delete s.stem --id 60,61 --id 62 --yes");
  CHECK(check(path("s.stem")).contents.events == 93);
}

TEST_CASE_FIXTURE(HouseholdCli, "an archive passes through a pipe") {
  succeed("stemdb dump s.stem --all | stemdb restore r.stem -; stemdb backup r.stem b.stem");
  CHECK(archive_of(path("b.stem")) == archive_of(path("s.stem")));
  refuses("stemdb dump s.stem --format jsonl | stemdb restore x.stem -", "not an archive");
  refuses("stemdb restore x.stem none.jsonl", "No such file");
  refuses("stemdb dump s.stem --all --where person=ann", "whole store", 2);
}

TEST_CASE_FIXTURE(HouseholdCli, "a backup is not piped, and does not remove its source") {
  refuses("stemdb backup s.stem -", "standard output", 2);
  write("t.stem.stemdb-partial", household_bytes());
  refuses("stemdb backup t.stem.stemdb-partial t.stem", "would remove");
  refuses("stemdb check t.stem.stemdb-partial --salvage t.stem", "would remove");
  CHECK(read("t.stem.stemdb-partial") == household_bytes());
}

TEST_CASE_FIXTURE(HouseholdCli, "a salvage that finds only the empty first commit fails") {
  succeed("stemdb backup s.stem b.stem");
  const std::string bytes = read("b.stem");
  write("cut.stem", bytes.substr(0, bytes.size() / 2));
  refuses("stemdb check cut.stem --salvage r.stem", "nothing is left of earlier commits");
  CHECK_FALSE(std::filesystem::exists(path("r.stem")));
}

TEST_CASE_FIXTURE(HouseholdCli, "a salvage that finds the root but no event fails") {
  succeed(
      "stemdb import one.stem - "
      "<<END\ntime,note\n2021-01-01,a\n2021-01-01T00:04:16Z,b\n2021-01-01T00:00:01Z,c\nEND");
  std::string bytes = read("one.stem");
  const auto times = bytes.find(std::string{"\0\0\1\0\0\1\0\0", 8});  // 0, 1 and 256 seconds.
  bytes.at(times) ^= 1;
  write("one.stem", bytes);
  refuses("stemdb check one.stem --salvage r.stem", "none of its events can be found");
}

TEST_CASE_FIXTURE(HouseholdCli, "check lists the time that is affected, and exits with 1") {
  compact(path("s.stem"));
  std::string bytes = read("s.stem");
  bytes.at(bytes.find("day 3, \"step\"")) = 'D';
  write("s.stem", bytes);
  const Outcome outcome = shell("stemdb check s.stem --format jsonl");
  CHECK(outcome.status == 1);
  CHECK(outcome.out.starts_with("{\"from\":\"2021-03-03T07:"));
  CHECK(contains(outcome.out, "\"events\":96,\"fault\":\"events: a column fails its checksum\""));
  CHECK(contains(succeed("stemdb check s.stem --salvage r.stem; stemdb check r.stem"), "'note'"));
}

TEST_CASE_FIXTURE(Cli, "a store that is truncated while it is read ends in a message") {
  make_household(path("s.stem"), 30'000);
  const Outcome outcome = shell(
      "{ stemdb dump s.stem --format jsonl; echo status $? >&2; } |"
      "{ read first; truncate -s 0 s.stem; cat >/dev/null; }");
  CHECK_MESSAGE(contains(outcome.err, "cut short while open"), outcome.err);
  CHECK(contains(outcome.err, "status 1\n"));
}

}  // namespace
}  // namespace stemdb::testing
