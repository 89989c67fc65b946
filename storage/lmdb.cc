#include "storage/lmdb.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <lmdb.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>

#include "storage/pages.h"

namespace stemdb::storage::lmdb {
namespace {

constexpr MDB_dbi main_database = 1;
constexpr std::uint64_t usual_map_size = std::uint64_t{256} << 30;
constexpr std::uint64_t map_unit = std::uint64_t{16} << 20;

std::atomic<unsigned> open_handles = 0;

// Later stores reserve less, so that any number of them leaves most of the address space free.
std::uint64_t generous_map_size() { return usual_map_size >> std::min(open_handles / 32, 10U); }

std::uint64_t limit_on(int resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

// LMDB reports a short write as EIO, whatever cut it short.
int cause_of_failed_write(const std::filesystem::path& path) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(path, error);
  if (!error && size >= limit_on(RLIMIT_FSIZE)) return EFBIG;
  const auto space = std::filesystem::space(path, error);
  return !error && space.available < map_unit ? ENOSPC : EIO;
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

}  // namespace

MapTooSmall::MapTooSmall()
    : Error(ErrorCode::no_space,
            "the store has outgrown the address space reserved for it, which cannot grow while a "
            "snapshot or cursor is open") {}

Env::Env(const std::filesystem::path& path, const Settings& settings) : path_(path) {
  const unsigned flags = MDB_NOSUBDIR | MDB_NOTLS | (settings.writable ? 0 : MDB_RDONLY) |
                         (settings.locking ? 0 : MDB_NOLOCK);
  const std::uint64_t least = settings.least_map_size + map_unit;
  std::uint64_t size = std::min(std::max(generous_map_size(), 4 * least), limit_on(RLIMIT_AS) / 4);
  for (;; size /= 2) {
    MDB_env* env = nullptr;
    check(mdb_env_create(&env));
    env_.reset(env);
    ++open_handles;
    check(mdb_env_set_maxreaders(env, max_readers));
    check(mdb_env_set_mapsize(env, divide_up(std::max(size, least), map_unit) * map_unit));
    const int status = mdb_env_open(env, path.c_str(), flags, 0600);
    if ((status == ENOMEM || status == EINVAL) && size > least) {
      env_.reset();
      continue;
    }
    if (status > 0) throw_system_error(status, "map", path);
    check(status);
    break;
  }

  int descriptor = -1;
  check(mdb_env_get_fd(env_.get(), &descriptor));
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  MDB_stat statistics{};
  check(mdb_env_stat(env_.get(), &statistics));
  page_size_ = statistics.ms_psize;
  forget_dead_readers();

  // This sets the database's key order for all later transactions.
  MDB_txn* txn = nullptr;
  MDB_dbi database = 0;
  check(mdb_txn_begin(env_.get(), nullptr, MDB_RDONLY, &txn));
  unsigned database_flags = 0;
  mdb_dbi_open(txn, nullptr, 0, &database);
  mdb_dbi_flags(txn, database, &database_flags);
  mdb_txn_abort(txn);
  expect(database == main_database && database_flags == 0, "its header has unknown flags");
}

std::uint64_t Env::map_size() const { return info_of(env_.get()).me_mapsize; }

std::uint64_t Env::last_transaction() const { return info_of(env_.get()).me_last_txnid; }

std::uint64_t Env::used_bytes() const {
  return (info_of(env_.get()).me_last_pgno + 1) * page_size_;
}

void Env::forget_dead_readers() const { check(mdb_reader_check(env_.get(), nullptr)); }

void Env::Close::operator()(MDB_env* env) const {
  mdb_env_close(env);
  --open_handles;
}

void Env::check(int status) const {
  switch (status) {
    case MDB_SUCCESS:
      return;
    case MDB_MAP_FULL:
    case MDB_MAP_RESIZED:
      throw MapTooSmall();
    case MDB_READERS_FULL:
      throw Error(ErrorCode::busy, fmt::format("'{}' already has {} snapshots and cursors open",
                                               path_.string(), max_readers));
    case MDB_PANIC:
      throw Error(ErrorCode::io, fmt::format("an earlier write to '{}' failed; close and reopen it",
                                             path_.string()));
    case EIO:
      throw_system_error(cause_of_failed_write(path_), "write", path_);
    default:
      if (status > 0) throw_system_error(status, "access", path_);
      throw_damaged(mdb_strerror(status));
  }
}

Txn::Txn(const Env& env, Mode mode) : env_(&env) {
  const unsigned flags = mode == Mode::read ? MDB_RDONLY : 0;
  MDB_txn* txn = nullptr;
  int status = mdb_txn_begin(env.env_.get(), nullptr, flags, &txn);
  if (status == MDB_READERS_FULL) {
    env.forget_dead_readers();
    status = mdb_txn_begin(env.env_.get(), nullptr, flags, &txn);
  }
  env.check(status);
  txn_.reset(txn);
}

std::uint64_t Txn::id() const { return mdb_txn_id(txn_.get()); }

std::optional<ByteView> Txn::get(std::uint64_t key) const {
  MDB_val value{};
  const int status = mdb_get(txn_.get(), main_database, Key{key}.get(), &value);
  if (status == MDB_NOTFOUND) return std::nullopt;
  env_->check(status);
  return ByteView{static_cast<const std::uint8_t*>(value.mv_data), value.mv_size};
}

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

void Txn::put(std::uint64_t key, ByteView value) {
  MDB_val data{value.size(), const_cast<std::uint8_t*>(value.data())};
  env_->check(mdb_put(txn_.get(), main_database, Key{key}.get(), &data, 0));
}

void Txn::erase(std::uint64_t key) {
  const auto value = get(key);
  if (!value) return;
  // LMDB frees as many pages as a large value's first one says, and they may be another's.
  const std::size_t largest_inline = (env_->page_size_ - page_header_size) / 2 - 2 - 16;
  if (value->size() > largest_inline) {
    const ByteView start{value->data() - page_header_size, page_header_size};
    expect(overflow_pages(start, load_at<std::uint64_t>(start, 0)) ==
               divide_up(page_header_size + value->size(), env_->page_size_),
           "an LMDB page is malformed");
  }
  env_->check(mdb_del(txn_.get(), main_database, Key{key}.get(), nullptr));
}

void Txn::commit() { env_->check(mdb_txn_commit(txn_.release())); }

void Txn::Abort::operator()(MDB_txn* txn) const { mdb_txn_abort(txn); }

}  // namespace stemdb::storage::lmdb
