/* The unfinished uses to one allocation, from which work learns what it must follow, and whose failures it
 * inherits. A write counts as unfinished until a wait has told whether it failed. */
#ifndef HIPAR_HISTORY_H
#define HIPAR_HISTORY_H

#include "region.h"
#include "timeline.h"

enum { HPI_HISTORY_LENGTH = 32, HPI_CONTESTED_USES = 64 };

/* A flag of a binding: the work only keeps a mirror's sides the same, and so makes no data. */
enum { HPI_OF_A_MIRROR = 1 << 30 };

/* Another: the work wants the pointers in a mirror to be the device's, or does not mind that they are. */
enum { HPI_KEEPS_POINTERS = 1 << 29 };

typedef struct hpi_use {
    hpi_timeline *timeline;
    uint64_t ticket;
    bool writes;
    unsigned flags; /* only HPI_WRITES and HPI_OF_A_MIRROR */
    hpi_region region;
} hpi_use;

typedef struct hpi_map {
    struct hpi_map *next;
    hpi_region region;
} hpi_map;

typedef struct hpi_history {
    hpi_map *_Atomic maps;
    hpi_timeline *_Atomic held_by; /* NULL, or its batch holds work that uses this memory */
    struct hpi_mirror *mirror;     /* unless NULL, work must first ask for this side of it */
    /* Of a mirror with one side, that is needless while the queue has settled just this far. Else HPI_NO_TICKET. */
    _Atomic uint64_t ready_at;
    _Atomic uint64_t writes; /* so far */
    /* No work has written outside these addresses. The end is zero until some has. */
    _Atomic uintptr_t written_begin, written_end;
    int count;
    int contested; /* uses to come that another timeline is likely to follow, since one did lately */
    hpi_use uses[HPI_HISTORY_LENGTH + 1]; /* the last only while one is added */
} hpi_history;

/* What one queue has followed and must follow of each other timeline, by the timeline's index. */
typedef struct hpi_precedence {
    bool wants_milestone; /* the latest work touched contested memory */
    int pending_count;
    hpi_timeline *pending[HP_MAX_QUEUES];
    uint64_t needed[HP_MAX_QUEUES]; /* zero unless pending */
    uint64_t followed[HP_MAX_QUEUES];
} hpi_precedence;

/* Records the uses of `ticket`, and makes `timeline` follow the work that they conflict with. Work is recorded in one
 * order for the whole process, so none can wait for later work. Allocates nothing. */
hp_status hpi_history_order(hpi_timeline *timeline, uint64_t ticket, const hpi_binding *bindings, size_t count,
                            hpi_precedence *precedence);

/* Makes `timeline`, from `ticket` on, inherit the failures that `source` has not reported, and those that it has
 * inherited.
 */
void hpi_history_inherit(hpi_timeline *timeline, uint64_t ticket, const hpi_timeline *source);

/* The timelines that one inherits from, and the first and last of its own tickets that added to them. */
typedef struct hpi_sources {
    hpi_timeline_set set;
    uint64_t first, last;
} hpi_sources;

hpi_sources hpi_history_sources(const hpi_timeline *timeline);

/* Makes `timeline` inherit no more from them, unless work after `ticket` added any. */
void hpi_history_forget_sources(hpi_timeline *timeline, uint64_t ticket);

/* Copies the unfinished uses that made data, and gives their count. */
int hpi_history_outputs(const hpi_history *history, hpi_use out[HPI_HISTORY_LENGTH]);

/* While the host has a region mapped, no work may touch it. Removing one that is not in the list does nothing. */
void hpi_history_map(hpi_history *history, hpi_map *map);
void hpi_history_unmap(hpi_history *history, hpi_map *map);
bool hpi_history_is_mapped(const hpi_history *history, const hpi_region *region);

/* Blocks until every use is done. For the last owner of the memory. */
void hpi_history_finish(const hpi_history *history);

#endif
