// Words, corrections and scopes at the command line.
#include <doctest/doctest.h>

#include "tests/support/cli.h"

namespace stemdb::testing {
namespace {

struct Chat : Cli {
  Chat() {
    write("f", R"({"time":"2024-01-01","user":"u1","text":"lives in Paris","tags":["a"],"at":[1,2]}
{"time":"2024-02-01","user":"u=2","text":"lives in Oslo"}
{"time":"2024-03-01","user":"u1","text":"moved to Rome"}
)");
    succeed("stemdb import s f");
  }
};

TEST_CASE_FIXTURE(Chat, "a sentence is a term, and the hit says which words met") {
  CHECK(succeed("stemdb recall s 'text=[Who], then, \"lives\" in Rome=~?' --context 1 --scope "
                "user=u1 -k 1 "
                "--channels user --explain --format csv | cut -d, -f1,5-") ==
        "_id,user,_explain\n3,u1,\"text 0.850 (lives 1 away; rome)\"\n");
  CHECK(contains(succeed("stemdb recall s text='lives abroad' --explain --format jsonl"),
                 R"({"word":"lives","share":0.18)"));
  CHECK(succeed("stemdb recall s text=lives --latest user --ids --format csv") == "_id\n2\n");
  CHECK(succeed("stemdb around s 2 --scope user=u=2 --channels text --format csv") ==
        "_id,time,end,text\n2,2024-02-01T00:00:00Z,,lives in Oslo\n");
  refuses("stemdb dump s --all --scope user=u1", "no other option", 2);
  refuses("stemdb recall s text=x --scope user=", "is empty", 2);
  CHECK(contains(succeed("stemdb schema s --language text=french"), "language = \"french\""));
}

TEST_CASE_FIXTURE(Chat, "replace changes what it is given") {
  CHECK(
      succeed("stemdb replace s 1 'text=*' tags=b tags=c at=3,4 end=2024-01-02 --without user "
              "--format jsonl") ==
      R"({"_id":1,"time":"2024-01-01T00:00:00Z","end":"2024-01-02T00:00:00Z","text":"*","tags":["b","c"],"at":[3,4]})"
      "\n");
  refuses("stemdb replace s 1 at=1..2,3", "not one value", 2);
  refuses("stemdb replace s 1 text=", "--without text", 2);
  refuses("stemdb replace s 1 txt=a", "did you mean 'text'", 2);
  refuses("stemdb replace s 2 text=mine --scope user=u1", "no event with id 2");
  CHECK(contains(succeed("stemdb delete s --all --scope user=u1 --yes"), "1 event,"));
}

}  // namespace
}  // namespace stemdb::testing
