/* Compiled modules on disk. No call fails: without a usable cache, everything is compiled. */
#ifndef HIPAR_JIT_CACHE_H
#define HIPAR_JIT_CACHE_H

#include "format.h"

/* `folder` may be NULL, for the default. Gives only a module that is whole, and was stored under the same key. */
bool hpi_cache_read(const char *folder, const char *key, hpi_bytes *out);

void hpi_cache_write(const char *folder, const char *key, const hpi_bytes *module);

#endif
