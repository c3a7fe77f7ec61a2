/* The mirrors that a launch reaches through pointers, as its kernel's facts lead to them. */
#ifndef HIPAR_LAUNCH_LINKS_H
#define HIPAR_LAUNCH_LINKS_H

#include "launch.h"
#include "memory/mirror.h"

/* Pointers to memory that is no mirror's are named in reports, one for each of this many paths. */
enum { HPI_MOST_STRAYS = 16 };

/* A pointer in an argument's own bytes, or that is an argument. */
typedef struct hpi_root {
    size_t argument, offset;
    int row;               /* -1 for an hp_arg_pointer() */
    uintptr_t host, given; /* to the kernel */
} hpi_root;

typedef struct hpi_holder {
    hpi_mirror *mirror;
    bool is_stored; /* the kernel may replace its pointers */
} hpi_holder;

typedef struct hpi_links {
    uint64_t epoch; /* of the mirrors; the rest holds only while that lasts */
    /* Room for a dispatch's own, and then `count`: one for each mirror, in the order of their histories, and the
     * strays. Those that the kernel reaches only as an argument have HPI_ALIASED. */
    hpi_binding *bindings;
    size_t mirror_count, count;
    hpi_holder *holders; /* the mirrors that hold pointers */
    size_t holder_count;
    hpi_address_map *map; /* NULL unless the kernel stores pointers */
    /* NULL, or a pointer that every cell follows, and that leads nowhere on this device. */
    const char *dead_path;
    uintptr_t dead_value;
} hpi_links;

/* ---- links_walk.c ---- */

/* Fills `given` of each root, makes the mirrors' pointers those of the device, and fills `out`, which is zeroed. */
hp_status hpi_links_walk(hp_queue *queue, const hpi_loaded *kernel, const hp_arg *args, hpi_root *roots,
                         size_t root_count, hpi_links *out);

/* ---- links.c ---- */

void hpi_links_clear(hpi_links *links);

/* Whether they still hold. To tell that, it may have to wait for pointers that a kernel has stored. */
hp_status hpi_links_confirm(hp_queue *queue, const hpi_links *links, const char *cause, bool *out);

/* Checks a dispatch against its links, and points it at its own bindings and theirs, until the next call. */
hp_status hpi_links_join(hpi_links *links, hpi_dispatch *dispatch);

/* So that a lost device's message can name a pointer that may be to blame. */
void hpi_links_note_stray(hp_queue *queue, const hpi_links *links, const char *cause);

/* hpi_launch_run(), with the links. */
hp_status hpi_links_run(hp_queue *queue, hpi_links *links, hpi_dispatch *dispatch, const hp_arg *args,
                        hp_wait_list wait, hp_event **event);

#endif
