// Events in and out as Arrow's C streams, with no Arrow library. docs/arrow.md is its manual.
#pragma once

#include <cstdint>
#include <span>

#include "stemdb/export.h"
#include "stemdb/fleet.h"
#include "stemdb/store.h"

// Arrow's C interface fixes these structs, and the guards that let other headers declare them too.
extern "C" {

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema* out);
  int (*get_next)(ArrowArrayStream*, ArrowArray* out);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

#endif
}

namespace stemdb {

// Whoever takes one of these streams must release it. It may outlive what it was made from, and its
// arrays may outlive it. Any thread may read or release it, one at a time.

/// Until it ends or is released it holds a snapshot, as a Cursor does.
[[nodiscard]] STEMDB_API ArrowArrayStream to_arrow(const Reader& reader,
                                                   const Selection& selection = {});
/// With a column for each channel and field of `schema`.
[[nodiscard]] STEMDB_API ArrowArrayStream to_arrow(const Schema& schema, std::span<const Hit> hits);
/// The same, and last `_store`.
[[nodiscard]] STEMDB_API ArrowArrayStream to_arrow(const Schema& schema,
                                                   std::span<const FleetHit> hits);
/// `groups` are the answer to `counting` of a store with that schema.
[[nodiscard]] STEMDB_API ArrowArrayStream to_arrow(const Schema& schema, const Counting& counting,
                                                   std::span<const Group> groups);

struct AppendedEvents {
  EventId first = 0;  ///< The others follow it.
  std::uint64_t count = 0;
};

/// Appends every row in bounded memory, as one write. A column that the store has no channel for
/// gets one. Like an import, a large one takes a second thread. It releases the stream, even if it
/// throws.
STEMDB_API AppendedEvents append(Store& store, ArrowArrayStream&& stream);
/// The same as part of a write. If it throws, that write is over.
STEMDB_API AppendedEvents append(Writer& writer, ArrowArrayStream&& stream);

}  // namespace stemdb
