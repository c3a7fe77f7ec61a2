/* Reductions on their way to the host's variables. A kernel stores each in pinned memory, and a wait copies it out. */
#include "queue.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_RESULTS = 512 };
_Static_assert((int)MOST_RESULTS >= HPI_MAX_PARAMETERS, "any launch fits");

typedef struct result {
    void *variable;
    size_t offset, bytes;
    uint64_t ticket;
} result;

/* Those from `first` to `end` are awaited, in the order of their tickets. Room comes back when there are none. */
typedef struct hpi_results {
    hpi_memory pinned;
    size_t first, end, used;
    result all[MOST_RESULTS];
} hpi_results;

static hp_status create(hp_queue *queue, const char *name)
{
    hpi_results *results = calloc(1, sizeof *results);
    if (!results)
        return hpi_fail_memory(name);
    const hp_status status = hpi_memory_allocate(name, queue->device, &(hp_allocator){0}, HP_MEMORY_PINNED,
                                                 HPI_RESULT_BYTES, 0, &results->pinned);
    if (status != HP_OK) {
        free(results);
        return status;
    }
    pthread_mutex_lock(&queue->timeline->lock);
    queue->results = results;
    pthread_mutex_unlock(&queue->timeline->lock);
    return HP_OK;
}

static bool has_room(hp_queue *queue, const hpi_needs *needs)
{
    pthread_mutex_lock(&queue->timeline->lock);
    const bool fits = queue->results->end + needs->result_count <= MOST_RESULTS &&
                      queue->results->used + needs->result_bytes <= HPI_RESULT_BYTES;
    pthread_mutex_unlock(&queue->timeline->lock);
    return fits;
}

/* This is no wait of the program's, so a result that may be wrong is delivered as poison. */
static hp_status deliver_all(hp_queue *queue)
{
    hpi_timeline *timeline = queue->timeline;
    HPI_TRY(hpi_timeline_wait_for(timeline, timeline->issued));
    const uint64_t spoilt = hpi_timeline_spoilt_from(timeline);
    pthread_mutex_lock(&timeline->lock);
    hpi_results *results = queue->results;
    for (const result *r = results->all + results->first; r < results->all + results->end; r++)
        if (r->ticket >= spoilt)
            memset(results->pinned.address + r->offset, 0xff, r->bytes);
    hpi_queue_deliver_results(queue, HPI_NO_TICKET);
    pthread_mutex_unlock(&timeline->lock);
    return HP_OK;
}

hp_status hpi_queue_make_room_for_results(hp_queue *queue, const hpi_needs *needs)
{
    if (needs->result_bytes > HPI_RESULT_BYTES)
        return hpi_fail(HP_ERROR_LIMIT, "%s: its results take %zu bytes, and the limit is %d; pass a buffer",
                        needs->name, needs->result_bytes, HPI_RESULT_BYTES);
    if (!queue->results)
        return create(queue, needs->name);
    while (!has_room(queue, needs))
        HPI_TRY(deliver_all(queue));
    return HP_OK;
}

void *hpi_queue_expect_result(hp_queue *queue, void *variable, size_t bytes)
{
    hpi_results *results = queue->results;
    const size_t offset = results->used;
    results->all[results->end++] = (result){variable, offset, bytes, queue->timeline->issued};
    queue->last_result = queue->timeline->issued;
    results->used += hpi_align_up(bytes, HPI_MAX_ALIGNMENT);
    return results->pinned.address + offset;
}

void hpi_queue_deliver_results(hp_queue *queue, uint64_t before)
{
    hpi_results *results = queue->results;
    if (!results)
        return;
    for (; results->first < results->end; results->first++) {
        const result *next = &results->all[results->first];
        if (next->ticket >= before || !hpi_timeline_has_done(queue->timeline, next->ticket))
            return;
        if (next->variable)
            memcpy(next->variable, results->pinned.address + next->offset, next->bytes);
    }
    results->first = results->end = results->used = 0;
}

/* Their room stays taken, since a part of the work may still store there. */
void hpi_timeline_drop_results(hpi_timeline *timeline, uint64_t ticket)
{
    pthread_mutex_lock(&timeline->lock);
    hpi_results *results = timeline->queue ? timeline->queue->results : NULL;
    for (size_t i = 0; results && i < results->end; i++)
        if (!ticket || results->all[i].ticket == ticket)
            results->all[i].variable = NULL;
    if (timeline->queue && !ticket)
        hpi_queue_forget_reads(timeline->queue, HPI_NO_TICKET);
    pthread_mutex_unlock(&timeline->lock);
}

void hpi_queue_free_results(hp_queue *queue)
{
    if (queue->results)
        hpi_memory_release(queue->device, &queue->results->pinned);
    free(queue->results);
}
