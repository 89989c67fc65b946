// A store is safe from what the rest of its process does, and from other processes with its id.
#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

#include <csignal>

#include "tests/reliability/child.h"
#include "tests/reliability/ledger.h"
#include "tests/support/cli.h"

namespace stemdb::testing {
namespace {

// Replaces every event, so that unprotected pages are reused.
bool churn(const std::filesystem::path& path) {
  Store store = Store::open(path);
  delete_events(store, {.selection = Selection{}});
  for (int i = 0; i < 40; ++i) Ledger::add_ten(store, 3000);
  return true;
}

TEST_CASE_FIXTURE(Ledger, "a snapshot stays right when its process loses LMDB's own locks") {
  Store store = Store::open(path);
  add_ten(store, 3000);
  const Snapshot snapshot = store.snapshot();
  REQUIRE(adds_up(snapshot));
  SUBCASE("by copying the lock file") {
    std::filesystem::copy_file(scratch / "s.stem-lock", scratch / "copy");
  }
  SUBCASE("by a second copy of the library") {
    const auto file = std::filesystem::read_symlink("/proc/self/exe")
                          .replace_filename("libstemdb_test_plugin.so");
    void* plugin = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    REQUIRE(plugin != nullptr);
    const auto count =
        reinterpret_cast<std::uint64_t (*)(const char*)>(dlsym(plugin, "count_events"));
    CHECK(count(path.c_str()) == 10);
  }
  CHECK(Child{[&](const Child::Tell&) { return churn(path); }}.wait() == 0);
  CHECK(std::ranges::distance(snapshot.select().next_batch().ids) == 10);
  CHECK(adds_up(snapshot));
  CHECK(store.size() == 400);
}

TEST_CASE_FIXTURE(Ledger, "a snapshot stays right while the file outgrows its mapping") {
  Store store = Store::open(path);
  add_ten(store);
  const Snapshot snapshot = store.snapshot();
  for (int i = 0; i < 4; ++i) add_ten(store, 1 << 20);
  CHECK(adds_up(snapshot));
  CHECK(store.get(50)->text("pad").size() == 1 << 20);
}

TEST_CASE_FIXTURE(Ledger, "messages to closed standard streams do not reach the store") {
  CHECK(Child{[&](const Child::Tell&) {
          for (const int stream : {0, 1, 2}) close(stream);
          Store store = Store::open(path);
          add_ten(store);
          const std::string message(9000, '!');
          return std::ranges::all_of(std::array{0, 1, 2}, [&](int stream) {
            return write(stream, message.data(), message.size()) < 0;
          });
        }}.wait() == 0);
  require_sound(path);
}

TEST_CASE_FIXTURE(Cli, "the command works with its standard streams closed") {
  write("a.csv", "time,n\n2021-01-01,1\nnever,2\n");
  succeed("for i in 1 2; do stemdb import s.stem a.csv --again --skip-bad <&- >&- 2>&-; done");
  fail("stemdb delete s.stem --id 1 --yes <&- >&- 2>&-");  // It cannot say what it deleted.
  CHECK(contains(shell("stemdb check s.stem").err, "is intact: 1 event"));
}

TEST_CASE_FIXTURE(Ledger, "a killed writer's lock does not live on in its children") {
  Child writer{[&](const Child::Tell& tell) {
    const Writer held = Store::open(path).write();
    const pid_t worker = fork();
    if (worker == 0) {
      tell();
      sleep(20);
      _exit(0);
    }
    write_file(scratch / "worker", std::to_string(worker));
    tell();
    return pause() == 0;
  }};
  REQUIRE((writer.hear() && writer.hear()));
  CHECK(writer.kill() == killed);
  CHECK(Child{[&](const Child::Tell&) {
          alarm(10);
          {
            Store store = Store::open(path);
            add_ten(store);
          }
          return compact(path).bytes_after > 0;
        }}.wait() == 0);
  CHECK(kill(std::stoi(read_file(scratch / "worker")), SIGKILL) == 0);
}

bool can_contain() { return Cli{}.shell("unshare -Upf true").status == 0; }

// Runs the body as process 1 of a namespace of its own.
auto contained(std::function<bool(const Child::Tell&)> body) {
  return [body = std::move(body)](const Child::Tell& tell) {
    if (unshare(CLONE_NEWUSER | CLONE_NEWPID) != 0) return false;
    return Child{[&](const Child::Tell&) { return getpid() == 1 && body(tell); }}.wait() == 0;
  };
}

TEST_CASE_FIXTURE(Ledger, "containers whose processes have one id share a store" *
                              doctest::skip(!can_contain())) {
  Store store = Store::open(path);
  add_ten(store, 3000);
  Child reader{contained([&](const Child::Tell& tell) {
    const Snapshot snapshot = Store::open(path).snapshot();
    tell();
    while (!std::filesystem::exists(scratch / "done")) usleep(1000);
    return snapshot.size() == 10 && adds_up(snapshot);
  })};
  REQUIRE(reader.hear());
  CHECK(Child{contained([&](const Child::Tell&) { return churn(path); })}.wait() == 0);
  CHECK(churn(path));
  write_file(scratch / "done", "");
  CHECK(reader.wait() == 0);
}

TEST_CASE_FIXTURE(Ledger, "a restarted container does not keep its old snapshot" *
                              doctest::skip(!can_contain())) {
  const Store keeps_the_table = Store::open(path);
  CHECK(Child{contained([&](const Child::Tell&) -> bool {
          const Snapshot snapshot = Store::open(path).snapshot();
          _exit(0);
        })}.wait() == 0);
  CHECK(Child{contained([&](const Child::Tell&) {
          Store store = Store::open(path);
          for (int i = 0; i < 300; ++i) store.append(Event{Time{}});
          return true;
        })}.wait() == 0);
  CHECK(std::filesystem::file_size(path) < 300'000);
}

}  // namespace
}  // namespace stemdb::testing
