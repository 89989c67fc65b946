#include "engine/upkeep/new_store.h"

#include "engine/upkeep/derived_kinds.h"
#include "engine/values/refusal.h"
#include "storage/lmdb/admission.h"

namespace stemdb::engine::upkeep {
namespace {

[[noreturn]] void refuse_target(const std::filesystem::path& target) {
  refuse("'{}' already exists, and is not overwritten; give a new file's name", target.string());
}

}  // namespace

void expect_unused(const std::filesystem::path& target) {
  if (target.empty()) refuse("the new store needs a name");
  if (storage::id_of(target)) refuse_target(target);
}

void expect_spared(const std::filesystem::path& source, const std::filesystem::path& target) {
  const auto partial = storage::id_of(storage::partial_path_of(target));
  if (partial && partial == storage::id_of(source)) {
    refuse("making '{}' would remove '{}'; give another name", target.string(), source.string());
  }
}

NewStore::NewStore(const std::filesystem::path& target, const storage::Catalog& catalog)
    : target_(target), file_(target) {
  Database::initialise(file_, catalog);
  database_ = std::make_shared<Database>(file_.file().path(), Options{});
  draft_ = std::make_unique<Draft>(database_, database_->patience());
}

void copy_labels(
    const query::Source& source, Draft& draft,
    const std::function<bool(std::size_t column, storage::LabelCode code)>& is_readable) {
  source.catalog.for_each_label_channel([&](const Channel& /*channel*/, std::size_t column) {
    const storage::Dictionary dictionary = source.dictionary(column);
    storage::LabelReader texts = dictionary.texts();
    for (storage::LabelCode code = 0; code < dictionary.code_limit(); ++code) {
      if (const auto text = is_readable(column, code) ? texts.find(code) : std::nullopt) {
        storage::expect(draft.labels(column).intern(*text) == code, "a label is stored twice");
      } else {
        draft.labels(column).skip();
      }
      draft.checkpoint();
    }
  });
}

Contents NewStore::commit() {
  draft_->commit();
  draft_.reset();
  const Contents contents = contents_of(database_->view());
  database_.reset();
  return contents;
}

void NewStore::publish() {
  if (!file_.publish()) refuse_target(target_);
}

}  // namespace stemdb::engine::upkeep
