// One field of one commit.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "engine/fields/index/field_records.h"
#include "engine/read/view.h"
#include "stemdb/nodes.h"

namespace stemdb::engine::fields {

/// Immutable, and safe to share between threads.
class FieldReader {
 public:
  /// Throws not_found if there is no such field.
  FieldReader(std::shared_ptr<const View> view, std::string_view name);

  [[nodiscard]] const std::shared_ptr<const View>& view() const { return view_; }
  [[nodiscard]] std::size_t column() const { return column_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const storage::Shelf& shelf() const { return shelf_; }
  [[nodiscard]] const FieldHeader& header() const { return header_; }

  /// Visits the live nodes in order of id, starting at `from`, while `visit` returns true.
  void for_each(NodeId from,
                const std::function<bool(NodeId, const storage::NodeRecord&)>& visit) const;
  [[nodiscard]] std::optional<storage::NodeRecord> find(NodeId id) const;
  /// Throws damaged unless all are live. It is quickest if they ascend.
  [[nodiscard]] std::vector<storage::NodeRecord> fetch(std::span<const NodeId> ids) const;
  [[nodiscard]] storage::NodeRecord fetch(NodeId id) const;

  /// For slots of labels. An earlier field's label is a node id in decimal.
  [[nodiscard]] std::optional<std::uint32_t> code_of(const Slot& slot,
                                                     const std::string& label) const;
  [[nodiscard]] std::string label_of(const Slot& slot, std::uint32_t code) const;

  /// What the nodes cover together, in the user's units. A label's weight is its mean over the
  /// events of those nodes that have seen the channel.
  [[nodiscard]] Extents extents_of(std::span<const storage::NodeRecord> nodes) const;
  [[nodiscard]] Node read_out(NodeId id, const storage::NodeRecord& node) const;

 private:
  [[nodiscard]] storage::Dictionary dictionary(const Slot& slot) const;

  std::shared_ptr<const View> view_;
  Layout layout_;
  std::size_t column_;
  storage::Shelf shelf_;
  FieldHeader header_;
};

}  // namespace stemdb::engine::fields
