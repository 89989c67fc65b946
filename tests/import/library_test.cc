// Import as a program calls it. The other files here cover the rules, through the command.
#include <doctest/doctest.h>

#include <fstream>
#include <thread>

#include "stemdb/io.h"
#include "tests/import/importing.h"
#include "tests/support/refusal.h"

namespace stemdb::testing {
namespace {

TEST_CASE_FIXTURE(Importing, "the library stores what the command does") {
  const std::string expected =
      events_of("Log\nday;n;tags\n01/02/2021;1,5;a|b\n", "--month-first --zone Asia/Tokyo");
  Store::destroy(path("s"));
  const Imported result =
      import_files(path("s"), {path("f")}, {.zone = "Asia/Tokyo", .month_first = true});
  CHECK(events() == expected);
  CHECK(result.events == 1);
  CHECK(!result.stated);
  CHECK(format_schema(result.schema) == succeed("stemdb schema s"));
  CHECK(result.notices ==
        std::vector{path("f").string() + ": passed over 1 line above the header"});
}

TEST_CASE_FIXTURE(Importing, "an open store takes an import, by its handle or its path") {
  Store store = Store::open(path("s"), Schema{}.add(Channel::symbol("n")));
  write("f", "time,n,who\n2021-01-01,1,ann\n");
  CHECK(import_files(store, {path("f")}, {.dry_run = true}).schema.channels.size() == 2);
  CHECK(store.schema().channels.size() == 1);
  const ImportOptions clashing{.schema = Schema{}.add(Channel::number("n")), .dry_run = true};
  check_refused(ErrorCode::invalid_argument, "'n'",
                [&] { import_files(store, {path("f")}, clashing); });

  import_files(store, {path("f")});
  import_files(path("s"), {path("f")}, {.again = true});
  CHECK(store.size() == 2);
  CHECK(store.get(2).value().label("n") == "1");
}

TEST_CASE_FIXTURE(Importing, "callbacks get progress and every notice, on the calling thread") {
  write("f", "time,n\n" + many("2021-01-01,1\nsoon,2\n"));
  const auto caller = std::this_thread::get_id();
  std::vector<std::uint64_t> counts;
  std::vector<std::string> notices;
  ImportOptions options{.skip_bad = true};
  options.on_progress = [&](std::uint64_t events) {
    CHECK(std::this_thread::get_id() == caller);
    counts.push_back(events);
  };
  options.on_notice = [&](const std::string& notice) { notices.push_back(notice); };
  const Imported result = import_files(path("s"), {path("f")}, options);
  CHECK(counts.front() == 25'000);
  CHECK(counts.back() == 50'001);
  CHECK(result.skipped == 50'001);
  REQUIRE(notices.size() == 50'001);
  CHECK(result.notices == std::vector(notices.begin(), notices.begin() + 1000));
}

TEST_CASE_FIXTURE(Importing, "what any call of a callback throws leaves the store as it was") {
  struct Stop {};
  // The last row makes the import start again.
  write("f", "Log\ntime,n\nsoon,1\n" + many("2021-01-01,1\n") + "2021-01-02,007\n");
  Store old = Store::open(path("old"), Schema{}.add(Channel::symbol("who")));
  const Schema before = old.schema();
  int calls_left = 0;
  const auto count_down = [&](const auto& /*argument*/) {
    if (calls_left-- == 0) throw Stop{};
  };
  const ImportOptions options{.skip_bad = true, .on_progress = count_down, .on_notice = count_down};
  calls_left = 1000;
  import_files(path("whole"), {path("f")}, options);
  const int calls = 1000 - calls_left;
  CHECK(calls >= 7);
  for (int call = 0; call < calls; ++call) {
    for (const char* store : {"old", "new"}) {
      calls_left = call;
      CHECK_THROWS_AS(import_files(path(store), {path("f")}, options), Stop);
    }
    CHECK(!std::filesystem::exists(path("new")));
    CHECK(old.size() == 0);
    CHECK(old.schema() == before);
    CHECK(old.properties().empty());
  }
}

TEST_CASE_FIXTURE(Importing, "the library's import throws Error alone") {
  const auto refuses_file = [&](std::string_view text, const std::string& message,
                                const ImportOptions& options = {}) {
    write("f", text);
    check_refused(ErrorCode::invalid_argument, message,
                  [&] { import_files(path("s"), {path("f")}, options); });
  };
  refuses_file("", "is empty");
  refuses_file("who\nann\n", "--time");
  refuses_file("time\n01/02/2021\n", "--day-first");
  refuses_file("time\n2021-01-01\nsoon\n", "line 3");
  refuses_file("time\n\xFF\n", "--encoding");
  const char* good = "time\n2021-01-01\n";
  refuses_file(good, "--zone", {.zone = "Mars"});
  refuses_file(good, "DATE,CLOCK", {.time = {"a", "b", "c"}});
  refuses_file(good, "unknown encoding", {.encoding = "runes"});
  refuses_file(good, "line 1, column", {.schema = path("f")});
  check_refused(ErrorCode::invalid_argument, "no file", [&] { import_files(path("s"), {}); });
  check_refused(ErrorCode::not_found, "absent", [&] { read_schema(path("absent")); });
  check_refused(ErrorCode::io, "directory", [&] { import_files(path("s"), {path("")}); });
  check_refused(ErrorCode::io, "too long",
                [&] { import_files(path(std::string(300, 's')), {path("f")}); });
  check_refused(ErrorCode::invalid_argument, "UTF-8", [] { format_schema({.zone = "\xFF"}); });
  check_refused(ErrorCode::invalid_argument, "the schema, line 2, column 9: expected a string",
                [] { parse_schema("[time]\nscale = 3"); });
  CHECK(!std::filesystem::exists(path("s")));
}

TEST_CASE_FIXTURE(Importing, "the manual's example of import_files holds") {
  const auto before = std::filesystem::current_path();
  std::filesystem::current_path(path(""));
#pragma push_macro("assert")
#undef assert
#define assert(condition) CHECK((condition))
#include "import_example.inc"
#pragma pop_macro("assert")
  std::filesystem::current_path(before);
}

}  // namespace
}  // namespace stemdb::testing
