// A new store under a working name, until it is whole.
#pragma once

#include <filesystem>

#include "storage/system/file.h"
#include "storage/system/wait.h"

namespace stemdb::storage {

/// Unless it is published, it is removed with this object. If its process is killed, the next
/// PartialFile for the same target removes it, so that copies of deleted data do not linger.
class PartialFile {
 public:
  /// Creates TARGET.stemdb-partial, empty and private. Waits for another that is being written.
  explicit PartialFile(std::filesystem::path target, const Patience& patience = {});
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  ~PartialFile();

  [[nodiscard]] const File& file() const { return file_; }

  /// Takes the owner, group, mode and access list of `model`. Where it may not take the group, the
  /// group gets no access.
  void copy_permissions(const File& model) const;

  /// These are durable. No store may have the file open. False if the target exists.
  [[nodiscard]] bool publish();
  void replace_target();

 private:
  void sync() const;

  std::filesystem::path target_;
  File file_;
  bool published_ = false;
};

}  // namespace stemdb::storage
