// A wait for another writer can be limited, ended and seen.
#include <unistd.h>

#include <future>

#include "tests/reliability/child.h"
#include "tests/reliability/ledger.h"
#include "tests/support/cli.h"

namespace stemdb::testing {
namespace {

using namespace std::chrono_literals;

auto hold_writer(const std::filesystem::path& path) {
  return [path](const Child::Tell& tell) {
    const Writer held = Store::open(path).write();
    tell();
    return pause() == 0;
  };
}

void check_waits_end(const std::filesystem::path& path) {
  for (const Duration timeout : {0ms, 30ms}) {
    check_refused(ErrorCode::busy, "another writer",
                  [&] { Store::open(path, {.timeout = timeout}).append(Event{Time{}}); });
  }
  const auto give_up = [](Duration waited) {
    throw std::runtime_error(waited >= 100ms ? "enough" : "too soon");
  };
  CHECK_THROWS_WITH(Store::open(path, {.on_wait = give_up}).append(Event{Time{}}), "enough");
}

TEST_CASE_FIXTURE(Ledger, "a wait for a writer ends at its timeout, or when on_wait throws") {
  Store store = Store::open(path, {.timeout = 5s});
  SUBCASE("in another process") {
    Child writer{hold_writer(path)};
    REQUIRE(writer.hear());
    check_waits_end(path);
  }
  SUBCASE("on another thread") {
    const Writer held = store.write();
    std::async(std::launch::async, check_waits_end, path).get();
  }
  CHECK(store.append(Event{Time{}}).id == 1);
  check_refused(ErrorCode::invalid_argument, "0 or more",
                [&] { Store::open(path, {.timeout = -1s}); });
}

TEST_CASE_FIXTURE(Ledger, "a writer that never rests lets another have its turn") {
  Child busy{[&](const Child::Tell& tell) {
    Store store = Store::open(path);
    for (tell();;) {
      const Writer held = store.write();
      usleep(20'000);
    }
    return false;
  }};
  REQUIRE(busy.hear());
  Store store = Store::open(path, {.timeout = 3s});
  for (int i = 0; i < 5; ++i, usleep(5000)) add_ten(store);
  CHECK(store.size() == 50);
}

TEST_CASE_FIXTURE(Cli, "the command says that it waits, and takes a timeout") {
  write("a.csv", "time,n\n2021-01-01,1\n");
  succeed("stemdb import s.stem a.csv");
  Child writer{hold_writer(path("s.stem"))};
  REQUIRE(writer.hear());
  CHECK(fail("stemdb import s.stem a.csv --again --timeout 1.5s")
            .starts_with("stemdb: waiting for another writer to finish with s.stem\nstemdb: "
                         "another writer has"));
  for (const std::string command :
       {"delete s.stem --all --yes", "schema s.stem --scale n=2", "episodes consolidate s.stem",
        "episodes pin s.stem 1", "episodes forget s.stem --at now --yes"}) {
    refuses("stemdb " + command + " --timeout 0s", "another writer has");
  }
}

}  // namespace
}  // namespace stemdb::testing
