#include "storage/system/mapping.h"

#include <sys/mman.h>

#include <cerrno>

namespace stemdb::storage {

Mapping::Mapping(int descriptor, std::uint64_t size, const std::filesystem::path& path,
                 Access access)
    : size_(size) {
  if (size == 0) return;
  const int protection = access == Access::write ? PROT_READ | PROT_WRITE : PROT_READ;
  void* start = mmap(nullptr, size, protection, MAP_SHARED, descriptor, 0);
  if (start == MAP_FAILED) throw_system_error(errno, "map", path);
  start_ = static_cast<std::uint8_t*>(start);
}

Mapping::~Mapping() {
  if (start_ != nullptr) munmap(start_, size_);
}

}  // namespace stemdb::storage
