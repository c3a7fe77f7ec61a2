/* The unfinished accesses to one allocation, from which work learns what it must follow. */
#ifndef HIPAR_HISTORY_H
#define HIPAR_HISTORY_H

#include "lane.h"
#include "region.h"

enum { HPI_HISTORY_LENGTH = 32, HPI_CONTESTED_ACCESSES = 64 };

typedef struct hpi_access {
    hpi_lane *lane;
    uint64_t ticket;
    bool writes;
    hpi_region region;
} hpi_access;

typedef struct hpi_history {
    int count;
    int contested; /* accesses to come that another lane is likely to follow, since one did lately */
    hpi_access accesses[HPI_HISTORY_LENGTH + 1]; /* the last only while one is added */
} hpi_history;

/* What one queue has followed and must follow of each other lane, by the lane's index. */
typedef struct hpi_precedence {
    bool wants_fence; /* the latest work touched contested memory */
    int pending_count;
    hpi_lane *pending[HP_MAX_QUEUES];
    uint64_t needed[HP_MAX_QUEUES]; /* zero unless pending */
    uint64_t followed[HP_MAX_QUEUES];
} hpi_precedence;

/* Records the accesses of `ticket`, and makes `lane` follow the work that they conflict with. Work is recorded in one
 * order for the whole process, so none can wait for later work. Allocates nothing. */
hp_status hpi_history_order(hpi_lane *lane, uint64_t ticket, const hpi_binding *bindings, size_t count,
                            hpi_precedence *precedence);

/* Blocks until every access is done. For the last owner of the memory. */
void hpi_history_finish(const hpi_history *history);

#endif
