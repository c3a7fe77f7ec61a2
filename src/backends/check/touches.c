/* Judging one access: its bounds, its rights, and whether what it reads was written. */
#include "run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An index this small cannot leave the fibers' stacks, which a report abandons. */
enum { HARMLESS_INDEX = 2048 };
enum { NULL_PAGE_BYTES = 65536 };

/* An index that the compiler's own check refused, which knows only the array's type. If the access follows and leaves
 * a local variable, its report names that. */
static struct {
    const char *array_type;
    int64_t index;
    unsigned place;
} suspect;

void hpi_touches_reset(void)
{
    suspect.array_type = NULL;
}

void hpi_settle_index(void)
{
    char who[HPI_PHRASE];
    if (suspect.array_type)
        HPI_STOP(HPI_AT_PLACE(suspect.place), HPI_NOWHERE,
                 "out of bounds: %s takes element %" PRId64 " of an array of type %s", hpi_say_me(who), suspect.index,
                 suspect.array_type);
}

void hpi_bad_index(const hpi_frame *frame, int64_t index, const char *array_type)
{
    hpi_settle_index();
    suspect.array_type = array_type;
    suspect.index = index;
    suspect.place = hpi_place_of(frame);
    /* An access to a table or a thread's own array has no hook, so it may only go ahead where it cannot crash. */
    const char *bound = strchr(array_type, '[');
    const int64_t length = bound ? strtoll(bound + 1, NULL, 10) : 0;
    const int64_t reach = length < HARMLESS_INDEX && bound && !strchr(bound + 1, '[') ? HARMLESS_INDEX : 2 * length;
    if (length <= 0 || index < -reach || index > reach ||
        hpi_may_have_table(hpi_now.pass->kernel.module, (size_t)length))
        hpi_settle_index();
    hpi_me()->seen.watched = 0;
    hpi_me()->seen.watched_bytes = UINTPTR_MAX;
}

static _Noreturn void stop(const hpi_frame *frame, const char *kind, unsigned how, hpi_owner owner, uintptr_t address,
                           size_t bytes, const char *ending)
{
    char who[HPI_PHRASE], what[HPI_PHRASE];
    HPI_STOP(HPI_AT_PLACE(hpi_place_of(frame)), HPI_NOWHERE, "%s: %s %s %s%s", kind, hpi_say_me(who),
             how & HPI_TOUCH_WRITES ? "writes" : "reads", hpi_say_element(what, owner, address, bytes), ending);
}

static _Noreturn void stop_unowned(const hpi_frame *frame, const char *kind, unsigned how, const char *what)
{
    char who[HPI_PHRASE];
    HPI_STOP(HPI_AT_PLACE(hpi_place_of(frame)), HPI_NOWHERE, "%s: %s %s %s", kind, hpi_say_me(who),
             how & HPI_TOUCH_WRITES ? "writes" : "reads", what);
}

static bool is_on_my_stack(uintptr_t address)
{
    return address - hpi_link.thread->stack < hpi_link.thread->stack_bytes;
}

static void judge_own(const hpi_frame *frame, uintptr_t address, size_t bytes, unsigned how)
{
    bool overruns = bytes > hpi_link.thread->stack + hpi_link.thread->stack_bytes - address;
    for (const hpi_frame *f = frame; (how & HPI_TOUCH_WRITES) && is_on_my_stack((uintptr_t)f); f = f->caller) {
        overruns |= hpi_meets_frame(f, address, bytes);
        if (f->caller <= f || !hpi_is_code(f->return_address))
            break;
    }
    if (overruns)
        stop_unowned(frame, "out of bounds", how, "past the end of an array of its own");
}

/* An entry point may take a large argument with memcpy. */
static bool is_in_arguments(uintptr_t address, size_t bytes)
{
    const size_t offset = address - (uintptr_t)hpi_now.pass->dispatch.block, room = hpi_now.pass->dispatch.block_bytes;
    return offset < room && bytes <= room - offset;
}

/* What has no owner is fine if it is the thread's own variable, an argument, or a constant of the image. */
static void judge_unowned(const hpi_frame *frame, uintptr_t address, size_t bytes, unsigned how)
{
    const hpi_check_module *module = hpi_now.pass->kernel.module;
    if (is_on_my_stack(address)) {
        judge_own(frame, address, bytes, how);
        return;
    }
    if (!(how & HPI_TOUCH_WRITES) && is_in_arguments(address, bytes))
        return;
    if (address >= module->base && address < module->constants_end && bytes <= module->constants_end - address) {
        if (how & HPI_TOUCH_WRITES)
            stop_unowned(frame, "read-only", how, "a table or a static variable");
        return;
    }
    const hpi_fiber *owner = hpi_stack_owner(address);
    if (owner && owner != hpi_me())
        stop_unowned(frame, "out of bounds", how, "another item's own variable; what items share is hp_local");
    const hpi_owner near = hpi_owner_near(address);
    if (!near.area && address + NULL_PAGE_BYTES < 2 * (uintptr_t)NULL_PAGE_BYTES)
        stop_unowned(frame, "out of bounds", how, "through a null pointer");
    if (!near.area && !near.local && hpi_stray_near(address)) {
        char phrase[HPI_PHRASE];
        snprintf(phrase, sizeof phrase,
                 "through %.300s, which points to the host's memory; make a mirror of that array",
                 hpi_stray_near(address));
        stop_unowned(frame, "out of bounds", how, phrase);
    }
    stop(frame, "out of bounds", how, near, address, bytes,
         near.area || near.local ? "" : "; the pointer is the host's, or the index is far out of range");
}

