#include <doctest/doctest.h>

#include "tests/support/cli.h"
#include "tools/cli/command.h"

namespace stemdb::testing {
namespace {

struct SmallStore : Cli {
  SmallStore() {
    write("a.csv", "time,Who,x,y\n2021-01-01T08:00,ann,1,2\n2021-01-01T09:00,bob,3,4\n");
    succeed("stemdb import s a.csv");
  }
};

void check_help(const Cli& cli, const std::string& parent, const tools::Command& command) {
  const std::string line = parent + ' ' + command.name;
  for (const auto& each : command.subcommands) check_help(cli, line, each);
  if (!command.run) return;
  const std::string help = cli.succeed(line + " --help");
  CHECK_MESSAGE(contains(help.substr(std::min(help.find("Examples:"), help.size())), line), line);
}

TEST_CASE_FIXTURE(Cli, "every command's help has an example of it") {
  for (const auto& command : tools::all_commands()) check_help(*this, "stemdb", command);
}

TEST_CASE_FIXTURE(SmallStore, "help is also a word, where a command is expected") {
  CHECK(succeed("stemdb help") == succeed("stemdb --help"));
  CHECK(succeed("stemdb help episodes list") == succeed("stemdb episodes list --help"));
  CHECK(contains(succeed("cp s help; stemdb dump help"), "ann"));
}

TEST_CASE_FIXTURE(SmallStore, "only the ids, or only some channels, can be asked for") {
  CHECK(succeed("stemdb recall s who=bob --ids --format jsonl") == "{\"_id\":2}\n");
  const std::string names = succeed("stemdb dump s --channels Who --format jsonl");
  CHECK((contains(names, "bob") && !contains(names, "position")));
  CHECK(succeed("stemdb between s .. .. --channels time,who --format jsonl") == names);
  CHECK(contains(shell("stemdb dump s --channels whom").err, "--channels"));
}

TEST_CASE_FIXTURE(SmallStore, "an empty table says that it is empty") {
  CHECK(shell("stemdb between s 2019 2020").err == "stemdb: no events\n");
  CHECK(shell("stemdb dump s --where time=2019").err == "stemdb: no events\n");
  CHECK(shell("stemdb between s 2019 2020 --format jsonl").err.empty());
  CHECK(shell("stemdb between s 2021 2021").err.empty());
}

TEST_CASE_FIXTURE(SmallStore, "wrong usage exits with 2, and names the cause") {
  refuses("stemdb", "name a command", 2);
  refuses("stemdb recal s", "no command 'recal'; the commands are import, recall", 2);
  refuses("stemdb episodes lst s", "no command 'lst'; the commands are learn", 2);
  refuses("stemdb episodes list", "STORE is required (see stemdb episodes list --help)", 2);
  refuses("stemdb report s -o ''", "-o takes a file name", 2);
  refuses("stemdb recall s", "give a term", 2);
  refuses("stemdb recall s whoo=ann", "'who'", 2);
  refuses("stemdb recall s position=1", "has 1 part, but position has 2", 2);
  refuses("stemdb recall s who=ann -k -1", "whole number", 2);
  refuses("stemdb recall s who=ann --format xml", "table or jsonl or csv", 2);
  refuses("stemdb recall s who=ann --weight who=-1", "weight", 2);
  refuses("stemdb between s 2022 2021", "TO is before FROM", 2);
}

TEST_CASE_FIXTURE(SmallStore, "a failure exits with 1") {
  refuses("stemdb around s 99", "99");
  refuses("stemdb info a.csv", "a.csv");
  refuses("stemdb dump s >/dev/full", "cannot write to standard output");
}

TEST_CASE_FIXTURE(SmallStore, "no hits is no failure, and an unknown label is mentioned") {
  const Outcome outcome = shell("stemdb recall s who=cat --format jsonl");
  CHECK(outcome.status == 0);
  CHECK(outcome.out.empty());
  CHECK(contains(outcome.err, "no event has the label 'cat' in who"));
  CHECK(contains(shell("stemdb recall s 'who=ann|bob'").err, "repeat the term"));
}

TEST_CASE_FIXTURE(SmallStore, "a term may spell a channel as the file's header did") {
  CHECK(succeed("stemdb recall s Who=bob --format jsonl") ==
        R"({"_id":2,"_score":1,"time":"2021-01-01T09:00:00Z","who":"bob","position":[3,4]})"
        "\n");
}

TEST_CASE_FIXTURE(SmallStore, "reading neither creates nor changes a store") {
  const std::string before = read("s");
  for (const std::string command : {"recall $S who=ann", "between $S .. ..", "around $S 1",
                                    "dump $S", "info $S", "schema $S"}) {
    succeed("S=s; stemdb " + command);
    refuses("S=absent; stemdb " + command, "absent");
  }
  CHECK(read("s") == before);
  CHECK(succeed("ls") == "a.csv\ns\ns-lock\n");
}

TEST_CASE_FIXTURE(SmallStore, "a printed schema makes the same store again") {
  write("more.toml", "[fields.place]\nchannels = [\"position\"]\nvigilance = 0.99\n");
  const std::string schema = succeed(
      "stemdb schema s --apply more.toml --add 'a b=embedding:4' --scale time=90m | tee s.toml");
  CHECK(contains(schema, "[fields.place]\nchannels = [\"position\"]\nvigilance = 0.99\n"));
  CHECK(contains(schema, "scale = \"90m\""));
  CHECK(succeed("stemdb import t a.csv --schema s.toml; stemdb schema t") == schema);
  const std::string dump = succeed("stemdb dump s --format csv | tee dump.csv");
  CHECK(contains(dump, "_nodes.place"));
  CHECK(succeed("stemdb import u dump.csv --schema s.toml; stemdb dump u --format csv") == dump);
}

TEST_CASE_FIXTURE(Cli, "stored text stays text") {
  write("a.jsonl",
        R"j({"time":"2021-01-01","=a":"\u001b[2J\u009b\u202e","b":"=cmd()","c":["@x"]})j");
  succeed("stemdb import s a.jsonl");
  CHECK(contains(succeed("stemdb dump s"), R"(\u001b[2J\u009b\u202e)"));
  CHECK(contains(succeed("stemdb dump s --format jsonl"), R"(\u001b[2J\u009b\u202e)"));
  CHECK(contains(succeed("stemdb dump s --format csv"), R"(,'=cmd(),"[""@x""]")"));
  write("b.csv", "time\n\x1b[2J\n");
  refuses("stemdb import s b.csv", "\\u001b[2J");
}

TEST_CASE_FIXTURE(Cli, "the demo finds the fight, and overwrites nothing") {
  CHECK(contains(succeed("stemdb demo lobby.stem"), "p7|p12"));
  refuses("stemdb demo lobby.stem", "exists");
  const Outcome cut = shell("stemdb dump lobby.stem | head -n 1");
  CHECK(cut.out.starts_with("_id"));
  CHECK(cut.err.empty());
}

TEST_CASE_FIXTURE(Cli,
                  "the demo keeps the home too, and checks both names before it makes either") {
  write("taken", "mine");
  refuses("stemdb demo lobby.stem taken", "'taken' exists");
  refuses("stemdb demo lobby.stem absent/home.stem", "no folder");
  refuses("stemdb demo lobby.stem ./lobby.stem", "a file each", 2);
  CHECK(succeed("ls") == "taken\n");
  succeed("stemdb demo lobby.stem home.stem");
  CHECK(contains(succeed("stemdb recall lobby.stem activity=fighting objects=p12 objects=p7"),
                 "p7|p12"));
  CHECK(contains(succeed("stemdb episodes show home.stem 23"), "plumber"));
}

}  // namespace
}  // namespace stemdb::testing
