// Checks a whole store, part by part.
#include <fmt/core.h>

#include "engine/read/view.h"
#include "engine/upkeep/damage/tables.h"
#include "engine/upkeep/derived_kinds.h"

namespace stemdb::engine::upkeep {
namespace {

void check_label_index(const query::Source& source, std::size_t column,
                       const std::vector<bool>& intact) {
  const storage::Dictionary dictionary = source.dictionary(column);
  storage::LabelReader texts = dictionary.texts();
  for (storage::LabelCode code = 0; code < intact.size(); ++code) {
    storage::expect(!intact[code] || dictionary.find(texts.text(code)) == code,
                    "a label cannot be found by its text");
  }
}

// Each part has read what it needs. This finds damage to what is left, such as erased labels'
// pages.
void check_shelves(const query::Source& source) {
  std::set<storage::ShelfKind> claimed{storage::label_shelves.begin(),
                                       storage::label_shelves.end()};
  for (const Derived* kind : derived_kinds()) {
    for (const storage::ShelfKind shelf : kind->shelves()) claimed.insert(shelf);
  }
  for (const auto& [id, root] : source.root.shelves) {
    storage::expect(claimed.contains(id.kind), "a shelf is of no known kind");
    source.shelf(id).for_each([&](std::uint64_t /*index*/, storage::Ref ref) {
      static_cast<void>(source.records.get(ref));
    });
  }
}

void check_parts(const std::shared_ptr<const View>& view, FaultList& faults) {
  const query::Source& source = view->source();
  faults.attempt({"properties"},
                 [&] { storage::read_properties(source.records, source.root.properties); });
  const IntactLabels labels{source, faults};
  source.catalog.for_each_label_channel([&](const Channel& channel, std::size_t column) {
    faults.attempt({fmt::format("the index of the labels of '{}'", channel.name)},
                   [&] { check_label_index(source, column, *labels.of(column)); });
  });
  check_table(source, storage::TableId::events, labels, faults);
  check_table(source, storage::TableId::mems, labels, faults);
  for (const Derived* kind : derived_kinds()) kind->check(view, faults);
  if (faults.faults().empty()) faults.attempt({"records"}, [&] { check_shelves(source); });
}

Findings check_file(const std::shared_ptr<const storage::SuspectFile>& file) {
  FaultList faults;
  for (const std::string& cause : file->causes()) faults.add({"the file: " + cause});
  storage::Extent events;
  std::shared_ptr<const View> view;
  const bool readable = faults.attempt({"the root"}, [&] {
    const storage::Root root = storage::decode_root(file->seal().root);
    events = root.table(storage::TableId::events).extent();
  }) && faults.attempt(fault_in("the schema", events), [&] { view = view_of(file); });
  if (readable) check_parts(view, faults);
  if (!faults.faults().empty()) return {faults.faults()};
  if (const std::uint64_t strays = file->unread_records()) {
    return {{{fmt::format("the file: {} records belong to nothing", strays)}}};
  }
  return {.contents = contents_of(view)};
}

}  // namespace
}  // namespace stemdb::engine::upkeep

namespace stemdb {

Findings check(const std::filesystem::path& store) {
  std::shared_ptr<const storage::SuspectFile> file;
  try {
    file = std::make_shared<storage::SuspectFile>(store, storage::SuspectFile::Lookup::tree);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::damaged) throw;
    engine::upkeep::FaultList faults;
    faults.add({std::string{"the whole file: "} + error.what()});
    return {faults.faults()};
  }
  return engine::upkeep::check_file(file);
}

}  // namespace stemdb
