#include "io/load/destination.h"

#include "io/text/text.h"
#include "stemdb/alter.h"
#include "stemdb/nodes.h"

namespace stemdb::io {

Destination::Destination(const Target& target, const ImportOptions& options)
    : target_(target), options_(options), store_(target.store) {
  try {
    if (!store_ && exists(target.path)) store_ = Store::open(target.path, target.opening);
  } catch (const std::filesystem::filesystem_error& error) {
    throw Error(ErrorCode::io, error.what());
  }
  if (!store_ || options.dry_run) return;
  if (options.follow) {
    feed_.emplace(*store_, options);
  } else {
    writer_ = store_->write();
  }
}

Destination::~Destination() {
  if (!provisional_ || !store_) return;
  try {
    writer_.reset();
    feed_.reset();
    // Another process may have found the new store, and written to it.
    if (store_->size() > 0) return;
    store_.reset();
    Store::destroy(target_.path);
  } catch (const std::exception& error) {
    try {
      if (!options_.on_notice) return;
      options_.on_notice("the new, empty store remains: " + printable(error.what()));
    } catch (...) {  // The import is already ending with an error of its own.
    }
  }
}

std::optional<Schema> Destination::schema() const {
  if (!store_ || (store_->schema().is_blank() && store_->size() == 0)) return std::nullopt;
  Schema stored = store_->schema();
  for (Channel& channel : stored.channels) {
    if (turned_.contains(channel.name)) channel.kind = Kind::text;
  }
  return stored;
}

bool Destination::turn_to_text(const std::string& channel) {
  if (!store_) return false;
  for (const ChannelInfo& each : store_->info().channels) {
    if (each.name == channel && each.events > 0 && 2 * each.labels <= each.events) return false;
  }
  const Alteration to_text{.kind = {Channel::text(channel)}, .preview = !writer_};
  try {
    writer_ ? alter(*writer_, to_text) : alter(*store_, to_text);
  } catch (const Error& refusal) {
    if (refusal.code() != ErrorCode::invalid_argument) throw;
    return false;
  }
  return turned_.insert(channel).second;
}

std::map<std::string, std::string> Destination::properties() const {
  return store_ ? store_->properties() : std::map<std::string, std::string>{};
}

std::vector<std::string> Destination::labels(const std::string& channel) const {
  std::vector<std::string> labels;
  if (!store_) return labels;
  for (const ChannelInfo& each : store_->info().channels) {
    if (each.name != channel || each.labels > 100'000) continue;
    for (const Group& group : store_->count({.by = {channel}})) {
      if (const auto& label = group.labels.front()) labels.push_back(*label);
    }
  }
  return labels;
}

// Blank, so that a killed import leaves no choice behind.
void Destination::create() {
  store_ = Store::open(target_.path, Schema{}, target_.opening);
  provisional_ = true;
}

Writer& Destination::writer() {
  if (writer_) return *writer_;
  const bool is_new = !store_;
  if (is_new) create();
  writer_ = store_->write();
  // Two imports that both found no store could otherwise add one file twice.
  if (is_new && store_->size() > 0) {
    throw Error(ErrorCode::busy, target_.path.string() + " was just created by another process");
  }
  return *writer_;
}

void Destination::append(const Schema& schema, const Batch& batch) {
  if (options_.follow && !feed_ && !batch.times.empty()) {
    create();
    feed_.emplace(*store_, options_);
  }
  if (feed_) return feed_->append(schema, batch);
  if (options_.dry_run || batch.times.empty()) return;
  // New fields wait for the commit, when their channels exist and have the data's scales.
  Schema without_fields = schema;
  without_fields.fields.clear();
  writer().extend(without_fields);
  writer().append(batch);
}

void Destination::prepare(const Schema& schema,
                          const std::map<std::string, std::string>& properties) {
  if (options_.dry_run) return check_agreement(schema);
  writer().extend(schema);
  for (const auto& property : properties) writer().set_property(property.first, property.second);
}

void Destination::keep_followed() {
  if (feed_) feed_->close();
}

std::map<std::string, std::uint64_t> Destination::commit() {
  if (options_.dry_run) return {};
  // Until the commit, the store answers as it was before the import.
  const Snapshot after = writer().snapshot();
  const Snapshot before = store_->snapshot();
  std::map<std::string, std::uint64_t> nodes;
  const bool counts_nodes = after.scope().empty() && !options_.follow;
  for (const Field& field : counts_nodes ? after.schema().fields : std::vector<Field>{}) {
    nodes[field.name] = Nodes{after, field.name}.size();
    if (before.schema().find_field(field.name) != nullptr)
      nodes[field.name] -= Nodes{before, field.name}.size();
  }
  writer().commit();
  provisional_ = false;
  return nodes;
}

// Extending compares the two schemas. So does opening, which need not wait for other writers.
void Destination::check_agreement(Schema schema) {
  if (!this->schema()) return;
  const Schema stored = store_->schema();
  std::erase_if(schema.channels, [&](const Channel& each) {
    return stored.find_channel(each.name) == nullptr || turned_.contains(each.name);
  });
  std::erase_if(schema.fields,
                [&](const Field& each) { return stored.find_field(each.name) == nullptr; });
  for (Channel& channel : schema.channels) {
    channel.scale.clear();
    channel.language.clear();
  }
  if (target_.store) return store_->write().extend(schema);
  Store::open(target_.path, schema, target_.opening);
}

}  // namespace stemdb::io
