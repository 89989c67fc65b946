// The one exception type that the library throws.
#pragma once

#include <stdexcept>
#include <string>

#include "stemdb/export.h"

namespace stemdb {

enum class ErrorCode {
  invalid_argument,    ///< A value, cue or schema breaks a rule or a limit.
  not_found,           ///< No such store, channel, field or event.
  not_a_store,         ///< The path holds something else.
  unsupported_format,  ///< A later release wrote the store, or LMDB is of the wrong version.
  damaged,             ///< A checksum or a structural check failed.
  read_only,           ///< A write to a store that cannot be written.
  busy,                ///< Another handle or process stands in the way.
  no_space,            ///< The disk, a quota or the address space is full.
  io,                  ///< Any other failure of the operating system.
};

/// A call that throws has changed nothing in the store. what() names the cause.
class STEMDB_API Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace stemdb
