#include "engine/schema/former_names.h"

#include "engine/values/refusal.h"

namespace stemdb::engine {
namespace {

// The key is this and the former name. The value is the present one.
constexpr std::string_view former_name_prefix = "former-name/";

std::string former_name_key(const std::string& name) {
  return std::string{former_name_prefix} + name;
}

}  // namespace

void note_former_names(storage::Properties& stored,
                       const std::map<std::string, std::string>& names) {
  for (auto& [key, present] : stored) {
    if (key.starts_with(former_name_prefix) && names.contains(present)) present = names.at(present);
  }
  for (const auto& [from, to] : names) stored[former_name_key(from)] = to;
  for (const auto& [from, to] : names) stored.erase(former_name_key(to));
  std::erase_if(stored, [](const auto& each) {
    return each.first.starts_with(former_name_prefix) && each.second.empty();
  });
}

const Channel* renamed_from(const storage::Properties& stored, const Schema& schema,
                            const std::string& name) {
  const auto found = stored.find(former_name_key(name));
  if (found == stored.end() || schema.find_channel(name) != nullptr) return nullptr;
  return schema.find_channel(found->second);
}

void expect_present_names(const storage::Properties& stored, const Schema& schema,
                          const Schema& wanted) {
  for (const Channel& channel : wanted.channels) {
    const Channel* renamed = renamed_from(stored, schema, channel.name);
    if (renamed == nullptr) continue;
    // An import adds the store's own channels to the schema that it is given.
    const Channel* beside = wanted.find_channel(renamed->name);
    if (beside != nullptr && beside->columns.empty()) continue;
    refuse(
        "'{}' has been renamed '{}'; use that name, or else add a new channel with 'stemdb schema "
        "--add'",
        channel.name, renamed->name);
  }
}

}  // namespace stemdb::engine
