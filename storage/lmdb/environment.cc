#include "storage/lmdb/environment.h"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <utility>

#include "storage/lmdb/admission.h"
#include "storage/lmdb/inspection.h"

namespace stemdb::storage {
namespace {

// An entry that has expired is being closed.
struct Registry {
  std::mutex mutex;
  std::condition_variable closed;
  std::map<FileId, std::weak_ptr<Environment>> open;
};

// It outlives any store in a static variable. A child of fork() starts with an empty one.
Registry& registry() {
  static Registry* instance = [] {
    if (pthread_atfork(nullptr, nullptr, [] { new (&registry()) Registry; }) != 0) {
      throw std::bad_alloc();
    }
    return new Registry;
  }();
  return *instance;
}

lmdb::Env::Settings admitted(const File& file) {
  const bool locking = admit(file, lmdb::lock_file_size);
  return {.writable = file.writable() && locking, .locking = locking};
}

File enter_alone(const std::filesystem::path& path) {
  File file = enter(path, {});
  expect_lmdb_file(file);
  if (has_other_users(file)) {
    throw Error(ErrorCode::busy,
                fmt::format("'{}' is in use; close it in every process first", path.string()));
  }
  return file;
}

}  // namespace

std::shared_ptr<Environment> Environment::open(const std::filesystem::path& path,
                                               const Patience& patience) {
  File file = enter(path, patience);  // From here on, no other thread is opening this file.
  const FileId key = file.id();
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

Environment::Environment(File file)
    : file_(std::move(file)), settings_(admitted(file_)), env_(file_, settings_) {
  if (settings_.locking) readers_.emplace(lock_path_of(file_.path()));
  map_file();
}

void Environment::expect_own_process() const {
  if (file_.inherited()) {
    throw Error(ErrorCode::invalid_argument,
                "a store cannot be used across fork(); open it again in the child");
  }
}

FileHeader Environment::hold_latest() {
  const auto header_of = [&](std::uint64_t commit) {
    return read_file_header(bytes_, commit % 2 * env_.page_size()).value_or(FileHeader{});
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
    mapping_ = std::make_shared<Mapping>(env_.descriptor(), with_room_to_grow(size), file_.path());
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
    expect(header_.page_size == shared.env_.page_size(), "its header is unreadable");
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
  if (!shared.settings_.writable) {
    throw Error(ErrorCode::read_only,
                fmt::format("cannot write '{}': it, its lock file or its folder is read-only",
                            shared.file_.path().string()));
  }
  Wait wait{patience, shared.file_.path()};
  wait_for_threads(wait);
  try {
    lock_for_writing(shared.file_, wait);
    prepare();
  } catch (...) {
    release();
    throw;
  }
}

Environment::WriterLock::~WriterLock() {
  if (!environment_->file_.inherited()) release();
}

lmdb::Env& Environment::WriterLock::lmdb() const {
  environment_->expect_own_process();
  return environment_->env_;
}

void Environment::WriterLock::wait_for_threads(Wait& wait) const {
  Environment& shared = *environment_;
  std::unique_lock lock{shared.mutex_};
  if (shared.writer_ == std::this_thread::get_id()) {
    throw Error(ErrorCode::busy, "this thread already has a writer open on the store");
  }
  while (shared.writer_) {
    lock.unlock();
    wait.check();
    lock.lock();
    shared.writer_left_.wait_for(lock, 10 * Wait::longest_pause, [&] { return !shared.writer_; });
  }
  shared.writer_ = std::this_thread::get_id();
}

void Environment::WriterLock::prepare() const {
  // A writer killed just after its commit leaves the lock table one commit behind. Beginning a
  // write repairs that, which must happen before this writer reads what it builds on.
  static_cast<void>(lmdb::Txn{lmdb()});
  if (environment_->audited_) return;
  const Pin latest{environment_};
  expect_sound_pages(latest.bytes(), latest.header());
  environment_->audited_ = true;
}

void Environment::WriterLock::release() const {
  unlock_after_writing(environment_->file_);
  const std::lock_guard lock{environment_->mutex_};
  environment_->writer_.reset();
  environment_->writer_left_.notify_one();
}

}  // namespace stemdb::storage
