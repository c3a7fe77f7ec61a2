/* Telling a kernel that waits for ever from one that works. Progress is anything not met lately: an address, a value
 * at an address, or an item. */
#include "run.h"

#include <string.h>

/* What a read of writable memory costs while there is no progress. The weights follow the time that each takes here. */
enum { PATIENCE = 1 << 25, PLAIN_WEIGHT = 1, ATOMIC_WEIGHT = 16, AFTER_BARRIER_WEIGHT = 1024 };
enum { SEEN_BITS = 13, MOST_SEEN = 1 << (SEEN_BITS - 2) };

static struct {
    uint64_t seen[(1 << SEEN_BITS) / 64]; /* a bit for each hash */
    unsigned count, idle;
    uint64_t barrier;
} lately;

void hpi_progress_reset(void)
{
    memset(&lately, 0, sizeof lately);
}

void hpi_progress_add(uint64_t what, uint64_t value)
{
    const uint64_t mixer = UINT64_C(0x9E3779B97F4A7C15), mixed = what * mixer + value;
    const unsigned hash = (unsigned)((mixed ^ mixed >> 32) * mixer >> (64 - SEEN_BITS));
    if (lately.seen[hash / 64] >> hash % 64 & 1)
        return;
    if (lately.count == MOST_SEEN)
        hpi_progress_reset();
    lately.seen[hash / 64] |= UINT64_C(1) << hash % 64;
    lately.count++;
    lately.idle = 0;
}

static uint64_t value_at(const unsigned char *address, size_t bytes)
{
    uint64_t value = 0;
    uint32_t word;
    for (; bytes >= sizeof word; bytes -= sizeof word, address += sizeof word) {
        memcpy(&word, address, sizeof word);
        value = (value << 21 | value >> 43) ^ word;
    }
    while (bytes--)
        value = value * 257 + *address++;
    return value;
}

bool hpi_progress_stalls(hpi_owner owner, uintptr_t address, size_t bytes, unsigned how)
{
    hpi_progress_add(address, value_at((const unsigned char *)address, bytes));
    const bool shared = owner.local || (owner.area && owner.area->may_race);
    if (!shared || !(how & HPI_TOUCH_READS))
        return false;
    lately.idle += how & HPI_TOUCH_ATOMIC ? ATOMIC_WEIGHT : PLAIN_WEIGHT;
    /* A group that polls global memory between barriers. */
    if (owner.area && lately.barrier != hpi_now.barrier) {
        lately.barrier = hpi_now.barrier;
        lately.idle += AFTER_BARRIER_WEIGHT;
    }
    return lately.idle > PATIENCE;
}
