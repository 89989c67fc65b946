#include "stemdb/writer.h"

#include <cmath>

#include "engine/read/access.h"
#include "engine/schema/former_names.h"
#include "engine/schema/schema_rules.h"
#include "engine/store/transaction.h"
#include "engine/values/refusal.h"
#include "query/plan/scale.h"
#include "stemdb/limits.h"

namespace stemdb {

Writer::Writer(std::unique_ptr<engine::Transaction> transaction)
    : transaction_(std::move(transaction)) {}
Writer::Writer(Writer&& other) noexcept = default;
Writer& Writer::operator=(Writer&& other) noexcept = default;
Writer::~Writer() = default;

engine::Transaction& Writer::transaction() const {
  if (!transaction_) engine::refuse("this writer has been moved from");
  return *transaction_;
}

const Schema& Writer::schema() const { return transaction().draft().catalog().schema; }
Snapshot Writer::snapshot() { return engine::Access::snapshot(transaction().view()); }
Appended Writer::append(const Event& event) { return transaction().append(event); }
EventId Writer::append(const Batch& batch) { return transaction().append(batch); }
void Writer::commit() { transaction().commit(); }

void Writer::add_channel(const Channel& channel) {
  storage::Catalog catalog = transaction().draft().catalog();
  catalog.add(channel);
  transaction().redefine(std::move(catalog));
}

void Writer::add_field(const Field& field) {
  transaction().extend(transaction().draft().catalog(), {&field, 1});
}

void Writer::extend(const Schema& wanted) {
  const auto is_new = [&](const Channel& each) {
    return schema().find_channel(each.name) == nullptr;
  };
  if (std::ranges::any_of(wanted.channels, is_new))
    engine::expect_present_names(transaction().draft().properties(), schema(), wanted);
  engine::Extension extension =
      engine::extension_of(transaction().draft().catalog(), transaction().last_id(), wanted);
  transaction().extend(std::move(extension.catalog), extension.fields);
}

void Writer::set_scale(std::string_view channel, std::vector<double> scale) {
  storage::Catalog catalog = transaction().draft().catalog();
  Schema& changed = catalog.schema;
  query::expect_scale(changed, channel, scale.empty() ? std::vector{1.0} : scale);
  if (channel == "time" && scale.empty()) {
    changed.time_scale = Schema{}.time_scale;
  } else if (channel == "time") {
    if (scale[0] > 1e12) engine::refuse("the scale of 'time' must be at most 1e12 seconds");
    changed.time_scale = Duration{std::llround(scale[0] * 1e6)};
  } else {
    changed.channels[&changed.channel(channel) - changed.channels.data()].scale = std::move(scale);
    for (const Field& field : transaction().fields_without_nodes())
      transaction().require_scales(changed, field);
  }
  transaction().redefine(std::move(catalog));
}

void Writer::set_period(std::string_view channel, std::vector<double> period) {
  storage::Catalog catalog = transaction().draft().catalog();
  engine::set_period(catalog.schema, channel, std::move(period));
  transaction().redefine(std::move(catalog));
}

void Writer::set_language(std::string_view channel, std::string language) {
  storage::Catalog catalog = transaction().draft().catalog();
  catalog.set_language(channel, std::move(language));
  transaction().redefine(std::move(catalog));
}

void Writer::set_property(const std::string& key, std::optional<std::string> value) {
  engine::expect_text(key, limits::label_bytes, "the key of a", "property");
  if (value) engine::expect_text(*value, limits::property_bytes, "property", key);
  transaction().change([&](engine::Draft& draft) {
    storage::Properties properties = draft.properties();
    const std::string stored = draft.scope().stored_key(key, properties);
    properties.erase(stored);
    if (value) properties[stored] = std::move(*value);
    draft.set_properties(properties);
  });
}

std::optional<std::string> Writer::property(const std::string& key) const {
  const engine::Draft& draft = transaction().draft();
  storage::Properties properties = draft.properties();
  const auto found = properties.find(draft.scope().stored_key(key, properties));
  return found == properties.end() ? std::nullopt : std::optional{std::move(found->second)};
}

}  // namespace stemdb
