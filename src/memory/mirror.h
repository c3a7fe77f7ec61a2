/* The host side of a buffer. */
#ifndef HIPAR_MEMORY_MIRROR_H
#define HIPAR_MEMORY_MIRROR_H

#include "buffer.h"
#include "queue/queue.h"

typedef enum hpi_side { HPI_NEITHER_SIDE, HPI_HOST_SIDE, HPI_DEVICE_SIDE } hpi_side;

typedef struct hpi_mirror {
    struct hpi_mirror *next; /* among those of the program's arrays */
    bool is_programs;
    const hp_buffer *first_handle; /* NULL once destroyed */
    hpi_region host_region;
    hp_buffer whole; /* which is no handle, and keeps nothing alive */
    hp_buffer *host; /* NULL where there is one side */

    pthread_mutex_t lock; /* taken before a queue's turn; guards the rest */
    hpi_side newer;
    size_t begin, end;  /* the sides differ only between these offsets */
    hp_event *uploaded; /* NULL, or after the last copy that reads the host side */
    char *expected;     /* on the check device: the host side as hipar last left it */
} hpi_mirror;

/* ---- mirror.c ---- */

/* The hook that readies a mirror for a piece of work. */
hp_status hpi_mirror_ready(hp_queue *queue, const char *cause, const hpi_binding *binding);

/* As each handle goes, and after the last. */
void hpi_mirror_let_go(hpi_mirror *mirror, const hp_buffer *handle);
void hpi_mirror_end(hpi_mirror *mirror);

/* ---- mirror_watch.c: each is called with the mirror's lock ---- */

/* Sets every bit of what is stale on the host side. */
void hpi_mirror_poison(hpi_mirror *mirror);

/* The next two do nothing but on the check device. This one notes what the host side holds. */
void hpi_mirror_remember(hpi_mirror *mirror);

/* Fails, once, if the host has since written what it did not ask for. `name` may be NULL. */
hp_status hpi_mirror_check_writes(hpi_mirror *mirror, const char *cause, const char *name);

#endif
