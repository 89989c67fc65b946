#include "engine/read/view.h"

#include "engine/schema/schema_rules.h"
#include "query/kernels/dispatch.h"
#include "query/plan/plan.h"

namespace stemdb::engine {
namespace {

std::shared_ptr<const Confinement> scope_under(std::shared_ptr<const Confinement> scope,
                                               const storage::Catalog& catalog) {
  if (!scope) return std::make_shared<Confinement>();
  if (scope->is_under(catalog)) return scope;
  return std::make_shared<Confinement>(scope->under(catalog));
}

}  // namespace

Definition::Definition(storage::Catalog stored)
    : catalog(std::move(stored)), zone(catalog.schema.zone) {
  expect_valid(catalog.schema);
}

View::View(std::shared_ptr<const Commit> commit, const query::Settings& settings,
           storage::TableId table, std::shared_ptr<const Confinement> scope)
    : commit_(std::move(commit)),
      scope_(scope_under(std::move(scope), commit_->definition->catalog)),
      source_{*commit_->records,
              *commit_->root,
              commit_->root->table(table),
              commit_->definition->catalog,
              commit_->definition->zone,
              settings,
              scope_->filters()} {}

std::optional<storage::RowAddress> View::find(EventId id) const {
  const auto address = storage::find_row(source_.records, source_.table, id);
  if (!address || scope_->is_whole()) return address;
  query::Workspace space{source_};
  const storage::Block block{source_.records.get(address->block)};
  return query::Plan{source_, Cue{}}.score(block, address->row, {}, space) ? address : std::nullopt;
}

storage::RowAddress View::address_of(EventId id) const {
  if (const auto address = find(id)) return *address;
  throw Error(ErrorCode::not_found, "there is no event with id " + std::to_string(id));
}

std::shared_ptr<const View> view_of(std::shared_ptr<const storage::SealedRecords> records) {
  auto commit = std::make_shared<View::Commit>();
  commit->root = std::make_shared<storage::Root>(storage::decode_root(records->seal().root));
  commit->definition =
      std::make_shared<Definition>(storage::decode_catalog(records->get(commit->root->catalog)));
  commit->records = std::move(records);
  return std::make_shared<View>(std::move(commit), query::Settings{&query::choose_kernels({})});
}

std::shared_ptr<const storage::SuspectFile> open_sound(const std::filesystem::path& path) {
  auto file = std::make_shared<storage::SuspectFile>(path, storage::SuspectFile::Lookup::tree);
  if (!file->causes().empty()) throw Error(ErrorCode::damaged, file->causes().front());
  return file;
}

}  // namespace stemdb::engine
