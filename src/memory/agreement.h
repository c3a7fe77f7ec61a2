/* Typed data meets only its own type, shape and whole elements. Each check passes what it knows nothing of. */
#ifndef HIPAR_MEMORY_AGREEMENT_H
#define HIPAR_MEMORY_AGREEMENT_H

#include "buffer.h"

/* That a patch starts and ends between its buffer's elements. */
hp_status hpi_check_whole_elements(const char *call, const hpi_patch *patch);

/* That the host's rows lie whole elements apart. */
hp_status hpi_check_host_pitch(const char *call, const hp_buffer *buffer, const hpi_layout *host);

hp_status hpi_check_pattern(const char *call, const hp_buffer *buffer, const void *pattern, size_t pattern_bytes);

/* For two patches of the same extents in bytes. Boxes keep their rows; byte ranges must be shown to. */
hp_status hpi_check_copy(const char *call, const hpi_patch *to, const hpi_patch *from, bool of_boxes);

/* For a view of elements that have a size but no type of their own. Gives the type that it has. */
hp_status hpi_check_shaped_view(const char *call, const hpi_patch *patch, size_t element_bytes, hp_type *out);

#endif
