// What makes a schema valid, and how the one that a caller brings extends a store's.
#pragma once

#include <vector>

#include "stemdb/event.h"
#include "stemdb/schema.h"
#include "storage/catalog/catalog.h"

namespace stemdb::engine {

/// As Schema::validate(), but its zone need not be on this machine.
void expect_valid(const Schema& schema);

/// Throws invalid_argument if the field takes a channel whose scale `schema` leaves open. A
/// field keeps the scale that it begins with, and values that do not vary give none.
void require_scales(const Schema& schema, const Field& field);

/// Throws invalid_argument if that would change what a field has learned from.
void set_period(Schema& schema, std::string_view name, std::vector<double> period);

/// Whether the two take the same values, and store them alike.
bool holds_alike(const Channel& one, const Channel& other);
/// How its values are stored, such as "a cosine vector of 384 float32".
std::string describe(const Channel& channel);

struct Extension {
  storage::Catalog catalog;  ///< With the new channels, but not the new fields.
  std::vector<Field> fields;
};

/// See Writer::extend. Throws invalid_argument if the two disagree or the result is not valid.
Extension extension_of(const storage::Catalog& stored, EventId last_id, const Schema& wanted);

}  // namespace stemdb::engine
