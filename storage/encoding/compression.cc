#include "storage/encoding/compression.h"

#include <zstd.h>

#include <mutex>
#include <random>
#include <unordered_map>
#include <utility>

#include "storage/encoding/encoding.h"
#include "storage/system/per_process.h"

namespace stemdb::storage {
namespace {

// When it is full it forgets at random, so that a scan of somewhat more still finds most of it.
class InflatedCache {
 public:
  // With the address, one file cannot answer for another by forging a checksum.
  using Key = std::pair<const void*, std::uint64_t>;
  using Value = std::shared_ptr<const Bytes>;

  Value find(const Key& key) {
    const std::lock_guard lock{mutex_};
    const auto found = values_.find(key);
    return found == values_.end() ? nullptr : found->second;
  }

  void add(const Key& key, const Value& value) {
    const std::lock_guard lock{mutex_};
    keys_.reserve(std::bit_ceil(keys_.size() + 1));
    if (!values_.emplace(key, value).second) return;
    keys_.push_back(key);
    for (bytes_ += value->size(); bytes_ > max_bytes; keys_.pop_back()) {
      std::swap(keys_[random_() % keys_.size()], keys_.back());
      bytes_ -= values_.extract(keys_.back()).mapped()->size();
    }
  }

 private:
  static constexpr std::size_t max_bytes = std::size_t{64} << 20;

  struct Hash {
    std::size_t operator()(const Key& key) const { return key.second; }
  };

  std::mutex mutex_;
  std::unordered_map<Key, Value, Hash> values_;
  std::vector<Key> keys_;
  std::size_t bytes_ = 0;
  std::minstd_rand random_;
};

template <auto create, auto destroy>
auto* own_context() {
  using Context = std::remove_pointer_t<decltype(create())>;
  // A plain pointer, since a recorder in a static variable commits after the main thread's objects
  // are destroyed.
  thread_local Context* context = nullptr;
  struct Owner {
    ~Owner() { destroy(std::exchange(context, nullptr)); }
  };
  thread_local const Owner owner;
  if (context == nullptr) context = create();
  if (context == nullptr) throw std::bad_alloc();
  return context;
}

}  // namespace

std::optional<Bytes> compressed(ByteView bytes, std::size_t most, Level level) {
  if (bytes.size() < min_compressed || bytes.size() > max_compressed) return std::nullopt;
  Bytes out(ZSTD_compressBound(bytes.size()));
  const std::size_t size =
      ZSTD_compressCCtx(own_context<ZSTD_createCCtx, ZSTD_freeCCtx>(), out.data(), out.size(),
                        bytes.data(), bytes.size(), static_cast<int>(level));
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();  // Nothing else fails with room to spare.
  if (size > most) return std::nullopt;
  out.resize(size);
  return out;
}

std::shared_ptr<const Bytes> decompressed(ByteView bytes, std::uint64_t sum) {
  auto& cache = per_process<InflatedCache>();
  if (auto known = cache.find({bytes.data(), sum})) return known;
  const std::uint64_t size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  expect(size <= max_compressed, "a compressed column is malformed");
  const auto out = std::make_shared<Bytes>(size + strip_overrun);
  expect(ZSTD_decompressDCtx(own_context<ZSTD_createDCtx, ZSTD_freeDCtx>(), out->data(), size,
                             bytes.data(), bytes.size()) == size,
         "a compressed column is malformed");
  cache.add({bytes.data(), sum}, out);
  return out;
}

}  // namespace stemdb::storage
