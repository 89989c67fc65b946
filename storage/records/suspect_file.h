// The latest commit of a file that may be damaged. No content of the file can make it fault.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "storage/lmdb/pages.h"
#include "storage/records/record_reader.h"

namespace stemdb::storage {

/// It shares no verification with any other reader, and is safe beside a writer. For one thread.
class SuspectFile final : public SealedRecords {
 public:
  enum class Lookup {
    tree,        ///< Finds the records that any reader would.
    whole_file,  ///< Where that fails, looks for them by checksum in every page.
  };

  /// Throws not_a_store or damaged if no commit can be found at all.
  SuspectFile(const std::filesystem::path& path, Lookup lookup);

  [[nodiscard]] Record get(Ref ref) const override;
  [[nodiscard]] const Seal& seal() const override { return seal_; }
  [[nodiscard]] std::uint64_t file_bytes() const override { return map_.size(); }

  [[nodiscard]] const File& file() const { return file_; }
  /// What is wrong with the file's headers and pages.
  [[nodiscard]] const std::vector<std::string>& causes() const { return causes_; }
  /// False if a later commit than seal()'s may have been lost.
  [[nodiscard]] bool is_latest() const { return latest_; }
  /// How many of the commit's records get() has not been asked for.
  [[nodiscard]] std::uint64_t unread_records() const;
  /// The references to live, intact records among the bytes of a damaged one.
  [[nodiscard]] std::vector<Ref> references_in(Ref damaged) const;

 private:
  struct Listed {
    ByteView value;
    bool read = false;
  };

  std::optional<FileHeader> pin(const std::filesystem::path& path);
  void list(const FileHeader& header);
  void find_best_seal();
  void scan() const;
  void scan_page(std::uint64_t number) const;
  [[nodiscard]] std::optional<ByteView> find(Ref ref) const;

  File file_;
  Lookup lookup_;
  std::optional<Environment::Pin> pin_;  // Keeps writers off the commit's pages.
  std::uint64_t page_size_ = 0;
  std::optional<Mapping> mapping_;  // Without a pin.
  ByteView map_;
  Seal seal_;
  bool latest_ = true;
  std::vector<std::string> causes_;

  mutable std::unordered_map<std::uint64_t, Listed> listed_;  // By key.
  mutable bool scanned_ = false;
  mutable std::unordered_map<std::uint64_t, ByteView> strays_;  // By checksum.
  mutable std::vector<ByteView> stray_seals_;
  mutable VerifiedMemo memo_;
};

}  // namespace stemdb::storage
