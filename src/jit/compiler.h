/* From source to the bytes of a module, by way of the cache. */
#ifndef HIPAR_JIT_COMPILER_H
#define HIPAR_JIT_COMPILER_H

#include "compile/compile.h"
#include "format.h"

/* Sets the prefix of a build to that of this library. */
hp_status hpi_find_prefix(const char *call, hpi_build *build);

/* Compiles `text`, or the file at `path` if that is NULL. `*source` gets its source image, or NULL. */
hp_status hpi_compile(const char *call, const hp_device *device, const char *text, const char *path,
                      const hp_module_options *options, hpi_bytes *out, hpi_bytes *source, bool *cached);

/* Compiles a source image whose kernels are only bodies, with `ending` after it. */
hp_status hpi_compile_fused(const char *call, const hp_device *device, const hpi_image *source, const char *ending,
                            hpi_bytes *out);

/* The same, loaded. */
hp_status hpi_module_fuse(const char *call, const hp_device *device, const hpi_image *source, const char *ending,
                          hp_module **out);

/* The hook `compile_source`. */
hp_status hpi_compile_embedded(const char *call, const hp_device *device, const hpi_image *source, hpi_image out[2],
                               void **storage);

#endif
