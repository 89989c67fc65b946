#include "storage/lmdb/verified_memo.h"

#include <cstdlib>
#include <new>

namespace stemdb::storage {
namespace {

constexpr std::size_t slots_for_process = std::size_t{1} << 17;
constexpr std::size_t slots_for_task = 256;

// calloc touches no page.
std::shared_ptr<std::uint64_t> empty_slots(std::size_t count) {
  auto* slots = static_cast<std::uint64_t*>(std::calloc(count, sizeof(std::uint64_t)));
  if (slots == nullptr) throw std::bad_alloc();
  return {slots, &std::free};
}

// They outlive any store in a static variable.
const std::shared_ptr<std::uint64_t>& slots_of_process() {
  static const auto* const slots = new std::shared_ptr{empty_slots(slots_for_process)};
  return *slots;
}

// The step is odd, so it gives every value once.
std::uint32_t next_salt() {
  static std::atomic<std::uint32_t> salt = 0;
  return salt += 0x9E3779B1;
}

}  // namespace

VerifiedMemo::VerifiedMemo() : VerifiedMemo(slots_of_process(), slots_for_process, next_salt()) {}

VerifiedMemo VerifiedMemo::for_one_task() {
  return {empty_slots(slots_for_task), slots_for_task, 0};
}

}  // namespace stemdb::storage
