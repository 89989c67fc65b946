// Immutable records, each named by a reference that carries its checksum.
#pragma once

#include <cstdint>
#include <optional>

#include "storage/lmdb/verified_memo.h"
#include "storage/system/bytes.h"

namespace stemdb::storage {

/// Key 0 refers to nothing.
struct Ref {
  std::uint64_t key = 0;
  std::uint64_t checksum = 0;

  explicit operator bool() const { return key != 0; }
  bool operator==(const Ref&) const = default;
};

/// A view of a record: a FlatBuffer head, verified against its reference, and a payload, for whose
/// parts the head holds checksums. Both are 8-aligned.
class Record {
 public:
  /// Throws damaged unless `value` is what `ref` names. Without a memo, every check runs.
  Record(Ref ref, ByteView value, VerifiedMemo* memo);

  /// The value to store, and through `checksum` its reference's checksum.
  static Bytes encode(ByteView head, ByteView payload, std::uint64_t& checksum);

  /// The checksum of a reference to `value`. Empty if it cannot be a record.
  static std::optional<std::uint64_t> checksum_of(ByteView value);

  [[nodiscard]] std::uint64_t key() const { return key_; }
  [[nodiscard]] ByteView head() const { return head_; }
  [[nodiscard]] ByteView payload() const { return payload_; }

  /// Parts that the memo tells apart. A record's own follow `first_payload_part`.
  enum Part : std::size_t { head_checksum, head_syntax, head_meaning, first_payload_part };

  /// Runs `check`, which throws on damage, unless it has passed for this part before.
  template <class Check>
  void verify(std::size_t part, const Check& check) const {
    if (memo_ != nullptr && memo_->has(key_, tag_, part)) return;
    check();
    if (memo_ != nullptr) memo_->add(key_, tag_, part);
  }

 private:
  ByteView head_;
  ByteView payload_;
  VerifiedMemo* memo_;
  std::uint64_t key_;
  std::uint32_t tag_;
};

class RecordSource {
 public:
  virtual ~RecordSource() = default;

  /// Throws damaged if the record is missing or fails its checksum.
  [[nodiscard]] virtual Record get(Ref ref) const = 0;

  /// get() in two steps, for a caller that prefetches in between. locate() reads nothing of the
  /// record, and what it returns is unverified and may be empty.
  [[nodiscard]] virtual ByteView locate(Ref /*ref*/) const { return {}; }
  [[nodiscard]] virtual Record get_located(Ref ref, ByteView /*located*/) const { return get(ref); }
};

}  // namespace stemdb::storage
