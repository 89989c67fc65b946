#include "storage/lmdb/idle_envs.h"

#include <algorithm>
#include <mutex>
#include <vector>

#include "storage/system/per_process.h"

namespace stemdb::storage::lmdb {
namespace {

struct IdleEnvs {
  static constexpr std::size_t most = 3;

  struct Entry {
    const File* store;
    std::unique_ptr<Env> env;
  };

  IdleEnvs() { entries.reserve(most); }  // So that setting one aside cannot fail.

  std::mutex mutex;
  std::vector<Entry> entries;  // The oldest is first.
};

}  // namespace

void set_aside(const File& store, std::unique_ptr<Env> env) {
  auto& idle = per_process<IdleEnvs>();
  const std::lock_guard lock{idle.mutex};
  if (idle.entries.size() == IdleEnvs::most) idle.entries.erase(idle.entries.begin());
  idle.entries.push_back({&store, std::move(env)});
}

std::unique_ptr<Env> take_back(const File& store) {
  auto& idle = per_process<IdleEnvs>();
  const std::lock_guard lock{idle.mutex};
  const auto found = std::ranges::find(idle.entries, &store, &IdleEnvs::Entry::store);
  if (found == idle.entries.end()) return nullptr;
  std::unique_ptr<Env> env = std::move(found->env);
  idle.entries.erase(found);
  return env;
}

}  // namespace stemdb::storage::lmdb
