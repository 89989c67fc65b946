// Checks that a call is refused, and how.
#pragma once

#include <doctest/doctest.h>

#include <string>

#include "stemdb/error.h"

namespace stemdb::testing {

template <class Call>
void check_refused(ErrorCode code, const std::string& part_of_message, Call call) {
  try {
    call();
    FAIL_CHECK("not refused: ", part_of_message);
  } catch (const Error& error) {
    const std::string message = error.what();
    CHECK_MESSAGE(error.code() == code, message);
    CHECK_MESSAGE(message.find(part_of_message) != std::string::npos, message);
  }
}

}  // namespace stemdb::testing
