#include "engine/arrow/array.h"

#include <array>
#include <cerrno>
#include <cstdio>

namespace stemdb::engine::arrow {
namespace {

/// What an ArrowSchema or an ArrowArray points to. A consumer may move any part out of it.
template <class Struct>
struct Owned {
  explicit Owned(const Array& array) : parts(array.children.size() + array.dictionary.size()) {
    for (std::size_t i = 0; i < array.children.size(); ++i) children.push_back(&parts[i]);
  }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    for (Struct& part : parts) {
      if (part.release != nullptr) part.release(&part);
    }
  }

  std::vector<Struct> parts;  // The children, and then any dictionary.
  std::vector<Struct*> children;
  std::string format, name, metadata;
  std::vector<Buffer> buffers;
  std::vector<const void*> addresses;
};

template <class Struct>
Struct exported(const Array& array) {
  auto owned = std::make_unique<Owned<Struct>>(array);
  Struct out{};
  for (std::size_t i = 0; i < array.children.size(); ++i)
    owned->parts[i] = exported<Struct>(array.children[i]);
  for (const Array& values : array.dictionary)
    out.dictionary = &(owned->parts.back() = exported<Struct>(values));
  out.n_children = owned->children.size();
  out.children = owned->children.data();
  if constexpr (std::is_same_v<Struct, ArrowSchema>) {
    out.format = (owned->format = array.format).c_str();
    out.name = (owned->name = array.name).c_str();
    if (!array.metadata.empty()) out.metadata = (owned->metadata = encode(array.metadata)).data();
    out.flags = ARROW_FLAG_NULLABLE;
  } else {
    owned->buffers = array.buffers;
    owned->buffers.insert(owned->buffers.begin(), array.validity);
    for (const Buffer& buffer : owned->buffers) owned->addresses.push_back(buffer.get());
    out.length = array.length;
    out.null_count = array.null_count;
    out.n_buffers = owned->addresses.size();
    out.buffers = owned->addresses.data();
  }
  out.private_data = owned.release();
  out.release = [](Struct* self) noexcept {
    delete static_cast<Owned<Struct>*>(self->private_data);
    self->release = nullptr;
  };
  return out;
}

struct Producer {
  static Producer& of(ArrowArrayStream* stream) {
    return *static_cast<Producer*>(stream->private_data);
  }

  /// Gives an errno. A failure lasts, so that it cannot be taken for the end.
  int attempt(const auto& step) noexcept {
    try {
      if (failure == 0) step();
    } catch (const std::bad_alloc&) {
      fail(ENOMEM, "there is not enough memory");
    } catch (const std::exception& error) {
      fail(EIO, error.what());
    }
    return failure;
  }

  void fail(int code, const char* cause) noexcept {
    failure = code;
    std::snprintf(message.data(), message.size(), "%s", cause);
    next = nullptr;
  }

  Array model;
  std::function<Array()> next;
  int failure = 0;
  std::array<char, 1024> message{};
};

}  // namespace

ArrowArrayStream stream_of(Array model, std::function<Array()> next) {
  return {.get_schema =
              [](ArrowArrayStream* self, ArrowSchema* out) noexcept {
                Producer& producer = Producer::of(self);
                return producer.attempt([&] { *out = exported<ArrowSchema>(producer.model); });
              },
          .get_next =
              [](ArrowArrayStream* self, ArrowArray* out) noexcept {
                Producer& producer = Producer::of(self);
                return producer.attempt([&] {
                  const Array batch = producer.next ? producer.next() : Array{};
                  if (batch.length == 0) producer.next = nullptr;
                  *out = batch.length == 0 ? ArrowArray{} : exported<ArrowArray>(batch);
                });
              },
          .get_last_error = [](ArrowArrayStream* self) noexcept -> const char* {
            const Producer& producer = Producer::of(self);
            return producer.failure != 0 ? producer.message.data() : nullptr;
          },
          .release =
              [](ArrowArrayStream* self) noexcept {
                delete &Producer::of(self);
                self->release = nullptr;
              },
          .private_data = new Producer{std::move(model), std::move(next)}};
}

}  // namespace stemdb::engine::arrow
