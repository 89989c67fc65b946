// Uses a store through another copy of the library than the program's.
#include "stemdb/store.h"

extern "C" [[gnu::visibility("default")]] std::uint64_t count_events(const char* path) {
  return stemdb::Store::open(path).size();
}
