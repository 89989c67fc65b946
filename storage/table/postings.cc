#include "storage/table/postings.h"

#include "storage/system/bisect.h"

namespace stemdb::storage {

Order NewPostings::write(StripWriter& out) const {
  Order order = order_as_given(codes_.size());
  sort_by_keys(std::span{codes_}, order);
  std::vector<std::int64_t> values;
  for (std::size_t first = 0; first < order.size(); first += Postings::per_strip) {
    values.resize(std::min(Postings::per_strip, order.size() - first));
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::uint32_t place = order[first + i];
      values[i] = static_cast<std::int64_t>(codes_[place] * max_children + children_[place]);
    }
    out.add_integers(values, Effort::quick);
  }
  return order;
}

Postings::Postings(const StoredStrips& strips, std::size_t first, std::size_t count,
                   std::size_t children)
    : strips_(strips), first_(first), count_(count), children_(children) {
  expect(first + count <= strips.size(), "a branch is malformed");
}

std::size_t Postings::strip_for(std::int64_t value) const {
  return last_where(count_, [&](std::size_t strip) { return header(strip).base < value; });
}

}  // namespace stemdb::storage
