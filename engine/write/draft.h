// The next commit, while it is being written: its records, root, schema, shelves and labels.
#pragma once

#include <map>
#include <memory>

#include "engine/write/database.h"
#include "engine/write/scales.h"
#include "storage/records/record_writer.h"
#include "storage/table/table_writer.h"

namespace stemdb::engine {

/// Holds the right to write while it lives. After an exception it must be discarded.
class Draft {
 public:
  Draft(std::shared_ptr<const Database> database, const storage::Patience& patience);
  /// A rehearsal on top of `base`, which holds no lock and can only be viewed.
  Draft(std::shared_ptr<const Database> database,
        std::shared_ptr<const storage::SealedRecords> base);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  [[nodiscard]] const Database& database() const { return *database_; }
  /// The database's, by the names that its channels now have.
  [[nodiscard]] const Confinement& scope() const { return scope_; }
  /// The whole store as the draft now has it. Later changes leave it as it is.
  [[nodiscard]] std::shared_ptr<const View> view();

  [[nodiscard]] const Definition& definition() const { return *definition_; }
  [[nodiscard]] const storage::Catalog& catalog() const { return definition_->catalog; }
  /// Invalidates references into the old definition, and every TableWriter. If a language changes,
  /// it rewrites all events.
  void redefine(Definition next);
  /// For a definition with other columns. `kept` gives the new number of each column that stays as
  /// it is, whose shelves move with it. The other columns' shelves are emptied, and so are both
  /// tables, which the caller fills again from an earlier view() before anything else reads them.
  void recast(Definition next, const std::map<std::size_t, std::size_t>& kept);

  storage::RecordWriter& records() { return records_; }
  storage::Table& table(storage::TableId id) { return root_.table(id); }
  [[nodiscard]] const storage::Table& events() const {
    return root_.table(storage::TableId::events);
  }
  storage::TableWriter table_writer(storage::TableId id) {
    return {records_, catalog().layout, table(id)};
  }
  /// For new events, as TableWriter::insert(). Rows that come or go through table_writer() cost a
  /// reading of every automatically scaled column.
  void append(storage::Rows& rows);
  /// From now on, many rows at once are encoded on two threads at least.
  void load_in_bulk() { least_threads_ = 2; }
  /// `sampled` has the columns for which concerns_sample() holds of the events that go.
  void erase(const storage::RowSet& going, const std::set<std::size_t>& sampled);
  /// `schema`, which has the draft's channels, with its automatic scales as they now stand.
  [[nodiscard]] Schema with_scales_in_force(Schema schema);

  /// These stay where they are until recast().
  storage::ShelfWriter& shelf(storage::ShelfId id);
  storage::DictionaryWriter& labels(std::size_t column);

  [[nodiscard]] storage::Properties properties() const;
  void set_properties(const storage::Properties& properties);

  /// Bounds the memory that labels and records take. Invalidates every Record read so far.
  void checkpoint();
  void commit();

 private:
  /// Brings the root up to date with the scales, labels and shelves.
  void settle();
  /// Returns the definition before.
  std::shared_ptr<const Definition> define(Definition next);

  std::shared_ptr<const Database> database_;
  storage::RecordWriter records_;
  storage::Root root_ = storage::decode_root(records_.root());
  std::shared_ptr<const Definition> definition_ = database_->definition(records_, root_.catalog);
  Confinement scope_ = database_->scope().under(catalog());
  std::size_t spared_runs_ = 0;  // Merging into stored runs would waste a rehearsal's time.
  unsigned least_threads_ = 1;
  std::map<storage::ShelfId, storage::ShelfWriter> shelves_;
  std::map<std::size_t, storage::DictionaryWriter> dictionaries_;
  AutoScales scales_{shelf({storage::ShelfKind::scale_samples}), events()};
};

}  // namespace stemdb::engine
