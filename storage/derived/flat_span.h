// Intervals to and from their stored form. For the .cc files of storage/ only.
#pragma once

#include "episode_generated.h"
#include "storage/derived/episode_records.h"

namespace stemdb::storage {

inline Interval load_span(const fb::episodes::Span& span) {
  return {time_at(span.from()), time_at(span.to())};
}

inline fb::episodes::Span store_span(Interval span) { return {micros(span.from), micros(span.to)}; }

}  // namespace stemdb::storage
