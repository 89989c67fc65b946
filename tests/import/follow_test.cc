// import --follow, and times that count from zero.
#include <doctest/doctest.h>

#include "stemdb/store.h"
#include "tests/support/cli.h"

namespace stemdb::testing {
namespace {

// Starts `stemdb import s.stem - --follow` on a pipe that descriptor 3 writes.
// `stored N` waits until the store has so many events.
std::string following(const std::string& options = "") {
  return R"sh(stored() {
      for try in $(seq 2000); do
        [ "$(stemdb dump s.stem --format jsonl 2>/dev/null | wc -l)" = "$1" ] && return; sleep 0.02
      done; exit 9; }
    mkfifo pipe; stemdb import s.stem - --follow --interval 5ms )sh" +
         options + R"sh( <pipe 2>log & importer=$!
    exec 3>pipe)sh";
}

TEST_CASE_FIXTURE(Cli, "rows are stored while the pipe stays open, beside other writers") {
  const Time start = now();
  succeed(following() + R"(
    echo '{"room": "hall"}' >&3; stored 1
    printf 'time,room\n2020-01-01,cellar\n' | stemdb import s.stem -
    printf '{"room": "study", "lux": 5, "due": "2031-01-01"}\n{"room": "at' >&3; stored 3
    echo 'tic", "time": "2021-01-01"}' >&3; stored 4
    exec 3>&-; wait $importer)");
  const Store store = Store::open(path("s.stem"));
  for (const EventId stamped : {1, 3}) {
    CHECK(store.get(stamped)->time >= start);
    CHECK(store.get(stamped)->time <= now());
  }
  CHECK(store.get(3)->number("lux") == 5);
  CHECK(store.get(4)->label("room") == "attic");
  CHECK(store.get(4)->time == from_seconds(1'609'459'200));
  CHECK(contains(read("log"), "added the number channel lux"));
}

TEST_CASE_FIXTURE(Cli, "a signal commits the rows so far, but no half line") {
  succeed(following() + R"(
    printf 'time,lux\n,1\n' >&3; stored 1
    printf '2021-01-01,2\n,34' >&3; kill -TERM $importer; sleep 0.01; kill -TERM $importer
    while printf 5 && sleep 0.01; do :; done >&3 & wait $importer)");
  CHECK(contains(read("log"), "imported 2 events"));
  CHECK(Store::open(path("s.stem")).size() == 2);
}

TEST_CASE_FIXTURE(Cli, "a bad row ends it after the rows before, unless it is skipped") {
  write("rows",
        "time,lux,room\n2021-01-01,1,a\n2021-01-02,2,a\n2021-01-03,dark,a\n2021-13-04,4,a\n"
        "2021-01-05,5,\xFF\n2021-01-06,6,a\n");
  refuses("cat rows | stemdb import a.stem - --follow", "line 4, column 'lux'");
  CHECK(Store::open(path("a.stem")).size() == 2);
  CHECK(contains(succeed("cat rows | stemdb import b.stem - --follow --skip-bad 2>&1"),
                 "3 events into b.stem, without 3 bad rows"));
}

TEST_CASE_FIXTURE(Cli,
                  "a stray quote, a slow preamble or a line joined midway costs no other row") {
  const auto events_from = [&](const std::string& lines, const std::string& options = "") {
    succeed("rm -f s.stem; for line in " + lines +
            R"(; do echo "$line"; sleep 0.02; done | stemdb import s.stem - --follow --skip-bad )" +
            options);
    const Store store = Store::open(path("s.stem"));
    CHECK(store.schema().channels.size() == 2);
    return store.size();
  };
  CHECK(events_from(R"(room,lux a,1 '"b,2' c,3 '"d",4')") == 3);
  CHECK(events_from("'# sensor v1' '# boot' room,lux a,1") == 1);
  CHECK(events_from(R"('":3}' '{"room":"a","lux":1}')") == 1);
  CHECK(events_from(R"('"b;2' 7 'c;3' 'd;4')", "--columns room,lux") == 2);
}

TEST_CASE_FIXTURE(Cli, "rows that look like comments are not held back") {
  for (const auto& [options, lines] :
       {std::pair{"", R"(room,lux\n#hall,1\n)"}, std::pair{"", R"(#room,lux\nhall,1\n)"},
        std::pair{"--columns room,lux", R"(#hall,1\n)"}}) {
    succeed("rm -f s.stem pipe; " + following(options) + "; printf '" + lines +
            "' >&3; stored 1; exec 3>&-; wait $importer");
    CHECK(Store::open(path("s.stem")).select().next()->number("lux") == 1);
  }
}

TEST_CASE_FIXTURE(Cli,
                  "a pipe that is faster than the commits does not take the file past its size") {
  succeed(R"(awk 'BEGIN { print "a,b"; for (i = 0; i < 300000; ++i) print rand() "," rand() }' |
    stemdb import s.stem - --follow --max-size 1MB)");
  CHECK(std::filesystem::file_size(path("s.stem")) <= 1'100'000);
}

TEST_CASE_FIXTURE(Cli, "a followed pipe feeds fields and obeys a retention") {
  write("schema.toml",
        "zone = 'simulated'\n[channels.x]\nkind = 'number'\nscale = 100\n[fields.place]\nchannels "
        "= ['x']\n");
  succeed(
      "(echo time,x; seq 0 99 | sed 's/.*/&,&/') | stemdb import s.stem - --follow --schema "
      "schema.toml --max-age 20s");
  const Store store = Store::open(path("s.stem"));
  CHECK(store.size() == 21);
  CHECK(store.get(100)->nodes.contains("place"));
}

TEST_CASE_FIXTURE(Cli, "what cannot be followed is refused, and leaves no store") {
  write("rows", "lux\n1\n");
  refuses("stemdb import s.stem rows --follow", "tail -n +1 -F");
  refuses("stemdb import s.stem - --follow --ignore lxu <rows", "no column 'lxu'");
  refuses("stemdb import s.stem rows --max-age 1d", "needs --follow", 2);
  refuses("stemdb import s.stem - --follow --dry-run <rows", "only one of", 2);
  refuses("stemdb import s.stem - --follow --max-size big <rows", "not a size", 2);
  refuses("stemdb import s.stem - --follow --max-size 1kB <rows", "at least 1000000");
  refuses("stemdb import s.stem - --follow --zone simulated <rows", "no column holds");
  CHECK_FALSE(std::filesystem::exists(path("s.stem")));
}

TEST_CASE_FIXTURE(Cli,
                  "seconds from zero go in and come out as such, through a dump and an archive") {
  write("rows", "time,end,who\n0,1.5,ann\n2021,,bob\n");
  refuses("stemdb import s.stem rows", "--zone simulated");
  succeed("stemdb import s.stem rows --zone simulated");
  const std::string dump =
      "{\"_id\":1,\"time\":0,\"end\":1.5,\"who\":\"ann\"}\n{\"_id\":2,\"time\":2021,\"who\":"
      "\"bob\"}\n";
  CHECK(succeed("stemdb dump s.stem --format jsonl") == dump);
  CHECK(succeed("stemdb dump s.stem --format csv | stemdb import t.stem - --zone simulated; stemdb "
                "dump t.stem --format jsonl") == dump);
  CHECK(succeed("stemdb dump s.stem --all >all; stemdb restore u.stem all; stemdb dump u.stem "
                "--format jsonl") == dump);
  CHECK_FALSE(contains(
      succeed("stemdb info s.stem; stemdb count s.stem --per day; stemdb between s.stem 0 1h"),
      "1970"));
  refuses("printf 'time,who\\n2021-01-01,ann\\n' | stemdb import s.stem -", "seconds from zero");
  refuses("stemdb import s.stem rows --again --input-zone UTC", "cannot be converted");
}

}  // namespace
}  // namespace stemdb::testing
