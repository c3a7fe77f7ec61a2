/* Copies to the host's own memory that no wait has followed yet. If the queue is destroyed with a failure untold, those
 * that it may have spoilt are poisoned. */
#include "queue.h"

#include <stdlib.h>

/* A loop that reads into the same few places keeps no more than those. */
enum { RECENT_READS = 8 };

typedef struct hpi_read {
    uint64_t ticket;
    hpi_region region;
} hpi_read;

static bool make_room(hpi_reads *reads, size_t count)
{
    if (reads->end + count <= reads->room)
        return true;
    if (reads->first)
        memmove(reads->all, reads->all + reads->first, (reads->end - reads->first) * sizeof *reads->all);
    reads->end -= reads->first;
    reads->first = 0;
    const size_t room = 2 * (reads->end + count) + RECENT_READS;
    hpi_read *all = room > reads->room ? realloc(reads->all, room * sizeof *all) : NULL;
    if (all) {
        reads->all = all;
        reads->room = room;
    }
    return room <= reads->room;
}

static void add(hpi_reads *reads, uint64_t ticket, const hpi_region *region)
{
    for (size_t i = reads->end; i > reads->first && i + RECENT_READS > reads->end; i--) {
        if (hpi_region_covers(region, &reads->all[i - 1].region)) {
            memmove(reads->all + i - 1, reads->all + i, (reads->end-- - i) * sizeof *reads->all);
            break;
        }
    }
    reads->all[reads->end++] = (hpi_read){ticket, *region};
}

hp_status hpi_queue_expect_reads(hp_queue *queue, const hpi_needs *needs)
{
    size_t count = 0;
    for (size_t i = 0; i < needs->binding_count; i++)
        count += hpi_binding_is_read_to_host(&needs->bindings[i]);
    if (!count)
        return HP_OK;
    pthread_mutex_lock(&queue->timeline->lock);
    const bool fits = make_room(&queue->reads, count);
    for (const hpi_binding *b = needs->bindings; fits && b < needs->bindings + needs->binding_count; b++)
        if (hpi_binding_is_read_to_host(b))
            add(&queue->reads, queue->timeline->issued + 1, &b->region);
    pthread_mutex_unlock(&queue->timeline->lock);
    return fits ? HP_OK : hpi_fail_memory(needs->name);
}

void hpi_queue_cancel_reads(hp_queue *queue, uint64_t ticket)
{
    hpi_reads *reads = &queue->reads;
    pthread_mutex_lock(&queue->timeline->lock);
    while (reads->end > reads->first && reads->all[reads->end - 1].ticket >= ticket)
        reads->end--;
    pthread_mutex_unlock(&queue->timeline->lock);
}

void hpi_queue_forget_reads(hp_queue *queue, uint64_t ticket)
{
    hpi_reads *reads = &queue->reads;
    while (reads->first < reads->end && reads->all[reads->first].ticket <= ticket)
        reads->first++;
    if (reads->first == reads->end)
        reads->first = reads->end = 0;
}

/* Memory whose copy the program may have seen to end in some other way may have been freed since. */
void hpi_queue_poison_reads(hp_queue *queue, uint64_t first_ticket)
{
    for (size_t i = queue->reads.first; i < queue->reads.end; i++) {
        const hpi_read *read = &queue->reads.all[i];
        if (read->ticket >= first_ticket && read->ticket > queue->timeline->seen_through)
            hpi_regions_poison(&read->region, &read->region, 0);
    }
}
