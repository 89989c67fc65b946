#include "storage/lmdb/environment.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <condition_variable>
#include <map>
#include <utility>

#include "storage/lmdb/admission.h"
#include "storage/lmdb/idle_envs.h"
#include "storage/lmdb/inspection.h"
#include "storage/system/per_process.h"

namespace stemdb::storage {
namespace {

constexpr std::uint64_t reader_map_unit = std::uint64_t{1} << 20;

// An entry that has expired is being closed.
struct Registry {
  std::mutex mutex;
  std::condition_variable closed;
  std::map<FileId, std::weak_ptr<Environment>> open;
};

lmdb::Env::Settings admitted(const File& file) {
  const bool locking = admit(file, lmdb::lock_file_size);
  return {.writable = file.writable() && locking, .locking = locking};
}

void expect_in_place(const File& file) {
  if (id_of(file.path()) == file.id()) return;
  throw Error(ErrorCode::io, fmt::format("'{}' was moved or removed while the store was open; open "
                                         "the store again to write to it",
                                         file.path().string()));
}

File enter_alone(const std::filesystem::path& path) {
  File file = enter(path, {});
  expect_lmdb_file(file);
  if (!file.has_locks()) throw_system_error(EROFS, "lock", path);
  if (has_other_users(file)) {
    throw Error(ErrorCode::busy, fmt::format("'{}' is in use; close it in every process first, "
                                             "with its scopes, snapshots and cursors",
                                             path.string()));
  }
  return file;
}

}  // namespace

std::shared_ptr<Environment> Environment::open(const std::filesystem::path& path,
                                               const Patience& patience) {
  File file = enter(path, patience);  // From here on, no other thread is opening this file.
  const FileId key = file.id();
  auto& known = per_process<Registry>();
  {
    std::unique_lock lock{known.mutex};
    while (known.open.contains(key)) {
      if (auto environment = known.open[key].lock()) return environment;
      known.closed.wait(lock);
    }
  }
  std::shared_ptr<Environment> environment{new Environment{std::move(file)},
                                           [key, &known](Environment* closing) {
                                             // A child's registry never had it.
                                             if (closing->file_.inherited()) return;
                                             const std::lock_guard lock{known.mutex};
                                             delete closing;
                                             known.open.erase(key);
                                             known.closed.notify_all();
                                           }};
  {
    const std::lock_guard lock{known.mutex};
    known.open[key] = environment;
  }
  environment->file_.unlock();
  return environment;
}

std::shared_ptr<Environment> Environment::open_alone(const std::filesystem::path& path) {
  return std::shared_ptr<Environment>{new Environment{enter_alone(path)}};
}

void Environment::destroy(const std::filesystem::path& path) {
  const File file = enter_alone(path);
  unlink(lock_path_of(file.path()).c_str());
  if (unlink(file.path().c_str()) != 0) throw_system_error(errno, "remove", path);
  sync_folder_of(file.path());
}

Environment::Environment(File file) : file_(std::move(file)), settings_(admitted(file_)) {
  auto env = std::make_unique<lmdb::Env>(file_, settings_);  // It sets up the table of readers.
  page_size_ = env->page_size();
  if (settings_.locking) readers_.emplace(lock_path_of(file_.path()));
  map_file();
  if (settings_.writable) lmdb::set_aside(file_, std::move(env));
}

Environment::~Environment() { lmdb::take_back(file_); }

// LMDB finds both files by name, and would make new ones.
std::unique_ptr<lmdb::Env> Environment::reopen_lmdb() const {
  expect_in_place(file_);
  if (readers_) expect_in_place(readers_->file());
  return std::make_unique<lmdb::Env>(file_, settings_);
}

void Environment::expect_writable() const {
  if (settings_.writable) return;
  throw Error(ErrorCode::read_only,
              fmt::format("cannot write '{}': it, its lock file or its folder is read-only",
                          file_.path().string()));
}

FileHeader Environment::hold_latest() {
  const auto header_of = [&](std::uint64_t commit) {
    return read_file_header(bytes_, commit % 2 * page_size_).value_or(FileHeader{});
  };
  if (!readers_) return std::ranges::max(header_of(0), header_of(1), {}, &FileHeader::transaction);
  while (true) {
    const std::uint64_t commit = readers_->latest();
    // It is overwritten only once a later commit is the latest.
    const FileHeader header = header_of(commit);
    if (!readers_->hold(commit)) continue;
    if (header.transaction == commit) return header;
    readers_->release(commit);
    throw_damaged("its header points to the wrong commit");
  }
}

// Pins keep the mapping that they began with.
void Environment::map_file() {
  const std::uint64_t size = file_.size();
  if (!mapping_ || mapping_->bytes().size() < size) {
    mapping_.reset();
    bytes_ = {};
    mapping_ = std::make_shared<Mapping>(file_.reopened().descriptor(),
                                         with_room_to_grow(size, reader_map_unit), file_.path());
  }
  bytes_ = mapping_->bytes().first(size);
}

Environment::Pin::Pin(std::shared_ptr<Environment> environment)
    : environment_(std::move(environment)) {
  Environment& shared = *environment_;
  shared.expect_own_process();
  const std::lock_guard lock{shared.mutex_};
  if (!shared.mapping_) shared.map_file();  // The last attempt found no address space.
  header_ = shared.hold_latest();
  try {
    expect(header_.page_size == shared.page_size_, "its header is unreadable");
    if (header_.last_page >= shared.bytes_.size() / header_.page_size) shared.map_file();
  } catch (...) {
    if (shared.readers_) shared.readers_->release(header_.transaction);
    throw;
  }
  mapping_ = shared.mapping_;
  bytes_ = shared.bytes_;
}

Environment::Pin::~Pin() {
  if (environment_->file_.inherited()) return;  // The slot is the parent's.
  const std::lock_guard lock{environment_->mutex_};
  if (environment_->readers_) environment_->readers_->release(header_.transaction);
}

Environment::WriterLock::WriterLock(std::shared_ptr<Environment> environment,
                                    const Patience& patience)
    : environment_(std::move(environment)) {
  Environment& shared = *environment_;
  shared.expect_own_process();
  shared.expect_writable();
  Wait wait{patience, shared.file_.path()};
  shared.writers_.enter(wait);
  try {
    lock_for_writing(shared.file_, wait);
    prepare();
  } catch (...) {
    release();
    throw;
  }
}

Environment::WriterLock::~WriterLock() {
  if (environment_->file_.inherited()) {
    [[maybe_unused]] const lmdb::Env* const parents = env_.release();
  } else {
    release();
  }
}

lmdb::Env& Environment::WriterLock::lmdb() const {
  environment_->expect_own_process();
  return *env_;
}

void Environment::WriterLock::prepare() {
  env_ = lmdb::take_back(environment_->file_);
  if (!env_) env_ = environment_->reopen_lmdb();
  // A writer killed just after its commit leaves the lock table one commit behind. Beginning a
  // write repairs that, which must happen before this writer reads what it builds on.
  static_cast<void>(lmdb::Txn{lmdb()});
  if (environment_->audited_) return;
  const Pin latest{environment_};
  expect_sound_pages(latest.bytes(), latest.header());
  environment_->audited_ = true;
}

void Environment::WriterLock::release() {
  if (env_ && env_->is_sound()) lmdb::set_aside(environment_->file_, std::move(env_));
  env_.reset();
  unlock_after_writing(environment_->file_);
  environment_->writers_.leave();
}

}  // namespace stemdb::storage
