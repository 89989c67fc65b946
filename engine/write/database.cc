#include "engine/write/database.h"

#include <algorithm>

#include "engine/schema/schema_rules.h"
#include "engine/values/refusal.h"
#include "query/kernels/dispatch.h"
#include "storage/records/record_writer.h"

namespace stemdb::engine {
namespace {

storage::Patience patience_of(const Options& options) {
  if (options.timeout && *options.timeout < Duration{}) refuse("the timeout must be 0 or more");
  return {options.timeout, options.on_wait};
}

query::Settings settings_of(const Options& options) {
  return {&query::choose_kernels(options.kernel), std::clamp(options.threads, 1U, 256U),
          options.prune};
}

storage::Catalog first_catalog(const Schema& schema) {
  query::ZoneRules{schema.zone}.expect_known();
  storage::Catalog catalog = Database::catalog_for(schema);
  for (const Field& field : schema.fields) require_scales(schema, field);
  return catalog;
}

storage::Bytes first_root(storage::Ref catalog) {
  return storage::encode_root({.catalog = catalog});
}

}  // namespace

Database::Database(const Schema& schema, const Options& options)
    : settings_(settings_of(options)),
      read_only_(options.read_only),
      patience_(patience_of(options)),
      medium_(storage::RecordWriter::initialise_in_memory(
          storage::encode_catalog(first_catalog(schema)), first_root)) {}

Database::Database(const std::filesystem::path& path, const Options& options)
    : settings_(settings_of(options)),
      read_only_(options.read_only),
      patience_(patience_of(options)),
      medium_(storage::file_medium(path, patience_)) {
  static_cast<void>(view());  // A store that cannot be read fails here, not at first use.
}

Database::Database(const Database& outer, const Scope& added)
    : settings_(outer.settings_),
      read_only_(outer.read_only_),
      patience_(outer.patience_),
      medium_(outer.medium_),
      scope_(std::make_shared<Confinement>(
          Confinement::within(*outer.scope_, added, outer.view()->catalog()))) {}

storage::Catalog Database::catalog_for(const Schema& schema) {
  expect_valid(schema);
  storage::Catalog catalog{schema};
  catalog.schema.channels.clear();
  catalog.schema.fields.clear();
  for (const Channel& channel : schema.channels) catalog.add(channel);
  for (const Field& field : schema.fields) catalog.add(field);
  return catalog;
}

bool Database::create(const std::filesystem::path& path, const Schema& schema,
                      const Options& options) {
  const storage::Catalog catalog = first_catalog(schema);
  storage::PartialFile file{path, patience_of(options)};
  initialise(file, catalog);
  return file.publish();
}

void Database::initialise(const storage::PartialFile& file, const storage::Catalog& catalog) {
  storage::RecordWriter::initialise(file, storage::encode_catalog(catalog), first_root);
}

std::shared_ptr<const View> Database::view_of(
    std::shared_ptr<const storage::SealedRecords> records) const {
  auto commit = std::make_shared<View::Commit>();
  commit->records = std::move(records);
  commit->root = root(commit->records->seal().root);
  commit->definition = definition(*commit->records, commit->root->catalog);
  return std::make_shared<View>(std::move(commit), settings_, storage::TableId::events, scope_);
}

std::shared_ptr<const storage::Root> Database::root(storage::ByteView stored) const {
  const std::lock_guard lock{mutex_};
  if (!root_ || storage::text_of(stored_root_) != storage::text_of(stored)) {
    storage::Bytes copy{stored.begin(), stored.end()};
    root_ = std::make_shared<storage::Root>(storage::decode_root(stored));
    stored_root_ = std::move(copy);
  }
  return root_;
}

std::shared_ptr<const Definition> Database::definition(const storage::RecordSource& records,
                                                       storage::Ref catalog) const {
  const std::lock_guard lock{mutex_};
  if (!definition_ || catalog_ != catalog) {
    definition_ = std::make_shared<Definition>(storage::decode_catalog(records.get(catalog)));
    catalog_ = catalog;
  }
  return definition_;
}

void Database::expect_writable() const {
  if (read_only_) throw Error(ErrorCode::read_only, "the store was opened read-only");
  medium_->expect_writable();
}

const std::shared_ptr<storage::Medium>& Database::medium_to_write() const {
  expect_writable();
  return medium_;
}

}  // namespace stemdb::engine
