// Who may have a store's file open at the same time, and who may write it.
//
// LMDB keeps processes apart through a lock file that it finds by name, so two names for one store,
// or one name for two stores in turn, would defeat it. Each process therefore also holds a shared
// lock on a byte of the store itself, at an offset that stands for the lock file it uses.
#pragma once

#include <filesystem>

#include "storage/system/file.h"
#include "storage/system/wait.h"

namespace stemdb::storage {

/// The byte that the maker of a PartialFile locks for as long as it lives.
inline constexpr std::int64_t maker_byte = 1;

std::filesystem::path lock_path_of(const std::filesystem::path& store);
/// Where a PartialFile lies until it takes the name `target`.
std::filesystem::path partial_path_of(const std::filesystem::path& target);

/// Opens the store under its real name and holds File::try_lock(), which keeps other openers
/// waiting.
File enter(const std::filesystem::path& path, const Patience& patience);

/// Whether any other handle has been admitted. `store` must come from enter().
bool has_other_users(const File& store);

/// Checks the file, readies its lock file and registers this process as a user until `store`
/// closes. Returns false if the lock file cannot be written, in which case others can only read
/// too. `store` must come from enter().
bool admit(const File& store, std::uint64_t lock_file_size);

/// Keeps every other process's writer out. Those that were waiting get their chance first.
void lock_for_writing(const File& store, Wait& wait);
void unlock_after_writing(const File& store);

}  // namespace stemdb::storage
