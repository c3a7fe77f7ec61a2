/* Each thread starts with the same share in every launch. Where work may be uneven, it takes that from the front in
 * portions, and leaves the rest in a slot. A thread that has run out waits a little, so that even work stays where it
 * is. Then it moves the back half of the fullest slot into its own, and goes on.
 * Invariant: each number is in one slot or one portion, and only a slot's thread makes it grow. */
#define _GNU_SOURCE
#include "shares.h"
#include "stack.h"

#include <hipar/tuning/cpu.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/stat.h>
#include <time.h>
#ifdef _OPENMP
#include <omp.h>
#endif

/* OpenMP's threads do not survive a fork, and the child would wait for them. So it runs on one. */
static atomic_bool forking_with_threads;
static bool lost_threads;

static void before_fork(void)
{
    struct stat tasks;
    forking_with_threads = stat("/proc/self/task", &tasks) != 0 || tasks.st_nlink > 3;
}

static void in_child(void)
{
    lost_threads |= forking_with_threads;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, NULL, in_child);
}

int hpi_host_threads(void)
{
#ifdef _OPENMP
    return lost_threads ? 1 : omp_get_max_threads();
#else
    return 1;
#endif
}

typedef struct groups {
    size_t count, stack_bytes;
    hpi_portion_function *run;
    const void *context;
    atomic_bool *lacks_stack;
} groups;

#ifdef _OPENMP

static hpi_portion share_of(size_t count, size_t threads, size_t thread)
{
    const size_t each = count / threads, extra = count % threads;
    const size_t first = thread * each + (thread < extra ? thread : extra), last = first + each + (thread < extra);
    return (hpi_portion){first, last, first, last};
}

/* There are more numbers than threads. */
static hpi_portion share_around(size_t count, size_t threads, size_t number)
{
    const size_t each = count / threads, longer = count % threads * (each + 1);
    return share_of(count, threads, number < longer ? number / (each + 1) : (number - count % threads) / each);
}

/* Its first number in the low half, and its end in the high one. */
typedef struct slot {
    _Alignas(2 * HPI_CPU_LINE_BYTES) _Atomic uint64_t rest;
} slot;

typedef struct balance {
    groups work;
    slot *slots;
    atomic_size_t *finished; /* threads that are done with their own shares */
} balance;

/* No rest is this, since its first number would lie past its end. */
enum { NOT_STARTED = 1 };

static uint64_t rest_of(uint64_t first, uint64_t end)
{
    return first | end << 32;
}

static uint64_t length_of(uint64_t rest)
{
    return rest == NOT_STARTED ? 0 : (rest >> 32) - (uint32_t)rest;
}

static int64_t nanoseconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

/* Portions grow until their cost is hidden, and shrink where the work turns heavy. Gives the time at the end. */
static int64_t empty_slot(const balance *all, slot *own, hpi_portion share, int64_t now)
{
    uint64_t rest = atomic_load(&own->rest), size = length_of(rest) / HPI_CPU_FIRST_PORTIONS + 1;
    while (length_of(rest)) {
        const uint64_t taken = size < length_of(rest) ? size : length_of(rest);
        if (!atomic_compare_exchange_weak(&own->rest, &rest, rest + taken))
            continue;
        share.first = (uint32_t)rest;
        share.last = share.first + taken;
        all->work.run(all->work.context, share);
        const int64_t before = now;
        now = nanoseconds();
        const uint64_t fitting = taken * HPI_CPU_PORTION_NANOSECONDS / (uint64_t)(now - before + 1) + 1;
        size = fitting < 4 * taken ? fitting : 4 * taken;
        rest = atomic_load(&own->rest);
    }
    return now;
}

