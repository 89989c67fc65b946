// Uses each library that stemdb::io links, and catches an exception from inside it.
#include <stemdb/io.h>

#include <fstream>
#include <iostream>

int main() try {
  std::ofstream{"rooms.csv"} << "time,room\n2021-03-20,\"hall\"\n";
  std::ofstream{"rooms.jsonl"} << R"({"time": "2021-03-21", "room": "attic"})";
  const stemdb::ImportOptions options{.schema = stemdb::parse_schema("zone = 'Europe/Prague'")};
  stemdb::import_files("importer.stem", {"rooms.csv", "rooms.jsonl"}, options);
  auto store = stemdb::Store::open("importer.stem");
  std::cout << store.get(1).value().label("room") << ' ' << store.size() << ' ';
  stemdb::import_files(store, {"absent.csv"});
} catch (const stemdb::Error& error) {
  std::cout << (error.code() == stemdb::ErrorCode::not_found ? "refused" : error.what()) << '\n';
}
