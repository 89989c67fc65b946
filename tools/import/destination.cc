#include "tools/import/destination.h"

#include <algorithm>
#include <filesystem>

#include "stemdb/nodes.h"
#include "tools/cli/console.h"

namespace stemdb::tools {

Destination::Destination(const ImportOptions& options) : options_(options) {
  if (!std::filesystem::exists(options.store)) return;
  store_ = Store::open(options.store, options.opening);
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
  if (!store_ || (store_->schema().is_blank() && store_->size() == 0)) return std::nullopt;
  return store_->schema();
}

std::map<std::string, std::string> Destination::properties() const {
  return store_ ? store_->properties() : std::map<std::string, std::string>{};
}

Writer& Destination::writer() {
  if (!writer_) {
    // Blank, so that a killed import leaves no choice behind.
    store_ = Store::open(options_.store, Schema{}, options_.opening);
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
  writer().extend(without_fields);
  writer().append(batch);
}

std::map<std::string, std::uint64_t> Destination::commit(
    const Schema& schema, const std::map<std::string, std::string>& properties) {
  if (options_.dry_run) {
    if (this->schema()) check_agreement(schema);
    return {};
  }
  writer().extend(schema);
  for (const auto& property : properties) writer().set_property(property.first, property.second);
  // Until the commit, the store answers as it was before the import.
  std::map<std::string, std::uint64_t> nodes;
  for (const Field& field : store_->schema().fields) {
    nodes[field.name] = Nodes{*store_, field.name}.size();
  }
  writer().commit();
  provisional_ = false;
  for (const Field& field : schema.fields) {
    const std::uint64_t size = Nodes{*store_, field.name}.size();
    nodes[field.name] = size - std::min(size, nodes[field.name]);
  }
  return nodes;
}

// Opening with a schema compares the two, and writes nothing if there is nothing to add.
void Destination::check_agreement(Schema schema) const {
  const Schema stored = store_->schema();
  std::erase_if(schema.channels,
                [&](const Channel& each) { return stored.find_channel(each.name) == nullptr; });
  std::erase_if(schema.fields,
                [&](const Field& each) { return stored.find_field(each.name) == nullptr; });
  for (Channel& channel : schema.channels) channel.scale.clear();
  Store::open(options_.store, schema, options_.opening);
}

}  // namespace stemdb::tools
