#include "storage/environment.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <utility>

#include "storage/admission.h"
#include "storage/page_audit.h"
#include "storage/preflight.h"

namespace stemdb::storage {
namespace {

// An entry that has expired is being closed. The process id hides a parent's entries from a child.
struct Registry {
  std::mutex mutex;
  std::condition_variable closed;
  std::map<std::pair<pid_t, FileId>, std::weak_ptr<Environment>> open;
};

Registry& registry() {
  static auto* const instance = new Registry;  // Outlives any store in a static variable.
  return *instance;
}

File enter_alone(const std::filesystem::path& path) {
  File file = enter(path);
  expect_lmdb_file(file);
  if (has_other_users(file)) {
    throw Error(ErrorCode::busy,
                fmt::format("'{}' is in use; close it in every process first", path.string()));
  }
  return file;
}

}  // namespace

std::shared_ptr<Environment> Environment::open(const std::filesystem::path& path) {
  File file = enter(path);  // From here on, no other thread is opening this file.
  const std::pair key{getpid(), file.id()};
  Registry& known = registry();
  {
    std::unique_lock lock{known.mutex};
    while (known.open.contains(key)) {
      if (auto environment = known.open[key].lock()) return environment;
      known.closed.wait(lock);
    }
  }
  std::shared_ptr<Environment> environment{new Environment{std::move(file)},
                                           [key, &known](Environment* closing) {
                                             // Closing the lock file in a child would drop the
                                             // locks of the child's own handle.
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

Environment::Environment(File file) : file_(std::move(file)) {
  settings_.locking = admit(file_, lmdb::lock_file_size);
  settings_.writable = file_.writable() && settings_.locking;
  settings_.least_map_size = file_.size();
  env_.emplace(file_.path(), settings_);
}

void Environment::grow_map() {
  const std::lock_guard lock{mutex_};
  if (uses_ != 0) throw lmdb::MapTooSmall();
  const std::lock_guard opening{file_};
  if (id_of(file_.path()) != file_.id()) {
    throw Error(ErrorCode::io, fmt::format("'{}' was moved while open", file_.path().string()));
  }
  const std::uint64_t current = env_ ? env_->map_size() : 0;
  settings_.least_map_size = std::max(current + current / 4, file_.size());
  env_.reset();
  try {
    env_.emplace(file_.path(), settings_);
  } catch (const Error&) {
    settings_.least_map_size = file_.size();
    env_.emplace(file_.path(), settings_);
    throw;
  }
}

void Environment::expect_own_process() const {
  if (file_.inherited()) {
    throw Error(ErrorCode::invalid_argument,
                "a store cannot be used across fork(); open it again in the child");
  }
}

void Environment::pin() {
  expect_own_process();
  const std::lock_guard lock{mutex_};
  if (!env_) throw Error(ErrorCode::no_space, "the store could not be mapped again; reopen it");
  ++uses_;
}

void Environment::unpin() {
  const std::lock_guard lock{mutex_};
  --uses_;
}

Environment::Use::Use(std::shared_ptr<Environment> environment, lmdb::Txn::Mode mode)
    : environment_(std::move(environment)) {
  while (!txn_) {
    environment_->pin();
    try {
      txn_.emplace(env(), mode);
    } catch (const lmdb::MapTooSmall&) {  // Another process has grown the file.
      environment_->unpin();
      environment_->grow_map();
    } catch (...) {
      environment_->unpin();
      throw;
    }
  }
}

Environment::Use::~Use() {
  if (environment_->file_.inherited()) {
    txn_->abandon();  // Aborting would free the parent's reader slot.
    return;
  }
  txn_.reset();
  environment_->unpin();
}

Environment::WriterLock::WriterLock(std::shared_ptr<Environment> environment)
    : environment_(std::move(environment)) {
  Environment& shared = *environment_;
  shared.expect_own_process();
  if (!shared.settings_.writable) {
    throw Error(ErrorCode::read_only,
                fmt::format("cannot write '{}': it, its lock file or its folder is read-only",
                            shared.file_.path().string()));
  }
  {
    std::unique_lock lock{shared.mutex_};
    if (shared.writer_ == std::this_thread::get_id()) {
      throw Error(ErrorCode::busy, "this thread already has a writer open on the store");
    }
    shared.writer_left_.wait(lock, [&] { return !shared.writer_; });
    shared.writer_ = std::this_thread::get_id();
  }
  try {
    shared.file_.lock_byte(writer_byte, true);
    prepare();
  } catch (...) {
    release();
    throw;
  }
}

Environment::WriterLock::~WriterLock() {
  if (!environment_->file_.inherited()) release();
}

void Environment::WriterLock::prepare() const {
  // A writer killed just after its commit leaves the lock table one commit behind. Beginning a
  // write repairs that, which must happen before this writer reads what it builds on.
  const Use use{environment_, lmdb::Txn::Mode::write};
  if (environment_->audited_) return;
  const std::uint64_t page_size = use.env().page_size();
  const File& file = environment_->file_;
  const auto header = read_file_header(file, use.env().last_transaction() % 2 * page_size);
  if (!header || header->page_size != page_size) throw_damaged("its header is unreadable");
  expect_sound_pages(file, *header);
  environment_->audited_ = true;
}

void Environment::WriterLock::release() const {
  environment_->file_.unlock_byte(writer_byte);
  const std::lock_guard lock{environment_->mutex_};
  environment_->writer_.reset();
  environment_->writer_left_.notify_one();
}

}  // namespace stemdb::storage
