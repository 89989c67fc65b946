// References and subtrees to and from their stored form. For the .cc files of storage/ only.
#pragma once

#include "records_generated.h"
#include "storage/records/flat.h"
#include "storage/records/subtree.h"

namespace stemdb::storage {

inline Ref load(const fb::Ref& ref) { return {ref.key(), ref.checksum()}; }
inline fb::Ref store(Ref ref) { return {ref.key, ref.checksum}; }

inline Subtree load(const fb::Subtree& tree) {
  return {load(tree.ref()),
          tree.height(),
          {tree.min_time(), tree.max_time(), tree.max_end(), tree.min_id(), tree.max_id(),
           tree.rows(), tree.weight()}};
}

inline fb::Subtree store(const Subtree& tree) {
  const Extent& extent = tree.extent;
  return {store(tree.ref), extent.min_time, extent.max_time, extent.max_end, extent.min_id,
          extent.max_id,   extent.rows,     extent.weight,   tree.height};
}

}  // namespace stemdb::storage
