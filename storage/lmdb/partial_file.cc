#include "storage/lmdb/partial_file.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <vector>

#include "stemdb/error.h"
#include "storage/lmdb/admission.h"

namespace stemdb::storage {
namespace {

constexpr const char* access_list = "system.posix_acl_access";

// Whoever holds the file's maker_byte, and finds it still under its name, may remove it.
bool take(const File& file, Wait& wait) {
  wait.until([&] { return file.try_lock_byte(maker_byte, true); });
  return id_of(file.path()) == file.id();
}

void remove_abandoned(const std::filesystem::path& path, Wait& wait) {
  try {
    const File file = File::open(path);
    if (take(file, wait) && unlink(path.c_str()) != 0) throw_system_error(errno, "remove", path);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_found || std::filesystem::is_symlink(path)) throw;
  }
}

File create_for(const std::filesystem::path& target, const Patience& patience) {
  if (target.has_parent_path() && !id_of(target.parent_path()))
    throw_system_error(ENOENT, "create", target);
  const std::filesystem::path path = partial_path_of(target);
  Wait wait{patience, target};
  while (true) {
    auto file = File::create(path);
    if (!file) {
      remove_abandoned(path, wait);
    } else if (take(*file, wait)) {
      return std::move(*file);
    }
  }
}

}  // namespace

PartialFile::PartialFile(std::filesystem::path target, const Patience& patience)
    : target_(std::move(target)), file_(create_for(target_, patience)) {}

PartialFile::~PartialFile() {
  if (published_ || file_.inherited()) return;
  unlink(lock_path_of(file_.path()).c_str());
  unlink(file_.path().c_str());
}

void PartialFile::copy_permissions(const File& model) const {
  const int descriptor = file_.descriptor();
  const auto expect_done = [&](bool done) {
    if (!done) throw_system_error(errno, "set the permissions of", target_);
  };
  struct stat status {};
  expect_done(fstat(model.descriptor(), &status) == 0);
  const bool same_group = fchown(descriptor, status.st_uid, status.st_gid) == 0 ||
                          fchown(descriptor, static_cast<uid_t>(-1), status.st_gid) == 0;
  // With an access list, the mode's group bits are its mask, and mean more without it.
  std::vector<char> list(XATTR_SIZE_MAX);
  const ssize_t size = fgetxattr(model.descriptor(), access_list, list.data(), list.size());
  fremovexattr(descriptor, access_list);
  const bool same_access =
      same_group && (size < 0 || fsetxattr(descriptor, access_list, list.data(), size, 0) == 0);
  // File systems without modes, such as FAT, refuse.
  expect_done(fchmod(descriptor, status.st_mode & (same_access ? 0777 : 0707)) == 0 ||
              errno == EPERM || errno == ENOTSUP);
}

bool PartialFile::publish() {
  sync();
  const char* name = file_.path().c_str();
  if (renameat2(AT_FDCWD, name, AT_FDCWD, target_.c_str(), RENAME_NOREPLACE) != 0) {
    // Some file systems lack that flag; a link cannot replace a file either.
    if (errno != EINVAL || link(name, target_.c_str()) != 0) {
      if (errno == EEXIST) return false;
      throw_system_error(errno, "create", target_);
    }
    unlink(name);
  }
  published_ = true;
  sync_folder_of(target_);
  return true;
}

void PartialFile::replace_target() {
  sync();
  if (std::rename(file_.path().c_str(), target_.c_str()) != 0) {
    throw_system_error(errno, "replace", target_);
  }
  published_ = true;
  sync_folder_of(target_);
}

void PartialFile::sync() const {
  unlink(lock_path_of(file_.path()).c_str());
  if (fsync(file_.descriptor()) != 0) throw_system_error(errno, "write", target_);
}

}  // namespace stemdb::storage
