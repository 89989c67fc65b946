// One store in several processes, and under several names.
#include <unistd.h>

#include <deque>

#include "tests/reliability/child.h"
#include "tests/reliability/ledger.h"

namespace stemdb::testing {
namespace {

namespace fs = std::filesystem;

TEST_CASE_FIXTURE(Ledger,
                  "eight readers, a check and a backup see whole commits as the file grows") {
  const std::uint64_t commits = long_tests() ? 400 : 40;
  std::deque<Child> readers;
  for (int i = 0; i < 8; ++i) {
    const Child& reader = readers.emplace_back([&](const Child::Tell& tell) {
      std::optional<Store> store = Store::open(path);
      tell();
      for (std::uint64_t seen = 0; seen < 10 * commits; usleep(2000)) {
        if (i % 2 == 0) store.reset();
        store = Store::open(path);
        const Snapshot snapshot = store->snapshot();
        if (snapshot.size() < seen || !adds_up(snapshot)) return false;
        seen = snapshot.size();
      }
      return true;
    });
    REQUIRE(reader.hear());
  }
  Child writer{[&](const Child::Tell&) {
    Store store = Store::open(path);
    for (std::uint64_t i = 0; i < commits; ++i) add_ten(store, 500);
    return true;
  }};
  for (std::uint64_t copied = 0, rounds = 0; copied < 10 * commits && rounds < 2000; ++rounds) {
    require_sound(path);
    copied = backup(path, scratch / "copy.stem").events;
    REQUIRE(adds_up(Store::open(scratch / "copy.stem").snapshot()));
    Store::destroy(scratch / "copy.stem");
  }
  REQUIRE(writer.wait() == 0);
  for (Child& reader : readers) CHECK(reader.wait() == 0);
  CHECK(fs::file_size(path) > commits * 5000);
}

TEST_CASE_FIXTURE(Ledger, "writers take turns, through a symlink too, and through compactions") {
  fs::create_symlink(path, scratch / "link.stem");
  const auto write_through = [](const fs::path& name) {
    return [name](const Child::Tell&) {
      for (int i = 0; i < 40; ++i, usleep(1500)) {
        Store store = Store::open(name);
        add_ten(store);
      }
      return true;
    };
  };
  Child one{write_through(path)};
  Child two{write_through(scratch / "link.stem")};
  for (int i = 0; i < 100; ++i, usleep(500)) {
    try {
      compact(path);
    } catch (const Error& error) {
      REQUIRE(error.code() == ErrorCode::busy);
    }
  }
  CHECK(one.wait() == 0);
  CHECK(two.wait() == 0);
  CHECK(Store::open(path).size() == 800);
  CHECK(adds_up(Store::open(path).snapshot()));
  require_sound(path);
}

TEST_CASE_FIXTURE(Ledger, "closing one of two handles leaves the other's snapshot protected") {
  Store store = Store::open(path);
  add_ten(store, 3000);
  const Snapshot snapshot = store.snapshot();
  fs::create_symlink(path, scratch / "link.stem");
  CHECK(Store::open(scratch / "link.stem").size() == 10);
  require_sound(path);
  CHECK(Child{[&](const Child::Tell&) {
          Store own = Store::open(path);
          delete_events(own, {.selection = Selection{}});
          for (int i = 0; i < 40; ++i) add_ten(own, 3000);
          return true;
        }}.wait() == 0);
  CHECK(snapshot.size() == 10);
  CHECK(adds_up(snapshot));
}

TEST_CASE_FIXTURE(Ledger, "a killed reader stops pinning pages, and stops holding off compaction") {
  {
    Store store = Store::open(path);
    Child reader{[&](const Child::Tell& tell) {
      const Snapshot snapshot = Store::open(path).snapshot();
      tell();
      return pause() == 0;
    }};
    REQUIRE(reader.hear());
    CHECK(reader.kill() == killed);
    for (int i = 0; i < 200; ++i) {
      Writer writer = store.write();
      writer.set_property("large", std::string(100'000, 'p'));
      writer.commit();
    }
    CHECK(fs::file_size(path) < 3'000'000);
  }
  Child user{[&](const Child::Tell& tell) {
    const Store store = Store::open(path);
    tell();
    return pause() == 0;
  }};
  REQUIRE(user.hear());
  check_refused(ErrorCode::busy, "in use", [&] { compact(path); });
  check_refused(ErrorCode::busy, "in use", [&] { Store::destroy(path); });
  fs::create_hard_link(path, scratch / "hard.stem");
  check_refused(ErrorCode::busy, "two names", [&] { Store::open(scratch / "hard.stem"); });
  user.kill();
  CHECK(compact(path).bytes_after < 200'000);
}

TEST_CASE_FIXTURE(Ledger, "a handle or a snapshot refuses to be used across fork") {
  Store store = Store::open(path);
  add_ten(store);
  const Snapshot snapshot = store.snapshot();
  for (const Reader* reader : std::array<const Reader*, 2>{&store, &snapshot}) {
    CHECK(Child{[&](const Child::Tell&) {
            try {
              return !reader->get(1);
            } catch (const Error& error) {
              return error.code() == ErrorCode::invalid_argument;
            }
          }}.wait() == 0);
  }
}

}  // namespace
}  // namespace stemdb::testing
