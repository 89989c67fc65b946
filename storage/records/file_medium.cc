// Records in an LMDB file.
#include <optional>

#include "storage/lmdb/pages.h"
#include "storage/records/record_reader.h"

namespace stemdb::storage {
namespace {

class FileTurn final : public Medium::Turn {
 public:
  FileTurn(const std::shared_ptr<Environment>& environment, const Patience& patience)
      : environment_(environment),
        lock_(environment, patience),
        abandoned_from_(RecordReader{environment}.seal().next_key) {}

  void write(const HeapRecords& added, std::span<const std::uint64_t> erased,
             const Seal& seal) override {
    while (true) {
      try {
        write_once(added, erased, seal);
        break;
      } catch (const lmdb::MapTooSmall&) {
        lock_.lmdb().grow();
      }
    }
    abandoned_from_.reset();
    try {
      environment_->file().allocate(lock_.lmdb().used_bytes());
    } catch (const Error&) {
      // The commit stands. A short file only makes the next opening examine it at length.
    }
  }

 private:
  static constexpr std::size_t records_worth_appending = 8;
  static constexpr std::uint64_t commits_between_reader_checks = 16;

  void write_once(const HeapRecords& added, std::span<const std::uint64_t> erased,
                  const Seal& seal) {
    lmdb::Env& env = lock_.lmdb();
    lmdb::Txn txn{env};
    // With a stale lock table, LMDB would build on an older commit and lose the later ones.
    if (txn.id() != seal.stamp || txn.id() != env.last_transaction() + 1) {
      throw Error(ErrorCode::busy,
                  "the store's lock file is out of step with it; close the store in every process");
    }
    if (txn.id() % commits_between_reader_checks == 0) env.forget_dead_readers();

    const Environment::Pin latest{environment_};
    const auto erase = [&](std::uint64_t key) {
      expect_own_pages(latest.bytes(), latest.header(), key);
      txn.erase(key);
    };
    if (abandoned_from_) {
      for (auto key = txn.seek(*abandoned_from_); key && *key != seal_key; key = txn.seek(*key + 1))
        erase(*key);
    }
    for (const std::uint64_t key : erased) erase(key);
    expect_own_pages(latest.bytes(), latest.header(), seal_key);
    // LMDB fills a page before it starts the next only if keys are appended, and otherwise splits
    // it.
    const bool appending = added.size() >= records_worth_appending;
    if (appending) txn.erase(seal_key);
    for (const auto& [key, value] : added) txn.put(key, *value, appending);
    txn.put(seal_key, encode_seal(seal), appending);
    try {
      txn.commit();
    } catch (const Error&) {
      disown_failed_commit(environment_->file(), env.page_size(), seal.stamp);
      throw;
    }
  }

  std::shared_ptr<Environment> environment_;
  Environment::WriterLock lock_;
  // From this key on, the first write removes what an earlier writer staged and never published.
  std::optional<std::uint64_t> abandoned_from_;
};

class FileMedium final : public Medium {
 public:
  explicit FileMedium(std::shared_ptr<Environment> environment)
      : environment_(std::move(environment)) {}

  std::shared_ptr<const SealedRecords> latest(Verify verify) override {
    return std::make_shared<RecordReader>(environment_, verify);
  }
  void expect_writable() const override { environment_->expect_writable(); }
  std::unique_ptr<Turn> take_turn(const Patience& patience) override {
    return std::make_unique<FileTurn>(environment_, patience);
  }
  std::uint64_t live_bytes() override {
    const Environment::Pin latest{environment_};
    return latest.header().main_pages * latest.header().page_size;
  }
  [[nodiscard]] const File* file() const override { return &environment_->file(); }

 private:
  std::shared_ptr<Environment> environment_;
};

}  // namespace

std::shared_ptr<Medium> file_medium(const std::filesystem::path& path, const Patience& patience) {
  return std::make_shared<FileMedium>(Environment::open(path, patience));
}

}  // namespace stemdb::storage
