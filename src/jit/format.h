/* The bytes of an exported module, which are also the start of a cache entry. */
#ifndef HIPAR_JIT_FORMAT_H
#define HIPAR_JIT_FORMAT_H

#include "devices/device.h"

enum { HPI_IMAGE_HOST = 0 }; /* a shared object of CPU code; a backend's image_kind is zero for it too */

/* From malloc(). */
typedef struct hpi_bytes {
    char *data;
    size_t length;
} hpi_bytes;

/* False if memory ran out. `module` has one image, and its quick twin, which may be empty. */
bool hpi_format_write(const hpi_module *module, hpi_bytes *out);

/* Checks that `bytes` are one whole module. Describes those two images, and fills the fields of `*facts`, unless that
 * is NULL, that describe its kernels. Both point into the bytes. */
hp_status hpi_format_read(const char *call, const void *bytes, size_t length, hpi_image out[2], hpi_module *module);

#endif
