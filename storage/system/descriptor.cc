#include "storage/system/descriptor.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <mutex>
#include <new>
#include <set>
#include <utility>

#include "stemdb/error.h"

namespace stemdb::storage {
namespace {

// How many fork() calls lie between the first process and this one. A process id would not tell
// them apart, since a child in a new namespace can have its parent's.
std::uint64_t fork_depth = 0;

struct OpenDescriptors {
  std::mutex mutex;  // Held across fork(), so that the child's list is true.
  std::set<int> numbers;
};

OpenDescriptors& open_descriptors() {
  static auto* const instance = [] {
    const auto in_child = [] {
      ++fork_depth;
      for (const int number : std::exchange(open_descriptors().numbers, {})) close(number);
      open_descriptors().mutex.unlock();
    };
    if (pthread_atfork([] { open_descriptors().mutex.lock(); },
                       [] { open_descriptors().mutex.unlock(); }, in_child) != 0) {
      throw std::bad_alloc();
    }
    return new OpenDescriptors;  // Outlives any store in a static variable.
  }();
  return *instance;
}

}  // namespace

void occupy_standard_descriptors() {
  int number = 0;
  while (number >= 0 && number <= STDERR_FILENO) number = ::open("/", O_PATH | O_CLOEXEC);
  if (number >= 0) close(number);
}

ProcessMark::ProcessMark() : forks_(fork_depth) {
  static_cast<void>(open_descriptors());  // From here on, forks are counted.
}

bool ProcessMark::inherited() const { return forks_ != fork_depth; }

void ProcessMark::expect_own() const {
  if (inherited()) {
    throw Error(ErrorCode::invalid_argument,
                "a store cannot be used across fork(); open it again in the child");
  }
}

Descriptor::Descriptor(const std::filesystem::path& path, int flags) {
  occupy_standard_descriptors();
  OpenDescriptors& all = open_descriptors();
  const std::lock_guard lock{all.mutex};
  number_ = ::open(path.c_str(), flags | O_CLOEXEC, 0600);
  if (number_ >= 0) all.numbers.insert(number_);
}

Descriptor::Descriptor(Descriptor&& other) noexcept
    : number_(std::exchange(other.number_, -1)), process_(other.process_) {}

Descriptor::~Descriptor() {
  if (get() < 0) return;
  OpenDescriptors& all = open_descriptors();
  const std::lock_guard lock{all.mutex};
  all.numbers.erase(number_);
  close(number_);
}

}  // namespace stemdb::storage
