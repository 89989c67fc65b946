#include "stemdb/store.h"

#include "engine/read/access.h"
#include "engine/schema/schema_rules.h"
#include "engine/store/transaction.h"
#include "query/kernels/dispatch.h"

namespace stemdb {
namespace {

template <class Change>
void write_once(Store& store, Change change) {
  Writer writer = store.write();
  change(writer);
  writer.commit();
}

auto append_once(Store& store, const auto& events) {
  Writer writer = store.write();
  auto appended = writer.append(events);
  writer.commit();
  return appended;
}

}  // namespace

std::vector<std::string> supported_kernels() {
  std::vector<std::string> names;
  for (const query::Kernels* kernels : query::usable_kernels()) names.emplace_back(kernels->name);
  return names;
}

std::string version() { return STEMDB_VERSION; }

Store Store::open(const std::filesystem::path& path, const Options& options) {
  return Store{std::make_shared<engine::Database>(path, options)};
}

Store Store::open(const std::filesystem::path& path, const Schema& schema, const Options& options) {
  query::choose_kernels(options.kernel);
  if (!options.read_only && !storage::id_of(path)) engine::Database::create(path, schema, options);
  Store store = open(path, options);
  const auto would_change = [&](const engine::View& view) {
    const engine::Extension extension =
        engine::extension_of(view.catalog(), view.source().table.next_id - 1, schema);
    return extension.catalog.schema != view.schema() || !extension.fields.empty();
  };
  if (would_change(*store.view())) {
    write_once(store, [&](Writer& writer) { writer.extend(schema); });
  }
  return store;
}

Store Store::in_memory(const Schema& schema, const Options& options) {
  return Store{std::make_shared<engine::Database>(schema, options)};
}

void Store::destroy(const std::filesystem::path& path) { storage::Environment::destroy(path); }

Writer Store::write() {
  return engine::Access::writer(std::make_unique<engine::Transaction>(
      std::make_unique<engine::Draft>(database_, database_->patience())));
}

Snapshot Store::snapshot() const { return engine::Access::snapshot(view()); }

Store Store::scoped(const Scope& labels) const {
  return Store{std::make_shared<engine::Database>(*database_, labels)};
}

std::shared_ptr<const engine::View> Store::view() const { return database_->view(); }

Appended Store::append(const Event& event) { return append_once(*this, event); }
EventId Store::append(const Batch& batch) { return append_once(*this, batch); }

EventId Store::append(std::span<const Event> events) {
  Writer writer = write();
  const EventId first = writer.append(Batch{});
  for (const Event& event : events) writer.append(event);
  writer.commit();
  return first;
}

Appended Store::replace(EventId id, const Event& event) {
  Appended replaced;
  write_once(*this, [&](Writer& writer) { replaced = writer.replace(id, event); });
  return replaced;
}

void Store::add_channel(const Channel& channel) {
  write_once(*this, [&](Writer& writer) { writer.add_channel(channel); });
}

void Store::add_field(const Field& field) {
  write_once(*this, [&](Writer& writer) { writer.add_field(field); });
}

}  // namespace stemdb