/* Gives what it took, which is empty once no slot has any more. */
static uint64_t take_over(const balance *all, size_t threads)
{
    for (;;) {
        slot *fullest = NULL;
        uint64_t most = 0;
        bool all_started = true;
        for (slot *other = all->slots; other < all->slots + threads; other++) {
            const uint64_t rest = atomic_load(&other->rest);
            all_started &= rest != NOT_STARTED;
            if (length_of(rest) > length_of(most))
                fullest = other, most = rest;
        }
        const uint64_t end = most >> 32, middle = end - (length_of(most) + 1) / 2;
        if (!fullest && all_started)
            return 0;
        if (!fullest)
            sched_yield();
        else if (atomic_compare_exchange_strong(&fullest->rest, &most, rest_of((uint32_t)most, middle)))
            return rest_of(middle, end);
    }
}

/* A thread that may have no processor of its own does not keep one from the others. */
static void wait_for_others(const balance *all, size_t threads, int64_t start, int64_t now)
{
    const int64_t polite = now + HPI_CPU_PATIENT_NANOSECONDS, end = polite + (now - start) / HPI_CPU_PATIENT_SHARE;
    atomic_fetch_add(all->finished, 1);
    for (; atomic_load(all->finished) < threads && now < end; now = nanoseconds())
        if (now > polite)
            sched_yield();
}

static void take_part(const void *context)
{
    const balance *all = context;
    const size_t threads = (size_t)omp_get_num_threads(), thread = (size_t)omp_get_thread_num();
    const hpi_portion share = share_of(all->work.count, threads, thread);
    slot *const own = &all->slots[thread];
    const int64_t start = nanoseconds();
    atomic_store(&own->rest, rest_of(share.first, share.last));
    wait_for_others(all, threads, start, empty_slot(all, own, share, start));
    for (uint64_t rest; (rest = take_over(all, threads));) {
        atomic_store(&own->rest, rest);
        empty_slot(all, own, share_around(all->work.count, threads, (uint32_t)rest), nanoseconds());
    }
}

static void share_out_and_balance(const groups *work, size_t threads)
{
    /* On the stack, since a launch must not allocate. */
    _Alignas(slot) atomic_size_t finished = 0;
    const balance all = {*work, __builtin_alloca_with_align(threads * sizeof(slot), 8 * sizeof(slot)), &finished};
    for (size_t thread = 0; thread < threads; thread++)
        atomic_init(&all.slots[thread].rest, NOT_STARTED);
#pragma omp parallel num_threads((int)threads) firstprivate(all)
    if (!hpi_run_with_stack(all.work.stack_bytes, take_part, &all)) {
        atomic_store(&all.slots[omp_get_thread_num()].rest, rest_of(0, 0));
        *all.work.lacks_stack = true;
    }
}

#endif

void hpi_share_out(size_t count, bool worthwhile, hpi_portion_function *run, const void *context)
{
#ifdef _OPENMP
    if (worthwhile && count > 1 && hpi_host_threads() > 1) {
#pragma omp parallel
        {
            const hpi_portion share = share_of(count, (size_t)omp_get_num_threads(), (size_t)omp_get_thread_num());
            if (share.first < share.last)
                run(context, share);
        }
        return;
    }
#endif
    (void)worthwhile;
    run(context, (hpi_portion){0, count, 0, count});
}

typedef struct whole_share {
    const groups *work;
    hpi_portion share;
} whole_share;

static void run_share(const void *context)
{
    const whole_share *own = context;
    own->work->run(own->work->context, own->share);
}

static void run_share_with_stack(const void *context, hpi_portion share)
{
    const groups *work = context;
    if (!hpi_run_with_stack(work->stack_bytes, run_share, &(whole_share){work, share}))
        *work->lacks_stack = true;
}

bool hpi_share_out_groups(size_t count, bool balances, size_t stack_bytes, hpi_portion_function *run,
                          const void *context)
{
    atomic_bool lacks_stack = false;
    const groups work = {count, stack_bytes, run, context, &lacks_stack};
#ifdef _OPENMP
    const size_t threads = balances && count > 1 ? (size_t)hpi_host_threads() : 1;
    if (threads > 1 && threads <= HPI_CPU_MOST_BALANCED && count > threads && count <= UINT32_MAX) {
        share_out_and_balance(&work, threads);
        return !lacks_stack;
    }
#endif
    (void)balances;
    hpi_share_out(count, true, run_share_with_stack, &work);
    return !lacks_stack;
}
