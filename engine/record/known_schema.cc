#include "engine/record/known_schema.h"

#include "engine/store/transaction.h"
#include "engine/values/refusal.h"
#include "engine/write/batch_encoder.h"
#include "engine/write/scope_labels.h"

namespace stemdb::engine {
namespace {

void expect_suitable(const Schema& schema, const Event& event) { EventEncoder{schema, event}; }
void expect_suitable(const Schema& schema, const Batch& batch) { BatchEncoder{schema, batch}; }

bool names_channel(const Event& event, const std::string& name) { return event.has(name); }
bool names_channel(const Batch& batch, const std::string& name) {
  return std::ranges::count(batch.columns, name, &BatchColumn::channel) != 0;
}

}  // namespace

KnownSchema::KnownSchema(const Database& database) : database_(database) { state(true); }

void KnownSchema::notice(const storage::Catalog& catalog) {
  const auto age = [](const storage::Catalog& of) {
    return std::pair{of.alterations, of.layout.size()};
  };
  const std::lock_guard lock{mutex_};
  if (state_ && age(catalog) <= age(state_->catalog)) return;
  State next{catalog, database_.scope().under(catalog)};
  for (const Channel& channel : catalog.schema.channels) {
    const std::size_t serial = catalog.serial_of(channel);
    if (first_serials_.try_emplace(channel.name, serial).first->second != serial)
      next.passed_on.insert(channel.name);
  }
  state_ = std::make_shared<State>(std::move(next));
}

std::shared_ptr<const KnownSchema::State> KnownSchema::state(bool afresh) {
  const std::uint64_t alterations = Transaction::alterations_committed();
  std::unique_lock lock{mutex_};
  if (afresh || alterations != alterations_seen_) {
    lock.unlock();
    notice(database_.view()->catalog());
    lock.lock();
    alterations_seen_ = alterations;
  }
  return state_;
}

std::shared_ptr<const storage::Catalog> KnownSchema::checked(const auto& events) {
  const auto check = [&](const std::shared_ptr<const State>& known) {
    for (const std::string& name : known->passed_on) {
      if (names_channel(events, name))
        refuse("'{}' names another channel than when the recorder began; start a new one", name);
    }
    expect_suitable(known->catalog.schema, events);
    expect_in_scope(known->scope, known->catalog.schema, events);
    return std::shared_ptr<const storage::Catalog>{known, &known->catalog};
  };
  try {
    return check(state(false));
  } catch (const Error&) {
    return check(state(true));  // A writer may have added the channel, or altered it.
  }
}

std::shared_ptr<const storage::Catalog> KnownSchema::catalog_for(const Event& event) {
  return checked(event);
}

std::shared_ptr<const storage::Catalog> KnownSchema::catalog_for(const Batch& batch) {
  return checked(batch);
}

}  // namespace stemdb::engine
