/* The pass that is running. Its groups run one after another; a group's threads are fibers, each of which runs until
 * it must meet others. Whether two accesses race is decided from barriers and items, never from the order they ran. */
#ifndef HIPAR_CHECK_RUN_H
#define HIPAR_CHECK_RUN_H

#include "plugin.h"

#include <inttypes.h>

enum {
    HPI_WAVE_LEVELS = 7, /* aligned runs of 1, 2, 4 ... 64 lanes */
    HPI_PHRASE = 512
};

/* What the thread was running. A thread between items is only itself. */
enum hpi_role { HPI_AS_THREAD, HPI_AS_ITEM, HPI_AS_ELEMENT, HPI_AS_ENTRY };

/* Who made an access, when and where. The clock moves at each meeting and fence; zero means no access. */
typedef struct hpi_touch {
    uint64_t clock : 34, place : 16, thread : 10, role : 2, group_scope : 1, in_flight : 1;
    uint32_t item; /* or the low half of an element, or an entry, UINT32_MAX for a segment's closing */
    uint32_t team; /* its number plus one, or zero; or the high half of an element, or a segment */
} hpi_touch;

typedef struct hpi_private {
    hpi_block block;
    const char *name;
} hpi_private;

/* Part of an HP_ASYNC load that has not been waited for. */
typedef struct hpi_flight {
    unsigned char *to;
    const unsigned char *from;
    size_t bytes;
    uint64_t batch;
    hpi_touch touch;
} hpi_flight;

/* Grows as needed. */
#define HPI_VECTOR(T) \
    struct { \
        T *items; \
        size_t count, room; \
    }
#define HPI_PUSH(vector) \
    ((vector).items = hpi_make_room((vector).items, (vector).count, &(vector).room, sizeof *(vector).items), \
     &(vector).items[(vector).count++])

typedef struct hpi_fiber {
    hpi_check_thread seen; /* first, as hpi_link.thread points here */
    void *context;
    hpi_touch self;
    int phases;                       /* that it is inside */
    uint64_t logical_groups;          /* that it has begun, where a worker takes several */
    uint64_t phase_began, fenced;     /* clocks */
    uint64_t synced[HPI_WAVE_LEVELS]; /* the clock of the last barrier that held its whole run of each length */
    const struct hpi_meeting *meeting;
    bool finished;
    uint64_t given, got; /* at a shuffle or ballot */
    int lane;
    HPI_VECTOR(hpi_private) privates;
    HPI_VECTOR(hpi_flight) flights;
    uint64_t batches;          /* of flights, committed */
    size_t tile_element_bytes; /* while in a tile call, whose accesses may be wider */
} hpi_fiber;

typedef struct hpi_group {
    uint64_t began, fenced; /* clocks; only a fence of wider scope than the group counts */
    int64_t index;          /* x fastest */
} hpi_group;

/* Global memory that the pass may touch. */
typedef struct hpi_area {
    hpi_binding binding; /* a pointer's region is all the memory that it points into */
    uintptr_t origin;    /* of element 0 */
    const hpi_block *block;
    const hp_shape *shape;  /* NULL unless it is an array's */
    const hpi_sides *sides; /* NULL unless it is a mirror's */
    bool may_race;
} hpi_area;

typedef struct hpi_run {
    const hpi_kept_pass *pass;
    int threads;
    hpi_fiber *fibers;
    uint64_t clock, barrier; /* now, and at the group's last barrier */
    uint64_t logical_groups;
    HPI_VECTOR(hpi_group) groups; /* so far; the last is running */
    HPI_VECTOR(hpi_area) areas;
    size_t link_count; /* the first areas, which are in the order of their addresses */
    hpi_slots sized;
    hpi_local *in_use;
} hpi_run;

extern hpi_run hpi_now;

static inline hpi_fiber *hpi_me(void)
{
    return (hpi_fiber *)hpi_link.thread;
}

static inline hpi_group *hpi_this_group(void)
{
    return &hpi_now.groups.items[hpi_now.groups.count - 1];
}

static inline bool hpi_is_code(uintptr_t address)
{
    const hpi_check_module *module = hpi_now.pass->kernel.module;
    return address - module->base < module->end - module->base;
}

/* ---- launch.c ---- */

/* Ends the pass with HP_ERROR_OUT_OF_MEMORY if `memory` is NULL. */
void *hpi_need(void *memory);
void *hpi_make_room(void *items, size_t count, size_t *room, size_t item_bytes);

/* ---- fibers.c ---- */

/* Calls `run` on a fiber of its own, until it returns or hpi_abandon() is called. False if there is no memory. */
bool hpi_run_abandonable(void (*run)(void));
_Noreturn void hpi_abandon(void);
/* Runs the kernel on every thread of the group. */
void hpi_run_threads(void);
void hpi_wake(hpi_fiber *fiber);
/* Runs other threads until this one is woken. */
void hpi_sleep(void);
/* The thread whose stack holds `address`, or NULL. */
const hpi_fiber *hpi_stack_owner(uintptr_t address);

