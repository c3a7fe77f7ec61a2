/* Counting and failing the host allocations that the library and its AMD plugin make. */
#ifndef FAKE_HIP_HEAP_H
#define FAKE_HIP_HEAP_H

#include <stdbool.h>

/* From now on, for one thread. The plugin must be loaded. */
void heap_watch(void);
int heap_live_blocks(void);

/* Makes the next allocation but `skipped` fail. */
void heap_fail(long skipped);
bool heap_has_failed(void);

#endif
