#include "engine/read/commit_view.h"

#include "query/kernels/dispatch.h"

namespace stemdb::engine {

std::shared_ptr<const View> view_of(std::shared_ptr<const storage::SealedRecords> records) {
  auto commit = std::make_shared<View::Commit>();
  commit->root = storage::decode_root(records->seal().root);
  commit->definition =
      std::make_shared<Definition>(storage::decode_catalog(records->get(commit->root.catalog)));
  commit->records = std::move(records);
  return std::make_shared<View>(std::move(commit), query::Settings{&query::choose_kernels({})});
}

std::shared_ptr<const storage::SuspectFile> open_sound(const std::filesystem::path& path) {
  auto file = std::make_shared<storage::SuspectFile>(path, storage::SuspectFile::Lookup::tree);
  if (!file->causes().empty()) throw Error(ErrorCode::damaged, file->causes().front());
  return file;
}

}  // namespace stemdb::engine
