// File descriptors that are safe to hold locks and data on, whatever the rest of the process does.
#pragma once

#include <cstdint>
#include <filesystem>

namespace stemdb::storage {

/// Gives each closed standard stream a descriptor that can be neither read nor written. A store
/// would otherwise take its number, and the program's messages would be written over the store.
void occupy_standard_descriptors();

/// Remembers which process made it.
class ProcessMark {
 public:
  ProcessMark();

  /// True in a child of fork().
  [[nodiscard]] bool inherited() const;
  /// Throws invalid_argument there.
  void expect_own() const;

 private:
  std::uint64_t forks_;
};

/// Never 0, 1 or 2, and closed in a child of fork(), where it would keep this process's locks
/// alive after its death.
class Descriptor {
 public:
  /// As open(2), creating a file private to its owner. On failure get() is -1, and errno is set.
  Descriptor(const std::filesystem::path& path, int flags);
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  /// -1 if it is not open.
  [[nodiscard]] int get() const { return inherited() ? -1 : number_; }
  /// True in a child of fork().
  [[nodiscard]] bool inherited() const { return process_.inherited(); }

 private:
  int number_ = -1;
  ProcessMark process_;
};

}  // namespace stemdb::storage
