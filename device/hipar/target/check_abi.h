/* What a check image and the check device's plugin know of each other. Stored objects depend on it, so a change needs
 * a new HPI_CHECK_VERSION. */
#ifndef HIPAR_TARGET_CHECK_ABI_H
#define HIPAR_TARGET_CHECK_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HPI_CHECK_VERSION 1

/* Each local variable starts a slot of its own, far larger than a group's local memory. So an address names its
 * variable, and an overrun lands in no other. */
#define HPI_CHECK_SLOT_BYTES 131072

/* The name of the variable that stands before those of each hp_local declaration. */
#define HPI_CHECK_MARKER "hpi_entered"

enum { HPI_POISON = 0xFB }; /* fills memory that nothing has written */

enum hpi_touch_flag {
    HPI_TOUCH_READS = 1,
    HPI_TOUCH_WRITES = 2,
    HPI_TOUCH_ATOMIC = 4,
    HPI_TOUCH_GROUP_SCOPE = 8,
    HPI_TOUCH_ALIGNED = 16 /* the instruction needs the alignment of its size, or of 8 bytes */
};

/* A call's frame record, on x86-64 and AArch64. The chain of them gives the user's line. */
typedef struct hpi_frame {
    const struct hpi_frame *caller;
    uintptr_t return_address;
} hpi_frame;

static inline bool hpi_meets_frame(const hpi_frame *frame, uintptr_t address, size_t bytes)
{
    return address - (uintptr_t)frame < sizeof *frame || (uintptr_t)frame - address < bytes;
}

/* The thread that is running. An access to its stack needs no check, unless it lies where private variables are.
 * After a bad index, everything is watched. */
typedef struct hpi_check_thread {
    uintptr_t stack, stack_bytes, watched, watched_bytes;
    int index[3];
} hpi_check_thread;

/* What an image's kernels and its hooks share. */
typedef struct hpi_check_state {
    struct hpi_fault_gate *gate;
    int folding_leftovers;
} hpi_check_state;

/* A `mask` holds a team's lanes in its wave; zero means the whole group. A `site` is the user's "file:line". */
typedef struct hpi_check_link {
    hpi_check_thread *thread;
    int shape[3], wave_width;
    unsigned group[3];
    char *sized_local;

    void (*touch)(const hpi_frame *frame, const void *address, size_t bytes, unsigned how);
    void (*fence)(bool beyond_group);
    void (*copy_start)(const hpi_frame *frame, void *to, const void *from, size_t bytes);
    void (*copy_commit)(void);
    void (*copy_wait)(int pending);

    void (*barrier)(uint64_t mask, const char *site);
    unsigned (*shuffle)(uint64_t mask, unsigned value, int lane, const char *site);
    uint64_t (*ballot)(uint64_t mask, bool condition, const char *site);
    void (*same)(uint64_t mask, const void *value, size_t bytes, const char *site);

    void (*phase_begin)(uint64_t mask, int64_t count, const char *site);
    void (*phase_end)(void);
    void (*item)(int64_t item);
    void (*team)(unsigned index);
    void (*range_item)(int64_t element);
    void (*segment_item)(int64_t segment, int64_t entry);
    void (*next_group)(int64_t x, int64_t y, int64_t z);
    void (*local_begin)(const void *marker, const char *site);
    void (*private_begin)(void *slots, size_t bytes, const char *name);
    void (*private_end)(void);

    void (*raise)(const char *text);
    void (*bad_segment)(const hpi_frame *frame, int64_t segment, int64_t start, int64_t end, int64_t entries);
    void (*bad_element)(const hpi_frame *frame, const void *array, const int64_t *at, const int64_t *size);
    void (*bad_index)(const hpi_frame *frame, int64_t index, const char *array_type);
    void (*fault)(const hpi_frame *frame, const char *deed);
    void (*settle_index)(void);
    void (*tile)(size_t element_bytes); /* zero: the tile call has ended */
    /* bad_element, for an array with an origin or more than three axes. */
    void (*bad_indices)(const hpi_frame *frame, const void *array, const int64_t *at, const int64_t *first,
                        const int64_t *size, int rank);
} hpi_check_link;

#endif
