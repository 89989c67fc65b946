// How sequences and counts are printed for programs, and how their options are refused.
#include <doctest/doctest.h>

#include "tests/support/cli.h"

namespace stemdb::testing {
namespace {

struct Morning : Cli {
  Morning() {
    write("a.csv",
          "time,end,who,act,pulse\n2024-06-03T07:00Z,2024-06-03T07:01:30Z,=ann,wash,60\n2024-06-"
          "03T07:05Z,,=ann,eat,70\n2024-06-03T09:00Z,,,eat,\n");
    succeed("stemdb import s a.csv");
  }
};

TEST_CASE_FIXTURE(Morning, "a sequence's hit as JSON and CSV") {
  const std::string ask = "stemdb recall s act=wake then act=wash --by who --format ";
  CHECK(succeed(ask + "jsonl --next 1") ==
        R"({"_score":0.5,"time":"2024-06-03T07:00:00Z","end":"2024-06-03T07:01:30Z","who":"=ann",)"
        R"("_steps":[null,1],"_next":[{"_id":2,"time":"2024-06-03T07:05:00Z","who":"=ann",)"
        R"("act":"eat","pulse":70}]})"
        "\n");
  CHECK(contains(succeed(ask + "jsonl --explain"), R"("_explain":[null,{"_id":1,"_score":1,)"));
  CHECK(succeed(ask + "csv") ==
        "_score,time,end,who,_steps\n0.5,2024-06-03T07:00:00Z,2024-06-03T07:01:30Z,'=ann,\"[null,1]"
        "\"\n");
  CHECK(contains(succeed("stemdb recall s --where who==ann --next 1 --skip 1"), "next"));
}

TEST_CASE_FIXTURE(Morning, "a count's groups as JSON and CSV") {
  CHECK(succeed("stemdb count s --by who --per month --of pulse --format jsonl -k 1") ==
        R"({"who":"=ann","_period":"2024-06-01T00:00:00Z","_events":2,"_covered":90,)"
        R"("_first":"2024-06-03T07:00:00Z","_last":"2024-06-03T07:05:00Z",)"
        R"("pulse":{"least":60,"mean":65,"greatest":70}})"
        "\n");
  CHECK(succeed("stemdb count s --by who --format csv | cut -d, -f1-3") ==
        "who,_events,_covered\n'=ann,2,90\n,1,\n");
  CHECK(contains(succeed("stemdb count s --where act=eat 2>&1"), "--until-next"));
}

TEST_CASE_FIXTURE(Morning, "options that do not go together are refused") {
  refuses("stemdb recall s act=wash then", "'then' needs a term on each side", 2);
  refuses("stemdb recall s act=wash then act=eat --like 1", "not both", 2);
  refuses("stemdb recall s act=wash then act=eat --ids", "--ids is not for sequences", 2);
  refuses("stemdb recall s --like-span 2024 --actor =ann", "--actor needs --like-span and --by", 2);
  refuses("stemdb recall s act=wash --within 1m", "--within needs --like", 2);
  refuses("stemdb count s --per fortnight", "is not a period", 2);
  refuses("stemdb count s --gap 1m", "--gap needs --until-next", 2);
  refuses("stemdb count s --by actt", "did you mean 'act'", 2);
}

}  // namespace
}  // namespace stemdb::testing
