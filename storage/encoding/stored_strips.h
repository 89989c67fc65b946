// The strips in a record's payload, which its head describes.
#pragma once

#include <memory>
#include <utility>

#include "storage/encoding/strip.h"
#include "storage/records/record.h"

namespace stemdb::storage {

namespace fb {
struct Strip;
}

/// A strip is verified, and decompressed, when it is asked for. What it returns is valid while it
/// and the record are. For one thread at a time.
class StoredStrips {
 public:
  StoredStrips(const Record& record, const fb::Strip* strips, std::size_t count)
      : record_(record), strips_(strips), count_(count) {}

  [[nodiscard]] const Record& record() const { return record_; }
  [[nodiscard]] std::size_t size() const { return count_; }
  /// These read only the head.
  [[nodiscard]] StripHeader header(std::size_t index) const;
  [[nodiscard]] std::size_t payload_bytes(std::size_t index) const;
  /// With its description.
  [[nodiscard]] std::size_t stored_bytes(std::size_t index) const;

  /// As it is stored, perhaps damaged.
  [[nodiscard]] ByteView unverified(std::size_t index) const;
  /// Throws damaged unless it is intact and, if `length` is not 0, has that many codes.
  [[nodiscard]] Encoded get(std::size_t index, std::size_t length) const;

 private:
  [[nodiscard]] const fb::Strip& described(std::size_t index) const;
  [[nodiscard]] ByteView inflate(std::size_t index, ByteView data) const;

  Record record_;
  const fb::Strip* strips_;
  std::size_t count_;
  mutable std::vector<std::pair<std::size_t, std::shared_ptr<const Bytes>>> inflated_;  // By index.
};

/// What a head holds of the strips in `payload`.
std::vector<fb::Strip> describe(std::span<const StripWriter::Entry> entries, ByteView payload);

}  // namespace stemdb::storage
