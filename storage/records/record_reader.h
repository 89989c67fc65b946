// The records of one commit.
#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <optional>

#include "storage/lmdb/environment.h"
#include "storage/lmdb/seal.h"
#include "storage/records/record.h"

namespace stemdb::storage {

/// What it returns is valid for as long as it lives.
class SealedRecords : public RecordSource {
 public:
  [[nodiscard]] virtual const Seal& seal() const = 0;
  [[nodiscard]] virtual std::uint64_t file_bytes() const = 0;
};

/// Safe to share between threads.
class RecordReader final : public SealedRecords {
 public:
  enum class Verify {
    once,    ///< Trusts what this process has verified before.
    always,  ///< Trusts only itself: what is written anew would otherwise gain a valid checksum.
  };

  explicit RecordReader(std::shared_ptr<Environment> environment, Verify verify = Verify::once);

  [[nodiscard]] Record get(Ref ref) const override;
  [[nodiscard]] ByteView locate(Ref ref) const override;
  [[nodiscard]] Record get_located(Ref ref, ByteView located) const override;
  [[nodiscard]] const Seal& seal() const override { return seal_; }
  [[nodiscard]] std::uint64_t file_bytes() const override {
    return pin_.environment().file().size();
  }

 private:
  Environment::Pin pin_;
  mutable std::mutex mutex_;  // Guards the records last found, which spare a search.
  mutable std::array<std::pair<std::uint64_t, ByteView>, 32> recent_{};
  std::optional<VerifiedMemo> own_memo_;
  VerifiedMemo* memo_;
  Seal seal_;
};

}  // namespace stemdb::storage
