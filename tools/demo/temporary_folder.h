// A temporary folder, for the demo, the tests and the benchmarks.
#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

namespace stemdb::tools {

/// Made under TMPDIR, and removed with this object.
class TemporaryFolder {
 public:
  TemporaryFolder() : TemporaryFolder("stemdb") {}
  explicit TemporaryFolder(const std::string& prefix)
      : name_(std::filesystem::temp_directory_path() / (prefix + "-XXXXXX")) {
    if (mkdtemp(name_.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), name_);
    }
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(name_, ignored);
  }

  [[nodiscard]] std::filesystem::path path() const { return name_; }
  std::filesystem::path operator/(std::string_view name) const { return path() / name; }

 private:
  std::string name_;
};

}  // namespace stemdb::tools
