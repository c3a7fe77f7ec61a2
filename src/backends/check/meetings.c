/* Where the threads of a group or team wait for one another: barriers, shuffles, ballots, and comparing arguments. */
#include "run.h"

#include <string.h>

typedef struct hpi_meeting {
    int first, count, arrived;
    const char *what, *site;
    const void *same; /* on the stack of the first to come */
    size_t bytes;
    const hpi_fiber *opener;
} meeting;

/* Teams are aligned runs of lanes, so a run's first thread and its length tell it from all others. */
static meeting of_group, of_lanes[HPI_MAX_GROUP][HPI_WAVE_LEVELS];
static int open_meetings;

static const char a_barrier[] = "barrier", a_collective[] = "collective";

void hpi_meetings_reset(void)
{
    if (open_meetings) {
        of_group.arrived = 0;
        memset(of_lanes, 0, sizeof of_lanes);
    }
    open_meetings = 0;
}

static int level_of(int lanes)
{
    return lanes > 1 ? 32 - __builtin_clz((unsigned)lanes - 1) : 0;
}

static meeting *meeting_for(uint64_t mask)
{
    if (!mask) {
        of_group.count = hpi_now.threads;
        return &of_group;
    }
    const int lane = __builtin_ctzll(mask), count = 64 - __builtin_clzll(mask) - lane;
    const int first = (hpi_me()->self.thread & -hpi_link.wave_width) + lane;
    meeting *m = &of_lanes[first][level_of(count)];
    m->first = first;
    m->count = count;
    return m;
}

static const char *say_thread(char phrase[HPI_PHRASE], const hpi_fiber *fiber)
{
    return hpi_say_who(phrase, (hpi_touch){.clock = hpi_now.clock, .thread = fiber->self.thread});
}

static _Noreturn void stop_apart(const meeting *m, const hpi_fiber *absent, const char *what, const char *site)
{
    char here[HPI_PHRASE], there[HPI_PHRASE];
    HPI_STOP(HPI_AT_SITE(m->site), HPI_AT_SITE(site),
             "only some items reach this %s: %s does, but %s %s%s%s; group scope must take one path for all of them",
             m->what, say_thread(here, m->opener), say_thread(there, absent), what ? "is at the " : "has finished",
             what ? what : "", what ? " at " HPI_OTHER_LINE : "");
}

void hpi_meetings_check_over(void)
{
    for (int i = 0; open_meetings && i < hpi_now.threads; i++) {
        const meeting *m = hpi_now.fibers[i].meeting;
        for (int k = 0; m && k < m->count; k++) {
            const hpi_fiber *other = &hpi_now.fibers[m->first + k];
            if (other->meeting != m)
                stop_apart(m, other, other->meeting ? other->meeting->what : NULL,
                           other->meeting ? other->meeting->site : NULL);
        }
    }
}

static void check_agreement(const meeting *m, const void *same, size_t bytes, const char *what, const char *site)
{
    if (what != m->what || bytes != m->bytes || (site != m->site && strcmp(site, m->site) != 0))
        stop_apart(m, hpi_me(), what, site);
    char first[HPI_PHRASE], second[HPI_PHRASE];
    if (bytes && memcmp(same, m->same, bytes) != 0)
        HPI_STOP(HPI_AT_SITE(site), HPI_NOWHERE, "the arguments of this %s differ between %s and %s", what,
                 say_thread(first, m->opener), say_thread(second, hpi_me()));
}

/* Gives the meeting to the last thread to come, and NULL to the others once that has run on. */
static const meeting *join(uint64_t mask, const void *same, size_t bytes, const char *what, const char *site)
{
    hpi_settle_index();
    hpi_fiber *me = hpi_me();
    meeting *m = meeting_for(mask);
    if (m->arrived++ == 0) {
        *m = (meeting){m->first, m->count, 1, what, site, same, bytes, me};
        open_meetings++;
    } else {
        check_agreement(m, same, bytes, what, site);
    }
    if (m->arrived < m->count) {
        me->meeting = m;
        hpi_sleep();
        return NULL;
    }
    m->arrived = 0;
    open_meetings--;
    hpi_now.clock++;
    for (hpi_fiber *other = hpi_now.fibers + m->first; other < hpi_now.fibers + m->first + m->count; other++) {
        other->meeting = NULL;
        if (other != me)
            hpi_wake(other);
    }
    return m;
}

bool hpi_meet(uint64_t mask, const void *same, size_t bytes, const char *what, const char *site)
{
    return join(mask, same, bytes, what, site) != NULL;
}

void hpi_barrier(uint64_t mask, const char *site)
{
    const meeting *m = join(mask, NULL, 0, a_barrier, site);
    if (m && !mask)
        hpi_now.barrier = hpi_now.clock;
    for (int i = 0; m && mask && i < m->count; i++)
        for (int level = level_of(m->count); level >= 0; level--)
            hpi_now.fibers[m->first + i].synced[level] = hpi_now.clock;
}

unsigned hpi_shuffle(uint64_t mask, unsigned value, int lane, const char *site)
{
    hpi_fiber *me = hpi_me(), *wave = me - me->self.thread % hpi_link.wave_width;
    me->given = value;
    me->lane = lane & (hpi_link.wave_width - 1);
    const meeting *m = join(mask, NULL, 0, a_collective, site);
    for (int i = 0; m && i < m->count; i++) {
        hpi_fiber *taker = &hpi_now.fibers[m->first + i];
        taker->got = mask >> taker->lane & 1 ? wave[taker->lane].given : HPI_POISON * 0x01010101u;
    }
    return (unsigned)me->got;
}

uint64_t hpi_ballot(uint64_t mask, bool condition, const char *site)
{
    hpi_fiber *me = hpi_me();
    me->given = (uint64_t)condition << me->self.thread % hpi_link.wave_width;
    const meeting *m = join(mask, NULL, 0, "vote", site);
    uint64_t bits = 0;
    for (int i = 0; m && i < m->count; i++)
        bits |= hpi_now.fibers[m->first + i].given;
    for (int i = 0; m && i < m->count; i++)
        hpi_now.fibers[m->first + i].got = bits;
    return me->got;
}