/* ---- meetings.c ---- */

void hpi_meetings_reset(void);
/* When no thread can run: reports if any has not finished. */
void hpi_meetings_check_over(void);
/* Holds the threads of `mask` until all have come, ordering no accesses. True for the last to come, which runs on. */
bool hpi_meet(uint64_t mask, const void *same, size_t bytes, const char *what, const char *site);
void hpi_barrier(uint64_t mask, const char *site);
unsigned hpi_shuffle(uint64_t mask, unsigned value, int lane, const char *site);
uint64_t hpi_ballot(uint64_t mask, bool condition, const char *site);

/* ---- areas.c ---- */

/* What an address belongs to: at most one of the three. */
typedef struct hpi_owner {
    const hpi_area *area;
    hpi_local *local;
    const hpi_private *private;
} hpi_owner;

void hpi_areas_open(void);

/* The path of the launch's pointer to no buffer that lies nearest, or NULL. */
const char *hpi_stray_near(uintptr_t address);
/* The memory that holds all of a range, preferring what may be written. None, if it is not this pass's to touch. */
hpi_owner hpi_owner_of(uintptr_t address, size_t bytes);
/* The memory that a stray address was most likely meant for, or none. */
hpi_owner hpi_owner_near(uintptr_t address);
hpi_local *hpi_slot_at(uintptr_t address);
/* Zero if it is not known. */
size_t hpi_element_bytes(hpi_owner owner);
/* As in "(1, -1)": as many indices as an array's `size` has axes, and any after those that is not zero. */
const char *hpi_say_indices(char phrase[HPI_PHRASE], const int64_t *at, const int64_t *size, int rank);
/* As in "local 'tile'", and in "element 7 of 'out'"; the second adds the length if the element lies outside. */
const char *hpi_say_name(char phrase[HPI_PHRASE], hpi_owner owner);
const char *hpi_say_element(char phrase[HPI_PHRASE], hpi_owner owner, uintptr_t address, size_t bytes);

/* ---- touches.c ---- */

void hpi_touches_reset(void);
void hpi_judge_touch(const hpi_frame *frame, const void *address, size_t bytes, unsigned how);
void hpi_copy_start(const hpi_frame *frame, void *to, const void *from, size_t bytes);
void hpi_copy_commit(void);
void hpi_copy_wait(int pending);
void hpi_bad_index(const hpi_frame *frame, int64_t index, const char *array_type);
/* Reports an index that is still waiting for its access to name the array. */
void hpi_settle_index(void);

/* ---- progress.c ---- */

void hpi_progress_reset(void);
void hpi_progress_add(uint64_t what, uint64_t value);
/* Counts an access that is about to happen. True if the group has done nothing new for too long. */
bool hpi_progress_stalls(hpi_owner owner, uintptr_t address, size_t bytes, unsigned how);

/* ---- races.c ---- */

/* Records an access, and reports if it races with an earlier one. */
void hpi_races_add(hpi_owner owner, uintptr_t address, size_t bytes, unsigned how, hpi_touch now);
/* The bytes of a flight have arrived. */
void hpi_races_land(uintptr_t address, size_t bytes, hpi_touch touch);
void hpi_races_free(void);

/* ---- places.c ---- */

/* A number for the chain of calls from `frame`, until the next reset. */
unsigned hpi_place_of(const hpi_frame *frame);
void hpi_places_reset(void);
/* The innermost "file:line" of the chain that is not hipar's own. Not from a fiber. */
void hpi_say_place(char phrase[HPI_PHRASE], const hpi_check_module *module, unsigned place);

/* ---- reports.c ---- */

/* A site, or else a place. */
typedef struct hpi_where {
    const char *site;
    unsigned place;
} hpi_where;

/* Keeps the pass's first finding. The text may hold HPI_OTHER_LINE, which stands for `other`. */
#define HPI_OTHER_LINE "\1"
__attribute__((format(printf, 3, 4))) void hpi_find(hpi_where where, hpi_where other, const char *format, ...);
#define HPI_STOP(where, other, ...) (hpi_find(where, other, __VA_ARGS__), hpi_abandon())
#define HPI_AT_SITE(text) ((hpi_where){text, 0})
#define HPI_AT_PLACE(number) ((hpi_where){NULL, number})
#define HPI_NOWHERE HPI_AT_PLACE(0)
/* A fault that every device reports, in words that hold their own line. */
void hpi_find_fault(const char *text);
void hpi_find_no_memory(void);
/* Hands over the finding, if there is one and the verdict is empty. */
void hpi_deliver(hpi_verdict *verdict);

/* As in "item 3 of group 7". */
const char *hpi_say_who(char phrase[HPI_PHRASE], hpi_touch touch);
const char *hpi_say_me(char phrase[HPI_PHRASE]);
const hpi_group *hpi_group_at(uint64_t clock);

#endif
