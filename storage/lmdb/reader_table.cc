#include "storage/lmdb/reader_table.h"

#include <fmt/core.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <limits>
#include <memory>

namespace stemdb::storage {
namespace {

constexpr std::uint32_t lock_file_magic = 0xBEEFC0DE;
constexpr std::uint32_t lock_file_format = 0x1'0001;
// While anyone shares the lock on this byte, an opener leaves the table as it is.
constexpr std::int64_t in_use_byte = 0;
// Linux gives out process ids up to 2^22.
constexpr std::int32_t first_signature = 1 << 30;
constexpr std::uint64_t no_commit = std::numeric_limits<std::uint64_t>::max();

}  // namespace

// The lock file of LMDB 0.9 is a Head and then Slots.
struct ReaderTable::Head {
  std::uint32_t magic;
  std::uint32_t format;
  pthread_mutex_t slots_mutex;
  std::atomic<std::uint64_t> latest;
  std::atomic<std::uint32_t> slots_used;
  alignas(64) pthread_mutex_t writer_mutex;
};

struct alignas(64) ReaderTable::Slot {
  std::atomic<std::uint64_t> commit;
  std::atomic<std::int32_t> signature;  // 0 if the slot is free.
};

ReaderTable::ReaderTable(const std::filesystem::path& lock_path)
    : locks_(File::open(lock_path)),
      table_(File::open(lock_path), Mapping::Access::write),
      slot_(claim_slot()) {}

ReaderTable::~ReaderTable() {
  if (!locks_.inherited()) slot_->signature = 0;
}

ReaderTable::Head& ReaderTable::head() const { return *reinterpret_cast<Head*>(table_.start()); }

ReaderTable::Slot* ReaderTable::claim_slot() {
  const std::string name = locks_.path().string();
  if (table_.bytes().size() < sizeof(Head) || head().magic != lock_file_magic ||
      head().format != lock_file_format || !locks_.try_lock_byte(in_use_byte, false)) {
    throw Error(ErrorCode::busy,
                fmt::format("'{}' is in use by another program, or another version of LMDB", name));
  }
  pthread_mutex_t* mutex = &head().slots_mutex;
  int status = pthread_mutex_lock(mutex);
  if (status == EOWNERDEAD) status = pthread_mutex_consistent(mutex);
  if (status != 0) throw_system_error(status, "lock", name);
  const std::unique_ptr<pthread_mutex_t, int (*)(pthread_mutex_t*)> unlock{mutex,
                                                                           pthread_mutex_unlock};

  const std::span slots{reinterpret_cast<Slot*>(&head() + 1),
                        (table_.bytes().size() - sizeof(Head)) / sizeof(Slot)};
  for (std::uint32_t i = 0; i < slots.size(); ++i) {
    const bool used = i < head().slots_used;
    const std::int32_t signature = first_signature + static_cast<std::int32_t>(i);
    if ((used && slots[i].signature != 0) || !locks_.try_lock_byte(signature, true)) continue;
    slots[i].commit = no_commit;
    slots[i].signature = signature;
    if (!used) head().slots_used = i + 1;
    return &slots[i];
  }
  throw Error(ErrorCode::busy,
              fmt::format("'{}' is full: {} processes have the store open", name, slots.size()));
}

std::uint64_t ReaderTable::latest() const { return head().latest; }

// A writer spares the latest commit of its own accord, and reads the table before it goes further.
bool ReaderTable::hold(std::uint64_t commit) {
  if (held_.empty() || held_.back().commit != commit) held_.push_back({commit, 0});
  ++held_.back().count;
  publish_oldest();
  if (latest() == commit) return true;
  release(commit);
  return false;
}

void ReaderTable::release(std::uint64_t commit) {
  const auto found = std::ranges::find(held_, commit, &Held::commit);
  if (--found->count != 0) return;
  held_.erase(found);
  publish_oldest();
}

void ReaderTable::publish_oldest() {
  slot_->commit = held_.empty() ? no_commit : held_.front().commit;
}

}  // namespace stemdb::storage
