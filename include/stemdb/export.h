// Marks what a shared build of the library exports. Everything else is hidden.
#pragma once

#define STEMDB_API __attribute__((visibility("default")))
