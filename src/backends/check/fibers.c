/* A group's threads as fibers, switched by Boost.Context. */
#include "run.h"

#include <stdlib.h>
#include <sys/mman.h>

/* The C interface under <boost/context/detail/fcontext.hpp>. */
typedef struct transfer {
    void *context, *data;
} transfer;
transfer jump_fcontext(void *to, void *data);
void *make_fcontext(void *top, size_t bytes, void (*start)(transfer));

/* Only the pages in use take memory. Below its limit a stack has room for the largest frame that compiles, and then
 * for the report. The odd stride keeps the stacks' tops in different cache sets. */
enum { STACK_LIMIT = 512 * 1024, STACK_STRIDE = 1792 * 1024 + 4096 + 320 };

static struct {
    char *memory;
    int count;
} stacks;

static void *caller, *leader; /* the thread that runs the pass, and the fiber that starts its groups */
static void (*lead)(void);
static hpi_fiber *ready[HPI_MAX_GROUP];
static unsigned first_ready, end_ready;

static char *stack_top(int index)
{
    return stacks.memory + (size_t)(index + 1) * STACK_STRIDE;
}

/* The fiber that is switched to stores the context that was left. */
static void arrive(transfer from)
{
    if (from.data)
        *(void **)from.data = from.context;
}

static void switch_to(void *context, void **own)
{
    arrive(jump_fcontext(context, own));
}

void hpi_abandon(void)
{
    switch_to(caller, NULL);
    __builtin_unreachable();
}

static void start_leader(transfer from)
{
    arrive(from);
    lead();
    hpi_abandon();
}

static bool reserve_stacks(int count)
{
    if (count <= stacks.count)
        return true;
    const size_t bytes = (size_t)count * STACK_STRIDE;
    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    madvise(memory, bytes, MADV_NOHUGEPAGE);
    if (stacks.memory)
        munmap(stacks.memory, (size_t)stacks.count * STACK_STRIDE);
    stacks.memory = memory;
    stacks.count = count;
    return true;
}

bool hpi_run_abandonable(void (*run)(void))
{
    if (!reserve_stacks(hpi_now.threads + 1))
        return false;
    lead = run;
    switch_to(make_fcontext(stack_top(hpi_now.threads), STACK_STRIDE, start_leader), &caller);
    return true;
}

void hpi_wake(hpi_fiber *fiber)
{
    ready[end_ready++ % HPI_MAX_GROUP] = fiber;
}

static void run_next(void **own)
{
    if (first_ready == end_ready) {
        switch_to(leader, own);
        return;
    }
    hpi_fiber *next = ready[first_ready++ % HPI_MAX_GROUP];
    hpi_link.thread = &next->seen;
    switch_to(next->context, own);
}

void hpi_sleep(void)
{
    run_next(&hpi_me()->context);
}

static void start_thread(transfer from)
{
    arrive(from);
    hpi_now.pass->kernel.entry(hpi_now.pass->dispatch.block);
    hpi_settle_index();
    hpi_me()->finished = true;
    run_next(NULL);
}

void hpi_run_threads(void)
{
    const int *shape = hpi_now.pass->dispatch.shape;
    first_ready = end_ready = 0;
    for (int i = 0; i < hpi_now.threads; i++) {
        hpi_fiber *fiber = &hpi_now.fibers[i];
        fiber->seen = (hpi_check_thread){.stack = (uintptr_t)stack_top(i) - STACK_LIMIT,
                                         .stack_bytes = STACK_LIMIT,
                                         .index = {i % shape[0], i / shape[0] % shape[1], i / shape[0] / shape[1]}};
        fiber->context = make_fcontext(stack_top(i), STACK_LIMIT, start_thread);
        fiber->self = (hpi_touch){.thread = (unsigned)i};
        fiber->finished = false;
        fiber->flights.count = 0;
        hpi_wake(fiber);
    }
    run_next(&leader);
    hpi_meetings_check_over();
}

const hpi_fiber *hpi_stack_owner(uintptr_t address)
{
    const size_t index = (address - (uintptr_t)stacks.memory) / STACK_STRIDE;
    return index < (size_t)hpi_now.threads ? &hpi_now.fibers[index] : NULL;
}
