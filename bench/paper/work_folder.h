// A temporary folder for a benchmark's stores.
#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

namespace stemdb::paper {

/// Made under TMPDIR, and removed with this object.
class WorkFolder {
 public:
  WorkFolder() : name_(std::filesystem::temp_directory_path() / "stemdb-bench-XXXXXX") {
    if (mkdtemp(name_.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), name_);
    }
  }
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(name_, ignored);
  }

  [[nodiscard]] std::filesystem::path path() const { return name_; }

 private:
  std::string name_;
};

}  // namespace stemdb::paper
