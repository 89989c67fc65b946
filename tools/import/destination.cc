#include "tools/import/destination.h"

#include <filesystem>

#include "tools/cli/console.h"

namespace stemdb::tools {

Destination::Destination(const ImportOptions& options) : options_(options) {
  if (!std::filesystem::exists(options.store)) return;
  store_ = Store::open(options.store, Options{.read_only = options.dry_run});
  if (!options.dry_run) writer_ = store_->write();
}

Destination::~Destination() {
  if (!provisional_ || !store_) return;
  try {
    writer_.reset();
    // Another process may have found the new store, and written to it.
    if (store_->size() > 0) return;
    store_.reset();
    Store::destroy(options_.store);
  } catch (const std::exception& error) {
    report_failure(std::string{"the new, empty store remains: "} + error.what());
  }
}

std::optional<Schema> Destination::schema() const {
  return store_ ? std::optional{store_->schema()} : std::nullopt;
}

std::map<std::string, std::string> Destination::properties() const {
  return store_ ? store_->properties() : std::map<std::string, std::string>{};
}

Writer& Destination::writer_for(const Schema& schema) {
  if (!writer_) {
    // Without channels, so that a killed import leaves no guess behind.
    Schema bare = schema;
    bare.channels.clear();
    bare.fields.clear();
    store_ = Store::open(options_.store, bare);
    provisional_ = true;
    writer_ = store_->write();
    // Two imports that both found no store could otherwise add one file twice.
    if (store_->size() > 0) {
      throw Error(ErrorCode::busy, options_.store + " was just created by another process");
    }
  }
  return *writer_;
}

void Destination::append(const Schema& schema, const Batch& batch) {
  if (options_.dry_run || batch.times.empty()) return;
  // New fields wait for the commit, when their channels exist and have the data's scales.
  Schema without_fields = schema;
  without_fields.fields.clear();
  Writer& writer = writer_for(schema);
  writer.extend(without_fields);
  writer.append(batch);
}

void Destination::commit(const Schema& schema,
                         const std::map<std::string, std::string>& properties) {
  if (options_.dry_run) return;
  Writer& writer = writer_for(schema);
  writer.extend(schema);
  for (const auto& property : properties) writer.set_property(property.first, property.second);
  writer.commit();
  provisional_ = false;
}

}  // namespace stemdb::tools
