// Files that are no stores, places that cannot be written, and room that runs out.
#include <unistd.h>

#include <cstring>

#include "stemdb/fleet.h"
#include "storage/lmdb/handles.h"
#include "storage/lmdb/seal.h"
#include "storage/system/bytes.h"
#include "tests/reliability/child.h"
#include "tests/reliability/disk.h"
#include "tests/reliability/soundness.h"
#include "tests/support/cli.h"

namespace stemdb::testing {
namespace {

namespace fs = std::filesystem;

bool can_mount() { return Cli{}.shell("unshare -rm mount -t tmpfs none .").status == 0; }

// AddressSanitizer reserves more address space than any cap allows.
bool can_cap_memory() { return Cli{}.shell("ulimit -v 600000; stemdb --version").status == 0; }

constexpr const char* write_many_rows =
    "awk 'BEGIN { print \"time,note\"; for (i = 0; i < 3000; i++) { "
    "printf \"2022-01-01T00:00:00Z,n\"; "
    "for (j = 0; j < 250; j++) printf \"%08x\", rand() * 2147483647; print \"\" } }' > many.csv\n";

TEST_CASE_FIXTURE(Household, "what is not a store is refused, and left as it is") {
  for (const std::string& content : {std::string{}, std::string(20'000, 'x')}) {
    write_file(other, content);
    const auto refused = [](const auto& call) {
      check_refused(ErrorCode::not_a_store, "not a stemdb store", call);
    };
    refused([&] { Store::open(other, household_schema()); });
    refused([&] { check(other); });
    refused([&] { compact(other); });
    refused([&] { salvage(other, scratch / "new.stem"); });
    refused([&] { Store::destroy(other); });
    CHECK(read_file(other) == content);
    CHECK(std::distance(fs::directory_iterator{scratch / ""}, {}) == 2);
  }
  check_refused(ErrorCode::not_a_store, "directory", [&] { Store::open(scratch / ""); });
  check_refused(ErrorCode::not_found, "none.stem", [&] { check(scratch / "none.stem"); });
  write_file(scratch / "home.stem-lock", "a file of the user's");
  check_refused(ErrorCode::io, "in the way", [&] { Store::open(path); });
}

TEST_CASE_FIXTURE(Household, "a newer format is refused by name") {
  {
    storage::lmdb::Env env{storage::File::open(path), {.locking = false}};
    storage::lmdb::Txn txn{env};
    storage::Bytes seal = storage::encode_seal({.stamp = txn.id()});
    seal.at(12) = 3;
    const std::uint64_t sum = storage::checksum(storage::ByteView{seal}.subspan(8));
    std::memcpy(seal.data(), &sum, sizeof sum);
    txn.put(storage::seal_key, seal);
    txn.commit();
  }
  const auto refused = [](const auto& call) {
    check_refused(ErrorCode::unsupported_format, "format version 3", call);
  };
  refused([&] { Store::open(path); });
  refused([&] { check(path); });
  refused([&] { salvage(path, other); });
}

TEST_CASE_FIXTURE(Household, "a store that its user may only read opens, and refuses writes") {
  fs::permissions(path, fs::perms{0444});
  fs::permissions(path.parent_path(), fs::perms{0555});
  CHECK(Child{[&](const Child::Tell&) {
          constexpr uid_t nobody = 65534;
          if (geteuid() == 0 && setuid(nobody) != 0) return false;
          Store store = Store::open(path);
          try {
            store.append(Event{Time{}});
          } catch (const Error& error) {
            return error.code() == ErrorCode::read_only && check(path).contents.events == 96 &&
                   store.recall(Cue{}.is("person", "ann")).size() == 10;
          }
          return false;
        }}.wait() == 0);
  CHECK_FALSE(fs::exists(path.string() + "-lock"));
  fs::permissions(path.parent_path(), fs::perms{0700});
}

TEST_CASE_FIXTURE(Household, "stores and backups open from a read-only share that has no locks") {
  backup(path, other);
  for (const fs::directory_entry& file : fs::directory_iterator{path.parent_path()})
    fs::permissions(file, fs::perms{0444});
  fs::permissions(path.parent_path(), fs::perms{0555});
  for (const int error : {0, EBADF, ENOLCK}) {
    CHECK(Child{[&](const Child::Tell&) {
            constexpr uid_t nobody = 65534;
            if (geteuid() == 0 && setuid(nobody) != 0) return false;
            read_only_lock_error = error;
            const Fleet fleet = Fleet::open({path.parent_path()});
            return fleet.count().at(0).events == 2 * 96 && check(other).contents.events == 96;
          }}.wait() == 0);
  }
  fs::permissions(path.parent_path(), fs::perms{0700});
}

TEST_CASE_FIXTURE(Cli, "a file size limit gives a clear error, and loses nothing") {
  write("s.stem", household_bytes());
  const std::string before = picture_of(path("s.stem"));
  succeed(write_many_rows);
  refuses("ulimit -f 2001; stemdb import s.stem many.csv", "File too large");
  refuses("ulimit -f 40; stemdb compact s.stem", "File too large");
  refuses("ulimit -f 40; stemdb backup s.stem b.stem", "File too large");
  CHECK(picture_of(path("s.stem")) == before);
  CHECK(succeed("stemdb import s.stem many.csv; stemdb check s.stem; ls") ==
        "many.csv\ns.stem\ns.stem-lock\n");
}

TEST_CASE_FIXTURE(Cli, "a full disk, then a read-only one" * doctest::skip(!can_mount())) {
  write("s.stem", household_bytes());
  write("steps", std::string{write_many_rows} + R"(
    mkdir disk; mount -t tmpfs -o size=1m none disk; cp s.stem disk
    cat many.csv > disk/filler 2>/dev/null
    stemdb info disk/s.stem; rm disk/filler
    stemdb import disk/s.stem many.csv 2>&1 | tail -1
    stemdb check disk/s.stem
    stemdb compact disk/s.stem
    mount -o remount,size=9m disk
    stemdb import disk/s.stem many.csv 2>/dev/null
    mount -o remount,ro disk
    stemdb check disk/s.stem
    stemdb delete disk/s.stem --all --yes
    stemdb compact disk/s.stem
    ls disk)");
  std::istringstream output{succeed("unshare -rm sh steps 2>&1")};
  for (const char* expected :
       {"No space left on device", "No space left on device", "is intact: 96 events",
        "No space left on device", "is intact: 3,096 events", "read-only", "read-only", "s.stem",
        "s.stem-lock"}) {
    std::string line;
    std::getline(output, line);
    CHECK_MESSAGE(contains(line, expected), line);
  }
}

TEST_CASE_FIXTURE(Cli, "input past a limit is refused within 600 MB" *
                           doctest::skip(!can_cap_memory())) {
  write("s.stem", household_bytes());
  succeed("stemdb dump s.stem --all > all.jsonl; head -2 all.jsonl > start.jsonl");
  const auto refused = [&](const std::string& input, const std::string& command, const char* why) {
    refuses(
        "ulimit -v 600000; ulimit -t 10\n"
        "repeat() { yes \"$1\" | tr -d '\\n' | head -c \"$2\"; }\n"
        "{ " +
            input + "; } 2>/dev/null | stemdb " + command,
        why);
  };
  const std::string import = "import s.stem -";
  const std::string row = R"(printf '{"time":"2022-01-01T00:00:00Z",%s' )";
  refused("repeat abcdefgh 100G", import, "32 MiB");
  refused(row + R"('"person":"'; repeat a 5000; echo '"}')", import, "the limit is 4096");
  refused(row + R"('"note":"'; repeat abcdefgh 17M; echo '"}')", import, "the limit is 16777216");
  refused(row + R"('"note":'; repeat [ 1M; echo 1})", import, "nested");
  refused(row + R"('"position":['; repeat 1, 8M; echo 1]})", import, "16384 items");
  refused("printf time; seq -f ,c%g 2000 | tr -d '\\n'; echo; printf 2022-01-01; repeat ,1 4000",
          import, "1024");
  refused("repeat abcdefgh 100G", "restore r.stem -", "not an archive");
  refused("cat start.jsonl; repeat [ 20M", "restore r.stem -", "nested more than 16");
  refused("cat start.jsonl; repeat 0, 40M", "restore r.stem -", "16777216 values");
  refused("sed 's/\"dimensions\":2/\"dimensions\":4000000000/' all.jsonl", "restore r.stem -",
          "16384");
  CHECK(read("s.stem") == household_bytes());
  succeed("ulimit -v 600000; stemdb restore r.stem all.jsonl; stemdb compact r.stem");
}

}  // namespace
}  // namespace stemdb::testing
