#include "storage/catalog/root.h"

#include "storage/records/flat_subtree.h"

namespace stemdb::storage {

Bytes encode_root(const Root& root) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<fb::Runs>> tables;
  for (const Table& table : root.tables) {
    std::vector<fb::Subtree> runs;
    runs.reserve(table.runs.size());
    for (const Subtree& run : table.runs) runs.push_back(store(run));
    tables.push_back(fb::CreateRunsDirect(builder, table.next_id, &runs));
  }
  std::vector<fb::Shelf> shelves;
  shelves.reserve(root.shelves.size());
  for (const auto& [id, shelf] : root.shelves) {
    shelves.emplace_back(store(shelf.ref), shelf.counter, static_cast<std::uint16_t>(id.kind),
                         id.column, shelf.height);
  }
  const fb::Ref catalog = store(root.catalog);
  const fb::Ref properties = store(root.properties);
  return copy_of(
      finish(builder, fb::CreateRootDirect(builder, &catalog, &properties, &tables, &shelves)));
}

Root decode_root(ByteView bytes) {
  const auto& stored = verified_root<fb::Root>(bytes);
  if (stored.needs() != nullptr && stored.needs()->size() != 0) {
    throw Error(ErrorCode::unsupported_format,
                "the store uses a feature that this release of stemdb lacks; upgrade stemdb");
  }
  Root root{load(*stored.catalog()), load(*stored.properties())};
  expect(stored.tables()->size() == root.tables.size(), "its root is malformed");
  for (std::size_t i = 0; i < root.tables.size(); ++i) {
    const fb::Runs& table = *stored.tables()->Get(i);
    root.tables[i].next_id = table.next_id();
    for (const auto& run : span_of(table.runs())) root.tables[i].runs.push_back(load(run));
  }
  for (const auto& shelf : span_of(stored.shelves())) {
    root.shelves[{ShelfKind{shelf.kind()}, shelf.column()}] = {load(shelf.ref()), shelf.height(),
                                                               shelf.counter()};
  }
  return root;
}

Bytes encode_properties(const Properties& properties) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<flatbuffers::String>> keys;
  std::vector<flatbuffers::Offset<flatbuffers::String>> values;
  for (const auto& [key, value] : properties) {
    keys.push_back(builder.CreateString(key));
    values.push_back(builder.CreateString(value));
  }
  return copy_of(finish(builder, fb::CreatePropertiesDirect(builder, &keys, &values)));
}

Properties read_properties(const RecordSource& records, Ref ref) {
  Properties properties;
  if (!ref) return properties;
  const auto& stored = head_of<fb::Properties>(records.get(ref));
  expect(stored.keys()->size() == stored.values()->size(), "its properties are malformed");
  for (std::size_t i = 0; i < stored.keys()->size(); ++i) {
    properties[stored.keys()->Get(i)->str()] = stored.values()->Get(i)->str();
  }
  return properties;
}

}  // namespace stemdb::storage
