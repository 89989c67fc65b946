// State that all stores of a process share.
#pragma once

#include <pthread.h>

#include <new>

namespace stemdb::storage {

/// The one T. It outlives any store in a static variable. A child of fork() starts with a new one,
/// and never destroys its parent's.
template <class T>
T& per_process() {
  static T* const instance = [] {
    if (pthread_atfork(nullptr, nullptr, [] { new (&per_process<T>()) T; }) != 0)
      throw std::bad_alloc();
    return new T;
  }();
  return *instance;
}

}  // namespace stemdb::storage
