// Records on the heap. One that a commit erases stays for as long as an earlier commit is read.
#include <deque>
#include <mutex>
#include <set>

#include "storage/records/medium.h"
#include "storage/system/thread_gate.h"

namespace stemdb::storage {
namespace {

class MemoryMedium final : public Medium, public std::enable_shared_from_this<MemoryMedium> {
 public:
  std::shared_ptr<const SealedRecords> latest(Verify /*verify*/) override {
    return std::make_shared<Commit>(shared_from_this());
  }
  void expect_writable() const override {}
  std::unique_ptr<Turn> take_turn(const Patience& patience) override {
    return std::make_unique<OwnTurn>(*this, patience);
  }
  std::uint64_t live_bytes() override {
    const std::lock_guard lock{mutex_};
    return bytes_;
  }
  [[nodiscard]] const File* file() const override { return nullptr; }

  void write(HeapRecords added, std::span<const std::uint64_t> erased, const Seal& seal) {
    auto root = std::make_shared<const Bytes>(seal.root.begin(), seal.root.end());
    const std::lock_guard lock{mutex_};
    retired_.push_back({seal.stamp, {erased.begin(), erased.end()}});
    // Nothing fails from here on.
    for (const auto& [key, value] : added) bytes_ += value->size();
    for (const std::uint64_t key : erased) {
      if (const auto found = records_.find(key); found != records_.end())
        bytes_ -= found->second->size();
    }
    records_.merge(added);
    root_ = std::move(root);
    seal_ = {seal.stamp, seal.next_key, *root_, seal.version};
    free_unread();
  }

 private:
  class Commit final : public SealedRecords {
   public:
    explicit Commit(std::shared_ptr<MemoryMedium> medium) : medium_(std::move(medium)) {
      const std::lock_guard lock{medium_->mutex_};
      root_ = medium_->root_;
      seal_ = medium_->seal_;
      bytes_ = medium_->bytes_;
      reading_ = medium_->read_stamps_.insert(seal_.stamp);
    }
    Commit(const Commit&) = delete;
    Commit& operator=(const Commit&) = delete;
    ~Commit() override {
      const std::lock_guard lock{medium_->mutex_};
      medium_->read_stamps_.erase(reading_);
      medium_->free_unread();
    }

    [[nodiscard]] Record get(Ref ref) const override {
      return {ref, medium_->value_of(ref.key), &medium_->memo_};
    }
    [[nodiscard]] const Seal& seal() const override { return seal_; }
    [[nodiscard]] std::uint64_t file_bytes() const override { return bytes_; }

   private:
    std::shared_ptr<MemoryMedium> medium_;
    std::shared_ptr<const Bytes> root_;
    Seal seal_;
    std::uint64_t bytes_;
    std::multiset<std::uint64_t>::iterator reading_;
  };

  class OwnTurn final : public Turn {
   public:
    OwnTurn(MemoryMedium& medium, const Patience& patience) : medium_(medium) {
      const std::filesystem::path name = "the store in memory";
      Wait wait{patience, name};
      medium_.writers_.enter(wait);
    }
    OwnTurn(const OwnTurn&) = delete;
    OwnTurn& operator=(const OwnTurn&) = delete;
    ~OwnTurn() override { medium_.writers_.leave(); }

    void write(const HeapRecords& added, std::span<const std::uint64_t> erased,
               const Seal& seal) override {
      medium_.write(added, erased, seal);
    }

   private:
    MemoryMedium& medium_;
  };

  struct Retired {
    std::uint64_t stamp;  // Of the first commit without them.
    std::vector<std::uint64_t> keys;
  };

  ByteView value_of(std::uint64_t key) {
    const std::lock_guard lock{mutex_};
    const auto found = records_.find(key);
    expect(found != records_.end(), "a record is missing");
    return *found->second;
  }

  // It needs the mutex.
  void free_unread() {
    const std::uint64_t oldest = read_stamps_.empty() ? seal_.stamp : *read_stamps_.begin();
    for (; !retired_.empty() && retired_.front().stamp <= oldest; retired_.pop_front()) {
      for (const std::uint64_t key : retired_.front().keys) records_.erase(key);
    }
  }

  ThreadGate writers_;
  VerifiedMemo memo_;

  std::mutex mutex_;  // Guards what follows.
  HeapRecords records_;
  std::shared_ptr<const Bytes> root_;
  Seal seal_;
  std::uint64_t bytes_ = 0;
  std::multiset<std::uint64_t> read_stamps_;
  std::deque<Retired> retired_;
};

}  // namespace

std::shared_ptr<Medium> memory_medium(const HeapRecords& records, const Seal& seal) {
  auto medium = std::make_shared<MemoryMedium>();
  medium->write(records, {}, seal);
  return medium;
}

}  // namespace stemdb::storage
