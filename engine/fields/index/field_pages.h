// The pages of one field that a write has read or changed, kept decoded until it flushes.
#pragma once

#include <functional>

#include "engine/fields/index/page_cache.h"
#include "stemdb/event.h"

namespace stemdb::engine::fields {

/// Whatever writes pages may stage them, which invalidates every Record.
class FieldPages {
 public:
  /// Has the layout, which must outlive this object, follow the header. A tree that lacks the
  /// layout's sketches is dropped, and the header then counts no live nodes. `memory` is in bytes.
  FieldPages(storage::ShelfWriter& shelf, Layout& layout, std::size_t memory);

  /// For an id that has been given out.
  bool is_live(NodeId id);
  /// In order of id. `visit` may change the node.
  void for_each_live(const std::function<void(NodeId)>& visit);
  /// These throw damaged unless the node is live. A reference holds until the next call.
  const storage::NodeRecord& node(NodeId id);
  storage::NodeRecord& edit_node(NodeId id);
  NodeId add_node(storage::NodeRecord node);

  void flush();
  /// If the pages take more than their memory, writes some out and forgets them.
  void bound_memory() {
    if (nodes_.bytes() + index.bytes() > memory_) shrink();
  }

  FieldHeader header;
  PageCache<NodeIndexPage> index;

 private:
  void drop_index();
  void shrink();

  storage::ShelfWriter& shelf_;
  PageCache<NodePage> nodes_;
  std::size_t memory_;
  std::size_t parts_;
  storage::NodeRecord loose_node_;
};

}  // namespace stemdb::engine::fields
