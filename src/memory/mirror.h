/* The host side of a buffer. */
#ifndef HIPAR_MEMORY_MIRROR_H
#define HIPAR_MEMORY_MIRROR_H

#include "base/lifetime.h"
#include "buffer.h"
#include "order/region_set.h"
#include "queue/queue.h"

typedef enum hpi_side { HPI_NEITHER_SIDE, HPI_HOST_SIDE, HPI_DEVICE_SIDE } hpi_side;

typedef struct hpi_mirror {
    bool is_programs, has_claim;
    hpi_region_node claim;         /* among the program's arrays */
    const hp_buffer *first_handle; /* NULL once destroyed */
    hpi_region host_region;
    hp_buffer whole; /* which is no handle, and keeps nothing alive */
    hp_buffer *host; /* NULL where there is one side */

    pthread_mutex_t lock; /* taken before a queue's turn; guards the rest */
    hpi_side newer;
    hpi_region changed; /* a range of the device side, outside which the sides are the same */
    hp_event *uploaded; /* NULL, or after the last copy that reads the host side */
    char *expected;     /* on the check device: the host side as hipar last left it */
    hpi_lifetime lifetime;
    bool was_refused;       /* a call has said that the array has gone */
    uint64_t seen_at;       /* how far the queue had settled when the array was last found there, or HPI_NO_TICKET */
    hpi_timeline *timeline; /* of the last queue to use it, which hears what a destroy finds ... */
    uint64_t ticket;        /* ... while it has this */
    uint64_t handed_back;   /* one more than the history's writes, when that was last done */
} hpi_mirror;

/* From an address of the device side to the host side's. */
static inline uintptr_t hpi_mirror_shift(const hpi_mirror *mirror)
{
    return mirror->host_region.begin - mirror->whole.region.begin;
}

/* ---- mirror.c ---- */

/* The hook that readies a mirror for a piece of work. */
hp_status hpi_mirror_ready(hp_queue *queue, const char *cause, const hpi_binding *binding);

/* The next two are called with the mirror's lock. This copies the device's changes, and waits. If it `reports`, that is
 * a wait of the program's, and the sides are then the same. */
hp_status hpi_mirror_download(hp_queue *queue, hpi_mirror *mirror, const char *cause, bool reports);
hp_status hpi_mirror_finish_upload(hpi_mirror *mirror);

/* ---- mirror_life.c ---- */

/* The hook that looks whether the array of the newest mirror has gone. */
void hpi_mirror_look_at_newest(void);

/* As each handle goes, and after the last. */
void hpi_mirror_let_go(hpi_mirror *mirror, const hp_buffer *handle);
void hpi_mirror_end(hpi_mirror *mirror);

/* ---- mirror_watch.c: each is called with the mirror's lock. A `part` is of the device side; `name` may be NULL ----
 */

/* Fails if the program's array has gone, as far as that can be told. */
hp_status hpi_mirror_check_array(hpi_mirror *mirror, const char *cause, const char *name, bool thorough);

/* Sets every bit of a part on the host side. */
void hpi_mirror_poison(hpi_mirror *mirror, const hpi_region *part);

/* Notes which side is the newer, and tells a device that guards it. */
void hpi_mirror_set_newer(hpi_mirror *mirror, hpi_side side, const hpi_region *changed);

/* The rest do nothing but on the check device. This one notes what the host side holds. */
void hpi_mirror_remember(hpi_mirror *mirror, const hpi_region *part);

/* Fails, once, if the host has since written what it did not ask for. It may look beyond the part. */
hp_status hpi_mirror_check_writes(hpi_mirror *mirror, const hpi_region *part, const char *cause, const char *name);

#endif