/* A struct's padding is never written, so an element counts as written if any of it is. */
static void judge_read(const hpi_frame *frame, hpi_owner owner, const hpi_block *block, uintptr_t address, size_t bytes)
{
    size_t size = hpi_element_bytes(owner);
    if (size < 2 || size >= bytes || bytes % size)
        size = bytes;
    for (uintptr_t at = address; at < address + bytes; at += size)
        if (*(const unsigned char *)at == HPI_POISON && hpi_block_is_unwritten(block, (const void *)at, size))
            stop(frame, "unwritten memory", HPI_TOUCH_READS, owner, at, size,
                 owner.private ? ", which this item has not written" : ", which nothing has written");
}

/* A launch that names a mirror has readied it, so this fails only for one that is reached through a pointer. */
static void judge_mirror(const hpi_frame *frame, hpi_owner owner, uintptr_t address, size_t bytes, unsigned how)
{
    const hpi_sides *sides = owner.area->sides;
    const bool is_newer = address >= sides->begin && address < sides->end;
    if (is_newer && !sides->on_device)
        stop(frame, "stale mirror", how, owner, address, bytes,
             ", but that is a mirror whose host side is newer; name it in the launch's uses");
    if (!is_newer && (how & HPI_TOUCH_WRITES))
        stop(frame, "lost write", how, owner, address, bytes,
             ", but that is a mirror whose host side will miss it; name it in the launch's uses");
}

static hpi_touch judge(const hpi_frame *frame, uintptr_t address, size_t bytes, unsigned how, bool in_flight)
{
    const hpi_owner owner = hpi_owner_of(address, bytes);
    const bool owned = owner.area || owner.local || owner.private;
    /* The rest of the statement may read before the suspect access comes. */
    if (suspect.array_type && (owned ? how & HPI_TOUCH_WRITES : !hpi_owner_near(address).local))
        hpi_settle_index();
    hpi_touch touch = hpi_me()->self;
    if (!owned) {
        judge_unowned(frame, address, bytes, how);
        return touch;
    }
    if ((how & HPI_TOUCH_ALIGNED) && (address & ((bytes < 8 ? bytes : 8) - 1)))
        stop(frame, "misaligned", how, owner, address, bytes, " through a pointer that is not aligned for its type");
    if (owner.area && (how & HPI_TOUCH_WRITES) && !(owner.area->binding.flags & HPI_WRITES))
        stop(frame, "read-only", how, owner, address, bytes, ", which the launch only lets it read");
    if (owner.area && owner.area->sides)
        judge_mirror(frame, owner, address, bytes, how);
    const bool is_groups = owner.local && !owner.local->is_workers;
    if (is_groups && !owner.local->in_use) {
        owner.local->in_use = true;
        owner.local->next_in_use = hpi_now.in_use;
        hpi_now.in_use = owner.local;
    }
    if (is_groups || (owner.area && owner.area->may_race)) {
        touch.clock = hpi_now.clock;
        touch.place = hpi_place_of(frame);
        touch.group_scope = (how & HPI_TOUCH_GROUP_SCOPE) != 0;
        touch.in_flight = in_flight;
        hpi_races_add(owner, address, bytes, how, touch);
    }
    if (hpi_progress_stalls(owner, address, bytes, how))
        stop(frame, "endless wait", HPI_TOUCH_READS, owner, address, bytes,
             " again and again; an item or group cannot wait for another, which may not be running");
    const hpi_block *block = owner.area ? owner.area->block : owner.local ? &owner.local->block : &owner.private->block;
    if (how & HPI_TOUCH_READS)
        judge_read(frame, owner, block, address, bytes);
    if (how & HPI_TOUCH_WRITES)
        hpi_block_mark(block, (const void *)address, bytes);
    return touch;
}

void hpi_judge_touch(const hpi_frame *frame, const void *address, size_t bytes, unsigned how)
{
    if (bytes)
        judge(frame, (uintptr_t)address, bytes, how, false);
}

/* The bytes move at once. Until the wait, any access to them is a report, and so is a change in their source. */
void hpi_copy_start(const hpi_frame *frame, void *to, const void *from, size_t bytes)
{
    judge(frame, (uintptr_t)from, bytes, HPI_TOUCH_READS | HPI_TOUCH_ALIGNED, false);
    const hpi_touch touch = judge(frame, (uintptr_t)to, bytes, HPI_TOUCH_WRITES | HPI_TOUCH_ALIGNED, true);
    memmove(to, from, bytes);
    hpi_fiber *me = hpi_me();
    if (touch.in_flight)
        *HPI_PUSH(me->flights) = (hpi_flight){to, from, bytes, me->batches, touch};
}

void hpi_copy_commit(void)
{
    hpi_me()->batches++;
}

static void land(const hpi_flight *flight)
{
    char what[HPI_PHRASE];
    const uintptr_t from = (uintptr_t)flight->from;
    if (memcmp(flight->to, flight->from, flight->bytes) != 0)
        HPI_STOP(HPI_AT_PLACE(flight->touch.place), HPI_NOWHERE,
                 "the source of this HP_ASYNC load changes before hp_tile_wait(), at or just after %s",
                 hpi_say_element(what, hpi_owner_near(from), from, flight->bytes));
    hpi_touch touch = flight->touch;
    touch.clock = hpi_now.clock;
    touch.in_flight = false;
    hpi_races_land((uintptr_t)flight->to, flight->bytes, touch);
}

void hpi_copy_wait(int pending)
{
    hpi_fiber *me = hpi_me();
    size_t kept = 0;
    for (size_t i = 0; i < me->flights.count; i++) {
        if (me->flights.items[i].batch + (uint64_t)pending < me->batches)
            land(&me->flights.items[i]);
        else
            me->flights.items[kept++] = me->flights.items[i];
    }
    me->flights.count = kept;
}
