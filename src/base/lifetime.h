/* Telling that memory which the program gave has gone. Much cannot be told, and no answer rests on a guess. */
#ifndef HIPAR_LIFETIME_H
#define HIPAR_LIFETIME_H

#include "base.h"

enum { HPI_KNOWN_DEPTHS = 8 };

/* The frame of the function whose variable the memory is. */
typedef struct hpi_stack_frame {
    uintptr_t stack_begin, stack_end;   /* of its thread */
    uintptr_t top, return_address;      /* the caller's stack pointer, and where it goes on */
    uintptr_t outermost;                /* the stack pointer at which its chain of calls ends */
    bool has_slot;                      /* the return address lies just under `top` */
    uintptr_t depths[HPI_KNOWN_DEPTHS]; /* of hipar's own frame, at each walk that found it */
} hpi_stack_frame;

typedef struct hpi_lifetime {
    enum { HPI_LASTING, HPI_IN_FRAME, HPI_IN_CHUNK, HPI_IN_MAPPED_CHUNK, HPI_ELSEWHERE } place;
    uintptr_t begin, end;
    bool is_in_main_heap, is_sanitized;
    const char *ending; /* NULL until it is found to have gone */
    hpi_stack_frame frame;
} hpi_lifetime;

/* ---- lifetime.c ---- */

/* For memory that is there now, and is not empty. */
void hpi_lifetime_begin(hpi_lifetime *lifetime, const void *address, size_t bytes);

/* NULL, or what has become of the memory, as in "has been freed". Unless it is `thorough`, it seldom walks the stack.
 */
const char *hpi_lifetime_ending(hpi_lifetime *lifetime, bool thorough);

/* Reads memory that may not be mapped. False if it cannot, and then errno is EFAULT only if that is why. */
bool hpi_peek(uintptr_t address, void *out, size_t bytes);

/* ---- frames.c ---- */

/* False if `address` is in no frame of the calling thread. */
bool hpi_frame_find(uintptr_t address, hpi_stack_frame *out);
bool hpi_frame_has_gone(hpi_stack_frame *frame, bool thorough);

/* ---- chunks.c ---- */

/* Sets the place, if the memory starts a block of the GNU C library's malloc(). */
bool hpi_chunk_find(hpi_lifetime *lifetime);
bool hpi_chunk_is_freed(const hpi_lifetime *lifetime);

#endif
