// An Arrow array with its type, and streams of them behind the C interface.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/arrow/metadata.h"
#include "stemdb/arrow.h"

namespace stemdb::engine::arrow {

using Buffer = std::shared_ptr<const void>;

/// Takes over the memory of `values`.
template <class T>
Buffer buffer_of(std::vector<T> values) {
  values.reserve(1);  // Some consumers take a null buffer for a fault, even if it is empty.
  const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
  return {owner, owner->data()};
}

/// The members mean what they do in ArrowSchema and ArrowArray.
struct Array {
  std::string name{};
  std::string format{};
  std::size_t length = 0;
  std::vector<Buffer> buffers{};  ///< After the validity bitmap.
  std::vector<Array> children{};
  std::vector<Array> dictionary{};  ///< One or none.
  Buffer validity{};
  std::size_t null_count = 0;
  Metadata metadata{};
};

/// Its batches are what `next` gives, up to the first without rows. They have the type of `model`.
/// It lets go of `next` at the end, or when that throws.
ArrowArrayStream stream_of(Array model, std::function<Array()> next);

}  // namespace stemdb::engine::arrow
