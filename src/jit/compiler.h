/* From source to the bytes of a module, by way of the cache. */
#ifndef HIPAR_JIT_COMPILER_H
#define HIPAR_JIT_COMPILER_H

#include "compile/compile.h"
#include "format.h"

/* Sets the prefix of a build to that of this library. */
hp_status hpi_find_prefix(const char *call, hpi_build *build);

/* Compiles `text`, or the file at `path` if that is NULL. */
hp_status hpi_compile(const char *call, const hp_device *device, const char *text, const char *path,
                      const hp_module_options *options, hpi_bytes *out, bool *cached);

/* The hook `compile_source`. */
hp_status hpi_compile_embedded(const char *call, const hp_device *device, const hpi_image *source, hpi_image *out,
                               void **storage);

#endif
