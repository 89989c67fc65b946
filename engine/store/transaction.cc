#include "engine/store/transaction.h"

#include <atomic>
#include <numeric>

#include "engine/fields/index/field_records.h"
#include "engine/schema/schema_rules.h"
#include "engine/values/refusal.h"
#include "engine/write/amend.h"
#include "engine/write/batch_encoder.h"
#include "engine/write/scope_labels.h"

namespace stemdb::engine {
namespace {

std::atomic<std::uint64_t> process_alterations = 0;

}  // namespace

Transaction::Transaction(std::unique_ptr<Draft> draft)
    : draft_(std::move(draft)), pending_(draft_->catalog().layout.size()) {}

const Draft& Transaction::draft() const {
  if (!draft_)
    throw Error(ErrorCode::invalid_argument, "this write is over: it was committed, or it failed");
  return *draft_;
}

void Transaction::alter(const std::function<void(Draft&)>& action) {
  change([&](Draft& draft) {
    action(draft);
    pending_ = storage::Rows{draft.catalog().layout.size()};
  });
  has_altered_ = true;
}

std::shared_ptr<const View> Transaction::view() {
  return change([](Draft& draft) { return draft.database().confine(*draft.view()); });
}

Appended Transaction::append(const Event& event) {
  const EventEncoder encoder{draft().catalog().schema, event};
  expect_in_scope(draft().scope(), draft().catalog().schema, event);
  return guard([&] { return add(encoder, last_id() + 1); });
}

Appended Transaction::replace(EventId id, const Event& event, const std::function<void()>& remove) {
  const EventEncoder encoder{draft().catalog().schema, event};
  expect_in_scope(draft().scope(), draft().catalog().schema, event);
  const auto seen = view();
  const auto [block, row] = seen->address_of(id);
  const storage::Catalog& catalog = seen->catalog();
  storage::Rows stored{catalog.layout.size()};
  storage::Block{seen->records().get(block)}.decode(catalog.layout, {row, row + 1}, stored);
  const bool is_amended = change([&](Draft& draft) {
    storage::Rows fresh{catalog.layout.size()};
    encoder.encode(draft, fresh);
    add_scope_labels(draft, fresh, 0);
    return amend(draft, stored, fresh);
  });
  if (is_amended) {
    Appended kept{id};
    for (const Field& field : catalog.schema.fields) {
      for (const NodeId node : stored.columns[catalog.column_of(field)].values<NodeId>(0))
        kept.placements.push_back({field.name, node});
    }
    return kept;
  }
  remove();
  return change([&](Draft& /*draft*/) { return add(encoder, id); });
}

Appended Transaction::add(const EventEncoder& encoder, EventId id) {
  Appended added{id};
  const std::size_t first = pending_.size();
  encoder.encode(*draft_, pending_);
  admit(first, id, &added.placements);
  return added;
}

EventId Transaction::append(const Batch& batch) {
  BatchEncoder encoder{draft().catalog().schema, batch};
  expect_in_scope(draft().scope(), draft().catalog().schema, batch);
  return guard([&] {
    const EventId first_id = last_id() + 1;
    while (!encoder.done()) {
      const std::size_t first = pending_.size();
      encoder.encode_slice(*draft_, pending_);
      admit(first, last_id() + 1, nullptr);
    }
    return first_id;
  });
}

void Transaction::admit(std::size_t first, EventId first_id, std::vector<Placement>* placements) {
  const std::size_t count = pending_.times.size() - first;
  std::uint64_t& next_id = draft_->table(storage::TableId::events).next_id;
  pending_.ids.resize(first + count);
  std::iota(pending_.ids.begin() + first, pending_.ids.end(), first_id);
  next_id = std::max(next_id, first_id + count);
  add_scope_labels(*draft_, pending_, first);
  learning_.admit(*draft_, pending_, first, placements);

  if (pending_.should_flush()) flush();
  draft_->checkpoint();
}

void Transaction::flush() {
  if (pending_.empty()) return;
  draft_->append(pending_);
}

void Transaction::redefine(storage::Catalog catalog) {
  if (!draft().scope().is_whole()) {
    Schema kept = catalog.schema;
    kept.channels.resize(draft().catalog().schema.channels.size());
    if (kept != draft().catalog().schema)
      refuse("the schema is everyone's, so a scope can only add channels to it");
  }
  Definition definition{std::move(catalog)};
  guard([&] {
    learning_.finish();
    draft_->redefine(std::move(definition));
    pending_.widen(draft_->catalog().layout.size());
  });
}

void Transaction::require_scales(const Schema& schema, const Field& field) {
  engine::require_scales(change([&](Draft& draft) { return draft.with_scales_in_force(schema); }),
                         field);
}

std::vector<Field> Transaction::fields_without_nodes() {
  return change([](Draft& draft) {
    std::vector<Field> found;
    for (std::size_t i = 0; i < draft.catalog().field_columns.size(); ++i) {
      if (draft.shelf(fields::shelf_of(draft.catalog().field_columns[i])).ref(fields::header_place))
        continue;
      found.push_back(draft.catalog().schema.fields[i]);
    }
    return found;
  });
}

void Transaction::extend(storage::Catalog catalog, std::span<const Field> fields) {
  for (const Field& field : fields) require_scales(catalog.schema, field);
  if (fields.empty() && catalog.schema != draft().catalog().schema) redefine(catalog);
  for (const Field& field : fields) {
    catalog.add(field);
    redefine(catalog);
    change([](Draft& draft) { fields::learn_from_stored_events(draft); });
  }
}

void Transaction::commit() {
  change([](Draft& draft) { draft.commit(); });
  if (has_altered_) ++process_alterations;
  draft_.reset();
}

std::uint64_t Transaction::alterations_committed() { return process_alterations; }

}  // namespace stemdb::engine
