// The records of one commit of a file.
#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <optional>

#include "storage/lmdb/environment.h"
#include "storage/records/medium.h"

namespace stemdb::storage {

/// Safe to share between threads.
class RecordReader final : public SealedRecords {
 public:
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
