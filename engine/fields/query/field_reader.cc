// Opens a field by name, and translates between its codes and the user's labels.
#include "engine/fields/query/field_reader.h"

#include <fmt/format.h>

#include <charconv>

#include "engine/fields/art/equations.h"

namespace stemdb::engine::fields {
namespace {

const Field& field_named(const Schema& schema, std::string_view name) {
  if (const Field* field = schema.find_field(name)) return *field;
  std::vector<std::string_view> names(schema.fields.size());
  std::ranges::transform(schema.fields, names.begin(), &Field::name);
  throw Error(ErrorCode::not_found,
              fmt::format("there is no field '{}'; {}{}", name,
                          names.empty() ? "the schema has none" : "the fields are ",
                          fmt::join(names, ", ")));
}

}  // namespace

FieldReader::FieldReader(std::shared_ptr<const View> view, std::string_view name)
    : view_(std::move(view)),
      layout_(view_->schema(), field_named(view_->schema(), name)),
      column_(view_->catalog().column_of(name).value_or(0)),
      shelf_(view_->source().shelf(shelf_of(column_))),
      header_(read_header(shelf_, layout_)) {
  layout_.follow(header_);
}

void FieldReader::for_each(NodeId from,
                           const std::function<bool(NodeId, const NodeRecord&)>& visit) const {
  NodePage page;
  for (auto number = next_node_page(shelf_, from / NodePage::capacity); number;
       number = next_node_page(shelf_, *number + 1)) {
    read_page(shelf_, *number, layout_.parts, page);
    const NodeId first = *number * NodePage::capacity;
    storage::expect(first < header_.next_node &&
                        page.nodes.size() ==
                            std::min<std::size_t>(NodePage::capacity, header_.next_node - first),
                    "a page of a field's nodes has the wrong length");
    for (NodeId i = std::max(from, first) - first; i < page.nodes.size(); ++i) {
      if (page.nodes[i].events != 0 && !visit(first + i, page.nodes[i])) return;
    }
  }
}

std::optional<NodeRecord> FieldReader::find(NodeId id) const {
  NodeRecord node;
  return find_node(shelf_, id, layout_.parts, node) ? std::optional{std::move(node)} : std::nullopt;
}

NodeRecord FieldReader::fetch(NodeId id) const {
  NodeRecord node;
  expect_live(find_node(shelf_, id, layout_.parts, node), id);
  return node;
}

std::vector<NodeRecord> FieldReader::fetch(std::span<const NodeId> ids) const {
  std::vector<NodeRecord> nodes(ids.size());
  std::optional<storage::Record> page;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::uint32_t number = ids[i] / NodePage::capacity;
    if (i == 0 || number != ids[i - 1] / NodePage::capacity)
      page = shelf_.find(place_of<NodePage>(number));
    if (page) read_node(*page, ids[i], layout_.parts, nodes[i]);
    expect_live(nodes[i].events != 0, ids[i]);
  }
  return nodes;
}

storage::Dictionary FieldReader::dictionary(const Slot& slot) const {
  return view_->source().dictionary(view_->catalog().column_of(slot.name).value_or(0));
}

std::optional<std::uint32_t> FieldReader::code_of(const Slot& slot,
                                                  const std::string& label) const {
  if (slot.source != Source::field) return dictionary(slot).find(label);
  NodeId node = 0;
  const char* end = label.data() + label.size();
  const auto parsed = std::from_chars(label.data(), end, node);
  return parsed.ec == std::errc{} && parsed.ptr == end ? std::optional{node} : std::nullopt;
}

std::string FieldReader::label_of(const Slot& slot, std::uint32_t code) const {
  return slot.source == Source::field ? std::to_string(code)
                                      : std::string{dictionary(slot).texts().text(code)};
}

Node FieldReader::read_out(NodeId id, const NodeRecord& node) const {
  return {id, node.events, storage::time_at(node.first), storage::time_at(node.last),
          extents_of({&node, 1})};
}

}  // namespace stemdb::engine::fields
