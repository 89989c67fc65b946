#include "engine/write/draft.h"

#include <utility>

#include "storage/derived/dropped_records.h"

namespace stemdb::engine {
namespace {

constexpr std::size_t max_label_cache = std::size_t{32} << 20;

bool is_by_column(storage::ShelfId id) {
  using enum storage::ShelfKind;
  switch (id.kind) {
    case label_pages:
    case label_buckets:
    case label_volumes:
    case nodes:
      return true;
    case dropped:
      return id.column != storage::episode_column;
    case scale_samples:
    case scripts:
    case episodes:
    case episode_index:
      break;
  }
  return false;
}

}  // namespace

Draft::Draft(std::shared_ptr<const Database> database, const storage::Patience& patience)
    : database_(std::move(database)), records_(database_->medium_to_write(), patience) {}

Draft::Draft(std::shared_ptr<const Database> database,
             std::shared_ptr<const storage::SealedRecords> base)
    : database_(std::move(database)),
      records_(std::move(base)),
      spared_runs_(events().runs.size()) {}

std::shared_ptr<const View> Draft::view() {
  settle();
  return std::make_shared<View>(
      std::make_shared<View::Commit>(
          View::Commit{records_.freeze(), std::make_shared<storage::Root>(root_), definition_}),
      database_->settings());
}

std::shared_ptr<const Definition> Draft::define(Definition next) {
  auto definition = std::make_shared<const Definition>(std::move(next));
  const storage::Ref ref = records_.put(storage::encode_catalog(definition->catalog));
  records_.drop(std::exchange(root_.catalog, ref));
  return std::exchange(definition_, std::move(definition));
}

void Draft::redefine(Definition next) {
  const auto before = define(std::move(next));
  scales_.redefine(before->catalog, catalog());
  const storage::Layout& old = before->catalog.layout;
  // Writing a block indexes its words.
  if (std::ranges::equal(old, std::span{catalog().layout}.first(old.size()), {},
                         &storage::ColumnType::language, &storage::ColumnType::language))
    return;
  table_writer(storage::TableId::events)
      .edit([](const storage::Extent& /*extent*/) { return true; },
            [](storage::Rows& /*rows*/) { return true; });
}

void Draft::recast(Definition next, const std::map<std::size_t, std::size_t>& kept) {
  settle();
  dictionaries_.clear();
  std::erase_if(shelves_, [](const auto& open) { return is_by_column(open.first); });
  for (const auto& [id, stored] : std::exchange(root_.shelves, {})) {
    if (!is_by_column(id)) {
      root_.shelves[id] = stored;
    } else if (const auto moved = kept.find(id.column); moved != kept.end()) {
      root_.shelves[{id.kind, static_cast<std::uint16_t>(moved->second)}] = stored;
    } else {
      storage::ShelfWriter going{records_, stored};
      going.for_each([&](std::uint64_t index, storage::Ref /*ref*/) { going.erase(index); });
      going.flush();
    }
  }
  for (const auto id : {storage::TableId::events, storage::TableId::mems}) table_writer(id).clear();
  define(std::move(next));
  scales_.start_again(catalog());
}

void Draft::append(storage::Rows& rows) {
  scales_.observe(catalog(), rows);
  table_writer(storage::TableId::events)
      .insert(rows, spared_runs_, std::max(database_->settings().threads, least_threads_));
}

void Draft::erase(const storage::RowSet& going, const std::set<std::size_t>& sampled) {
  table_writer(storage::TableId::events).erase(going);
  scales_.note_erased(going.extent.rows, sampled);
}

Schema Draft::with_scales_in_force(Schema schema) {
  scales_.update(catalog());
  return with_sampled_scales(std::move(schema), catalog(),
                             shelf({storage::ShelfKind::scale_samples}));
}

storage::ShelfWriter& Draft::shelf(storage::ShelfId id) {
  return shelves_.try_emplace(id, records_, root_.shelf(id)).first->second;
}

storage::DictionaryWriter& Draft::labels(std::size_t column) {
  if (const auto found = dictionaries_.find(column); found != dictionaries_.end())
    return found->second;
  const auto number = static_cast<std::uint16_t>(column);
  return dictionaries_
      .try_emplace(column, shelf({storage::ShelfKind::label_pages, number}),
                   shelf({storage::ShelfKind::label_volumes, number}),
                   shelf({storage::ShelfKind::label_buckets, number}))
      .first->second;
}

storage::Properties Draft::properties() const {
  return storage::read_properties(records_, root_.properties);
}

void Draft::set_properties(const storage::Properties& properties) {
  records_.drop(root_.properties);
  root_.properties =
      properties.empty() ? storage::Ref{} : records_.put(storage::encode_properties(properties));
}

void Draft::checkpoint() {
  std::size_t cached = 0;
  for (const auto& [column, dictionary] : dictionaries_) cached += dictionary.bytes();
  if (cached > max_label_cache) {
    for (auto& [column, dictionary] : dictionaries_) dictionary.flush();
  }
  records_.checkpoint();
}

void Draft::settle() {
  scales_.update(catalog());
  for (auto& [column, dictionary] : dictionaries_) dictionary.flush();
  for (auto& [id, writer] : shelves_) {
    const storage::ShelfRoot flushed = writer.flush();
    if (flushed.ref || flushed.counter != 0) {
      root_.shelves[id] = flushed;
    } else {
      root_.shelves.erase(id);
    }
  }
}

void Draft::commit() {
  settle();
  records_.commit(storage::encode_root(root_));
}

}  // namespace stemdb::engine
