// What large fields cost. Each function prints a table.
#pragma once

namespace stemdb::bench {

/// The time to add a field to 2,000 and to 20,000 embeddings, and what it does to the file.
void measure_embeddings();
/// The heap that adding a field of over a million nodes takes.
void measure_heap();
/// Recall and completion by way of the tree, and by a scan.
void measure_recall();

}  // namespace stemdb::bench
