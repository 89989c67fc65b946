// Machines that differ from the one that made the store: in zone files, LMDB or page size.
#include <lmdb.h>

#include <array>
#include <cstring>

#include "stemdb/syntax.h"
#include "tests/reliability/soundness.h"
#include "tests/support/cli.h"

namespace {
std::array pretended_lmdb{MDB_VERSION_MAJOR, MDB_VERSION_MINOR, MDB_VERSION_PATCH};
}

// This takes the place of LMDB's own.
char* mdb_version(int* major, int* minor, int* patch) {
  *major = pretended_lmdb[0];
  *minor = pretended_lmdb[1];
  *patch = pretended_lmdb[2];
  return nullptr;
}

namespace stemdb::testing {
namespace {

TEST_CASE_FIXTURE(Household,
                  "another LMDB is refused by name, and the store is not called damaged") {
  const auto real = std::exchange(pretended_lmdb, {1, 0, 0});
  const auto refused = [](const auto& call) {
    check_refused(ErrorCode::unsupported_format, "LMDB 1.0.0", call);
  };
  refused([&] { Store::open(path); });
  refused([&] { Store::open(other, Schema{}); });
  refused([&] { check(path); });
  refused([&] { salvage(path, other); });
  pretended_lmdb = real;
  CHECK_FALSE(std::filesystem::exists(other));
}

// LMDB keeps the page size of a file's two headers, which start out alike but for their numbers.
void make_store_with_pages_of(std::uint32_t size, const std::filesystem::path& path) {
  const auto with_lmdb = [&](const std::function<void(MDB_txn*, MDB_dbi)>& use) {
    MDB_env* env = nullptr;
    MDB_txn* txn = nullptr;
    MDB_dbi database = 0;
    REQUIRE((mdb_env_create(&env) == 0 && mdb_env_set_mapsize(env, 1 << 26) == 0 &&
             mdb_env_open(env, path.c_str(), MDB_NOSUBDIR | MDB_NOLOCK, 0600) == 0 &&
             mdb_txn_begin(env, nullptr, 0, &txn) == 0 &&
             mdb_dbi_open(txn, nullptr, 0, &database) == 0));
    use(txn, database);
    REQUIRE(mdb_txn_commit(txn) == 0);
    mdb_env_close(env);
  };
  std::vector<std::pair<std::string, std::string>> records;
  Store::open(path, household_schema());
  with_lmdb([&](MDB_txn* txn, MDB_dbi database) {
    for (std::string key : {std::string{"\0\0\0\0\0\0\0\1", 8}, std::string(8, '\xFF')}) {
      MDB_val wanted{key.size(), key.data()};
      MDB_val value{};
      REQUIRE(mdb_get(txn, database, &wanted, &value) == 0);
      records.emplace_back(key, std::string{static_cast<char*>(value.mv_data), value.mv_size});
    }
  });
  std::string header = read_file(path).substr(0, 152);  // Of the empty commit 0.
  header.resize(size);
  std::memcpy(&header[40], &size, sizeof size);
  write_file(path, header + '\1' + header.substr(1));
  with_lmdb([&](MDB_txn* txn, MDB_dbi database) {
    for (auto& [key, bytes] : records) {
      MDB_val stored_key{key.size(), key.data()};
      MDB_val value{bytes.size(), bytes.data()};
      REQUIRE(mdb_put(txn, database, &stored_key, &value, 0) == 0);
    }
  });
}

TEST_CASE("salvage finds the page size of a file that has lost both headers") {
  for (const std::uint32_t size : {8192U, 16'384U, 32'768U}) {
    CAPTURE(size);
    const Scratch scratch;
    const auto path = scratch / "s.stem";
    make_store_with_pages_of(size, path);
    Store::open(path).append(household_events(0, 40));
    const std::string picture = picture_of(path);
    write_file(path, read_file(path).replace(0, 2 * size, 2 * size, '\0'));
    CHECK(salvage(path, scratch / "new.stem").contents.events == 640);
    CHECK(picture_of(scratch / "new.stem") == picture);
  }
}

TEST_CASE_FIXTURE(Cli, "a store whose zone is missing does all that needs no local time") {
  write("a.csv", "time,act\n2021-07-01 12:00,nap\n2021-07-02 12:00,walk\n");
  write("f.toml", "[fields.habit]\nchannels = ['act', 'time_of_day']\n");
  succeed(R"(stemdb import s.stem a.csv --zone Europe/Prague --schema f.toml; mkdir no-zones
             stemdb episodes learn s.stem --observe act; stemdb episodes consolidate s.stem)");
  const std::string archive = succeed("stemdb dump s.stem --all");
  const std::string without = "export TZDIR=$PWD/no-zones\n";

  const Outcome dumped = shell(without + "stemdb dump s.stem --format csv");
  CHECK(contains(dumped.out, "1,2021-07-01T10:00:00Z,,nap"));
  CHECK(contains(dumped.err, "Europe/Prague, is not on this machine"));
  CHECK(succeed(without + R"(
    stemdb check s.stem; stemdb info s.stem >/dev/null
    stemdb backup s.stem b.stem; stemdb compact b.stem; stemdb check b.stem --salvage c.stem
    stemdb dump b.stem --all | stemdb restore d.stem -; stemdb dump d.stem --all)") == archive);
  CHECK(contains(succeed(without + "stemdb recall s.stem time=2021-07-02T10:00Z -k 1"), "walk"));
  for (const std::string needs_it :
       {"recall s.stem time_of_day=12:00", "between s.stem 2021-07-01 2021-07-02"}) {
    refuses(without + "stemdb " + needs_it, "install or update tzdata", 2);
  }
  refuses(without + "stemdb import s.stem a.csv --again --input-zone UTC",
          "install or update tzdata");
  refuses(without + "stemdb import s.stem a.csv --again --skip-bad", "install or update tzdata");
  write("utc.csv", "time,act\n2021-07-03T12:00Z,nap\n");
  succeed(
      "stemdb import plain.stem a.csv --zone Europe/Prague; stemdb schema plain.stem > s.toml\n" +
      without +
      "stemdb import plain.stem utc.csv --schema s.toml; stemdb report plain.stem -o r.html");
  CHECK(contains(succeed(without + "stemdb delete s.stem --where act=nap --yes"), "1 event"));
  refuses(without + "stemdb import new.stem a.csv --zone Europe/Prague", "unknown time zone", 2);
}

TEST_CASE_FIXTURE(Cli, "slim zone files give the times that fat ones do") {
  std::string rows = "time\n";
  for (int year = 1975; year < 2045; year += 3) {
    for (const char* day : {"-01-15", "-07-15"}) rows += std::to_string(year) + day + " 12:00\n";
  }
  write("a.csv", rows);
  succeed(
      "PATH=$PATH:/usr/sbin; for form in slim fat; do zic -b $form -d $form "
      "/usr/share/zoneinfo/tzdata.zi; done");
  for (const std::string zone : {"Europe/Lisbon", "America/Nuuk", "America/Ciudad_Juarez",
                                 "Africa/Cairo", "Europe/London"}) {
    CAPTURE(zone);
    const auto times_by = [&](const std::string& form) {
      return succeed("export TZDIR=$PWD/" + form +
                     "; rm -f s.stem; stemdb import s.stem a.csv --zone " + zone +
                     "; stemdb dump s.stem");
    };
    const std::string slim = times_by("slim");
    CHECK(slim == times_by("fat"));
    if (zone == "Europe/Lisbon") CHECK(contains(slim, "2023-01-15T12:00:00Z"));
  }
}

TEST_CASE_FIXTURE(Cli, "a first import that is killed leaves no zone or column chosen") {
  write("a.csv", "when,n\n2021-07-01 12:00,1\n");
  succeed(R"(
    mkfifo rows; stemdb import s.stem - < rows & exec 3> rows
    echo time,n >&3
    until [ -e s.stem ]; do yes 2021-01-01T00:00:00Z,1 | head -100000 >&3; done
    kill -9 $!; wait || true
    stemdb import s.stem a.csv --zone Europe/Prague)");
  const Store store = Store::open(path("s.stem"));
  CHECK(store.size() == 1);
  CHECK(store.schema().zone == "Europe/Prague");
  CHECK(store.get(1)->time == Zone{}.parse_time("2021-07-01T10:00:00Z"));
  refuses("stemdb import s.stem a.csv --again --zone UTC", "the store's zone is Europe/Prague");
}

}  // namespace
}  // namespace stemdb::testing
