// Uses each library that stemdb links, and catches an exception from inside it.
#include <stemdb/error.h>
#include <stemdb/nodes.h>
#include <stemdb/store.h>

#include <iostream>

int main() try {
  stemdb::Schema schema{.zone = "Europe/Prague"};
  schema.add(stemdb::Channel::symbol("room")).add(stemdb::Field{"place", {"room"}});
  auto store = stemdb::Store::open("consumer.stem", schema);
  store.append(stemdb::Event{stemdb::now()}.set("room", "hall"));
  std::cout << store.recall(stemdb::Cue{}.is("room", "hall")).at(0).event.label("room") << ' '
            << stemdb::Nodes{store, "place"}.size() << ' ';
  store.append(stemdb::Event{stemdb::now()}.set("rom", "hall"));
} catch (const stemdb::Error& error) {
  std::cout << (error.code() == stemdb::ErrorCode::not_found ? "refused" : error.what()) << '\n';
}
