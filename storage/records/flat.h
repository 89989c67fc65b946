// What every codec needs of FlatBuffers. For the .cc files of storage/ only.
#pragma once

#include <flatbuffers/flatbuffers.h>

#include <span>
#include <string>
#include <vector>

#include "storage/records/record.h"

namespace stemdb::storage {

template <class Table>
const Table& verified_root(ByteView bytes) {
  expect(bytes.size() < FLATBUFFERS_MAX_BUFFER_SIZE &&
             reinterpret_cast<std::uintptr_t>(bytes.data()) % 8 == 0 &&
             flatbuffers::Verifier(bytes.data(), bytes.size()).VerifyBuffer<Table>(nullptr),
         "a record is malformed");
  return *flatbuffers::GetRoot<Table>(bytes.data());
}

template <class Table>
const Table& head_of(const Record& record) {
  record.verify(Record::head_syntax, [&] { verified_root<Table>(record.head()); });
  return *flatbuffers::GetRoot<Table>(record.head().data());
}

/// The elements of a vector of scalars or structs. An absent one has none. The verifier does not
/// check their alignment.
template <class Element>
auto span_of(const flatbuffers::Vector<Element>* vector) {
  using T = std::remove_const_t<std::remove_pointer_t<Element>>;
  if (vector == nullptr || vector->size() == 0) return std::span<const T>{};
  expect(reinterpret_cast<std::uintptr_t>(vector->Data()) % alignof(T) == 0,
         "a record is malformed");
  return std::span<const T>{reinterpret_cast<const T*>(vector->Data()), vector->size()};
}

template <class T>
std::vector<T> copy_of(const flatbuffers::Vector<T>* vector) {
  const auto elements = span_of(vector);
  return {elements.begin(), elements.end()};
}

inline std::vector<std::string> copy_of(
    const flatbuffers::Vector<flatbuffers::Offset<flatbuffers::String>>* vector) {
  std::vector<std::string> strings;
  for (const auto* string : *vector) strings.push_back(string->str());
  return strings;
}

/// Valid while `builder` is.
template <class Table>
ByteView finish(flatbuffers::FlatBufferBuilder& builder, flatbuffers::Offset<Table> root) {
  builder.Finish(root);
  return {builder.GetBufferPointer(), builder.GetSize()};
}

inline Bytes copy_of(ByteView bytes) { return {bytes.begin(), bytes.end()}; }

}  // namespace stemdb::storage
