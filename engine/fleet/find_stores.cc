// The stores that some paths stand for.
#include <algorithm>

#include "engine/values/refusal.h"
#include "stemdb/fleet.h"
#include "storage/system/file.h"

namespace stemdb {
namespace {

// Names that start with a point are what other systems leave beside a file.
std::vector<std::filesystem::path> stores_in_folder(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code error;
  for (std::filesystem::directory_iterator entry{folder, error}, end; !error && entry != end;
       entry.increment(error)) {
    const std::filesystem::path& path = entry->path();
    if (path.extension() == ".stem" && !path.filename().native().starts_with('.'))
      files.push_back(path);
  }
  if (error) storage::throw_system_error(error.value(), "list", folder);
  if (files.empty()) {
    throw Error(
        ErrorCode::not_found,
        fmt::format("'{}' is a directory, and has no file that ends in .stem", folder.string()));
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::vector<std::pair<std::string, std::filesystem::path>> find_stores(
    const std::vector<std::filesystem::path>& paths) {
  std::vector<std::pair<std::string, std::filesystem::path>> found;
  for (const std::filesystem::path& path : paths) {
    if (std::error_code ignored; !is_directory(path, ignored)) {
      found.emplace_back(path.string(), path);
      continue;
    }
    for (const std::filesystem::path& file : stores_in_folder(path))
      found.emplace_back((paths.size() == 1 ? file.filename() : file).string(), file);
  }
  std::map<storage::FileId, std::string_view> names;
  for (const auto& [name, path] : found) {
    const auto id = storage::id_of(path);
    if (!id) storage::throw_system_error(ENOENT, "open", path);
    if (const auto [first, is_new] = names.try_emplace(*id, name); !is_new)
      engine::refuse("{} and {} are one store, whose events would count twice", first->second,
                     name);
  }
  return found;
}

}  // namespace stemdb
