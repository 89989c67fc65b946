// Some values of a producer's array, with its offset, its nulls and any dictionary resolved.
#pragma once

#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "engine/arrow/type.h"

namespace stemdb::engine::arrow {

/// A producer need not align its buffers.
template <class T>
T value_at(const char* buffer, std::size_t index) {
  T value;
  std::memcpy(&value, buffer + index * sizeof(T), sizeof(T));
  return value;
}

/// Bounds the memory of the rows that are converted at once.
struct Allowance {
  struct Exceeded {};

  void spend(std::size_t bytes) {
    if (bytes > left) throw Exceeded{};
    left -= bytes;
  }

  std::size_t left;
};

/// The type and the array must outlive it. Where the array contradicts its type or itself, it
/// throws invalid_argument. What a single cell is refused for is a RowRefusal.
class Cells {
 public:
  static constexpr std::size_t nowhere = SIZE_MAX;

  Cells(const Type& type, const ArrowArray& array, std::size_t first, std::size_t count);

  /// It has no dictionary.
  [[nodiscard]] const Type& type() const { return *type_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t null_count() const { return nulls_; }
  [[nodiscard]] bool has(std::size_t i) const { return nulls_ == 0 || places_[i] != nowhere; }

  /// If they come from a dictionary, a number above every place in it. Otherwise 0.
  [[nodiscard]] std::size_t dictionary_size() const { return dictionary_size_; }
  /// Only if they do. A null is `nowhere`.
  [[nodiscard]] std::span<const std::size_t> places() const { return places_; }

  // These are for a cell that has a value.

  [[nodiscard]] std::string_view string(std::size_t i) const;
  /// Of a boolean, an integer, a decimal or a time, without its scale or unit.
  [[nodiscard]] __int128_t integer(std::size_t i) const;
  [[nodiscard]] double real(std::size_t i) const;

  /// Copies values of that very width, if they lie side by side without a null. False otherwise.
  template <class T>
  bool copy_to(std::vector<T>& out) const {
    if (!places_.empty() || type_->width != sizeof(T)) return false;
    out.resize(size_);
    if (size_ != 0)
      std::memcpy(static_cast<void*>(out.data()), bytes(1) + first_ * sizeof(T), size_ * sizeof(T));
    return true;
  }

  /// Of records. It is null where the record is.
  [[nodiscard]] Cells member(std::size_t number) const;
  /// Of lists, end to end. `sizes` gets how many each has.
  [[nodiscard]] Cells items(std::vector<std::uint32_t>& sizes, Allowance& allowance) const;

 private:
  Cells(const Type& type, const ArrowArray& array, std::vector<std::size_t> indexes);

  /// From indexes of the array to places in its buffers, or in those of its dictionary.
  void resolve();
  template <class Index>
  void look_up();
  void spell_out();
  [[nodiscard]] std::size_t place(std::size_t i) const {
    return places_.empty() ? first_ + i : places_[i];
  }
  [[nodiscard]] const char* bytes(std::size_t buffer) const {
    return static_cast<const char*>(array_->buffers[buffer]);
  }
  template <class T>
  [[nodiscard]] T load(std::size_t buffer, std::size_t index) const {
    return value_at<T>(bytes(buffer), index);
  }
  [[nodiscard]] bool bit(std::size_t buffer, std::size_t index) const {
    return (load<std::uint8_t>(buffer, index / 8) >> index % 8 & 1) != 0;
  }
  [[nodiscard]] std::size_t offset(std::size_t buffer, std::size_t index) const {
    return type_->width == 4 ? load<std::int32_t>(buffer, index)
                             : load<std::int64_t>(buffer, index);
  }

  const Type* type_;
  const ArrowArray* array_;
  std::size_t size_;
  std::size_t first_ = 0;
  std::vector<std::size_t> places_;  // Empty while they count up from `first_`.
  std::size_t nulls_ = 0;
  std::size_t dictionary_size_ = 0;
};

}  // namespace stemdb::engine::arrow
