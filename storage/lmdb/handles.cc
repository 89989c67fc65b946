#include "storage/lmdb/handles.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <lmdb.h>
#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "storage/system/mapping.h"

// Versions from 0.9.70 on lead to LMDB 1.0, with other lock files and then other data files.
static_assert(MDB_VERSION_FULL >= MDB_VERINT(0, 9, 22) && MDB_VERSION_FULL < MDB_VERINT(0, 9, 70),
              "stemdb needs LMDB 0.9, from 0.9.22 to 0.9.69; LMDB 1.0 has another file format");

namespace stemdb::storage::lmdb {
namespace {

constexpr MDB_dbi main_database = 1;
constexpr std::uint64_t map_unit = std::uint64_t{16} << 20;
constexpr std::uint64_t nearly_full = std::uint64_t{16} << 20;

std::uint64_t file_size_limit() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &limit);
  return limit.rlim_cur;
}

// LMDB reports a short write as EIO, whatever cut it short.
int cause_of_failed_write(const std::filesystem::path& path) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(path, error);
  if (!error && size >= file_size_limit()) return EFBIG;
  const auto space = std::filesystem::space(path, error);
  return !error && space.available < nearly_full ? ENOSPC : EIO;
}

// Big-endian, so that LMDB's byte order is numeric order.
class Key {
 public:
  explicit Key(std::uint64_t key) : bytes_(__builtin_bswap64(key)) {}
  MDB_val* get() { return &value_; }

 private:
  std::uint64_t bytes_;
  MDB_val value_{sizeof bytes_, &bytes_};
};

MDB_envinfo info_of(MDB_env* env) {
  MDB_envinfo info{};
  mdb_env_info(env, &info);
  return info;
}

void expect_known_version() {
  int major = 0;
  int minor = 0;
  int patch = 0;
  mdb_version(&major, &minor, &patch);
  if (major == 0 && minor == 9 && patch >= 22 && patch < 70) return;
  throw Error(ErrorCode::unsupported_format,
              fmt::format("this program runs with LMDB {}.{}.{}, but stemdb needs LMDB 0.9, from "
                          "0.9.22 to 0.9.69; nothing is wrong with the store",
                          major, minor, patch));
}

}  // namespace

Env::Env(const File& file, const Settings& settings) : path_(file.path()) {
  expect_known_version();
  const unsigned flags = MDB_NOSUBDIR | MDB_NOTLS | (settings.writable ? 0 : MDB_RDONLY) |
                         (settings.locking ? 0 : MDB_NOLOCK);
  MDB_env* env = nullptr;
  check(mdb_env_create(&env));
  env_.reset(env);
  check(mdb_env_set_maxreaders(env, max_readers));
  check(mdb_env_set_mapsize(env, with_room_to_grow(file.size(), map_unit)));
  occupy_standard_descriptors();
  const int status = mdb_env_open(env, path_.c_str(), flags, 0600);
  if (status > 0) throw_system_error(status, "map", path_);
  check(status);

  check(mdb_env_get_fd(env, &descriptor_));
  fcntl(descriptor_, F_SETFD, FD_CLOEXEC);
  MDB_stat statistics{};
  check(mdb_env_stat(env, &statistics));
  page_size_ = statistics.ms_psize;
  forget_dead_readers();
}

std::uint64_t Env::last_transaction() const { return info_of(env_.get()).me_last_txnid; }

std::uint64_t Env::used_bytes() const {
  return (info_of(env_.get()).me_last_pgno + 1) * page_size_;
}

void Env::forget_dead_readers() const { check(mdb_reader_check(env_.get(), nullptr)); }

void Env::grow() {
  const std::uint64_t current = info_of(env_.get()).me_mapsize;
  const std::uint64_t wanted = with_room_to_grow(std::max(current, used_bytes()), map_unit);
  // LMDB gives up its map before it asks for the new one, and is of no use if that is refused.
  static_cast<void>(Mapping{descriptor_, wanted - current, path_});
  const int status = mdb_env_set_mapsize(env_.get(), wanted);
  is_sound_ = status == MDB_SUCCESS;
  if (!is_sound_) throw_system_error(status, "map", path_);
}

void Env::Close::operator()(MDB_env* env) const { mdb_env_close(env); }

void Env::check(int status) const {
  switch (status) {
    case MDB_SUCCESS:
      return;
    case MDB_MAP_FULL:
      throw MapTooSmall();
    case EIO:
      throw_system_error(cause_of_failed_write(path_), "write", path_);
    default:
      if (status > 0) throw_system_error(status, "access", path_);
      throw_damaged(mdb_strerror(status));
  }
}

Txn::Txn(Env& env) : env_(&env) {
  MDB_txn* txn = nullptr;
  int status = mdb_txn_begin(env.env_.get(), nullptr, 0, &txn);
  if (status == MDB_MAP_RESIZED) {  // Another process has grown the file.
    env.grow();
    status = mdb_txn_begin(env.env_.get(), nullptr, 0, &txn);
  }
  env.check(status);
  txn_.reset(txn);
  MDB_dbi database = 0;
  env.check(mdb_dbi_open(txn, nullptr, 0, &database));  // This sets the order of its keys.
}

std::uint64_t Txn::id() const { return mdb_txn_id(txn_.get()); }

std::optional<std::uint64_t> Txn::seek(std::uint64_t key) const {
  MDB_cursor* opened = nullptr;
  env_->check(mdb_cursor_open(txn_.get(), main_database, &opened));
  const std::unique_ptr<MDB_cursor, decltype(&mdb_cursor_close)> cursor{opened, &mdb_cursor_close};
  Key found{key};
  MDB_val value{};
  const int status = mdb_cursor_get(cursor.get(), found.get(), &value, MDB_SET_RANGE);
  if (status == MDB_NOTFOUND) return std::nullopt;
  env_->check(status);
  std::uint64_t bytes = 0;
  expect(found.get()->mv_size == sizeof bytes, "a key has the wrong size");
  std::memcpy(&bytes, found.get()->mv_data, sizeof bytes);
  expect(__builtin_bswap64(bytes) >= key, "keys are out of order");
  return __builtin_bswap64(bytes);
}

void Txn::put(std::uint64_t key, ByteView value, bool is_highest) {
  MDB_val data{value.size(), const_cast<std::uint8_t*>(value.data())};
  env_->check(
      mdb_put(txn_.get(), main_database, Key{key}.get(), &data, is_highest ? MDB_APPEND : 0));
}

void Txn::erase(std::uint64_t key) {
  const int status = mdb_del(txn_.get(), main_database, Key{key}.get(), nullptr);
  if (status != MDB_NOTFOUND) env_->check(status);
}

void Txn::commit() {
  const int status = mdb_txn_commit(txn_.release());
  env_->is_sound_ = status == MDB_SUCCESS || status == MDB_MAP_FULL;
  env_->check(status);
}

void Txn::Abort::operator()(MDB_txn* txn) const { mdb_txn_abort(txn); }

}  // namespace stemdb::storage::lmdb
