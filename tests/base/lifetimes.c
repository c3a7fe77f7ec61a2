/* A mirror whose array has gone is refused, and one whose array is still there never is. */
#include "support.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#if defined(__SANITIZE_THREAD__)
#define HAS_THREAD_SANITIZER 1
#elif defined(__has_feature)
#define HAS_THREAD_SANITIZER __has_feature(thread_sanitizer)
#else
#define HAS_THREAD_SANITIZER 0
#endif

/* Called through a pointer that the compiler cannot see through, so each has a frame of its own. */
#define OPAQUE(function) (*(__typeof__(function) *volatile *)&(__typeof__(function) *){function})

static hp_buffer *mirror_of(hp_queue *queue, void *array, size_t count)
{
    hp_buffer *mirror = NULL;
    CHECK_OK(hp_buffer_create_mirror(queue, hp_type_of(int), hp_shape_of(count), array, NULL, &mirror));
    return mirror;
}

static hp_status step(hp_queue *queue, hp_buffer *mirror)
{
    const hp_status status = hp_launch(queue, &add, hp_elements(2), mirror, 1);
    return status == HP_OK ? hp_buffer_use_on_host(queue, mirror, HP_ACCESS_READ, NULL) : status;
}

static void mirror_a_variable(hp_queue *queue, int depth, hp_buffer **out)
{
    int array[200] = {0};
    if (depth)
        OPAQUE(mirror_a_variable)(queue, depth - 1, out);
    else
        CHECK_OK(step(queue, *out = mirror_of(queue, array, 200)));
    CHECK_EQ(array[0], !depth);
}

TEST_ON_DEVICES(lifetimes, a_variable_of_a_function_that_has_returned_is_refused)
{
    for (int depth = 0; depth < 200; depth = 3 * depth + 1) {
        test_context("%d calls deep", depth);
        hp_buffer *mirror;
        OPAQUE(mirror_a_variable)(queue, depth, &mirror);
        CHECK_STATUS(hp_launch(queue, &add, hp_elements(2), mirror, 1), HP_ERROR_INVALID,
                     "add: the array of the mirror data", "destroy a mirror before");
        CHECK_STATUS(hp_buffer_use_on_host(queue, mirror, HP_ACCESS_READ, NULL), HP_ERROR_INVALID, "the array of");
        hp_buffer_destroy(mirror);
        CHECK_OK(hp_queue_wait(queue));
    }
}

static void *free_and_use(void *queue)
{
    static const size_t counts[] = {8, 200, 3000, 20000, 10000000};
    for (size_t i = 0; i < COUNT(counts) - (info_of(queue)->kind == HP_DEVICE_CHECK); i++) {
        int *array = memset(OPAQUE(malloc)(counts[i] * sizeof *array), 0, 8);
        hp_buffer *mirror = mirror_of(queue, array, counts[i]);
        if (i % 2)
            CHECK_OK(step(queue, mirror));
        /* A tiny block shows that it is free only if the thread's cache has room for it. */
        void *others[8];
        for (size_t k = 0; k < COUNT(others); k++)
            others[k] = OPAQUE(malloc)(counts[0] * sizeof *array);
        OPAQUE(free)(array);
        CHECK_STATUS(hp_launch(queue, &add, hp_elements(2), mirror, 1), HP_ERROR_INVALID, "has been freed");
        hp_buffer_destroy(mirror);
        for (size_t k = 0; k < COUNT(others); k++)
            free(others[k]);
    }
    return NULL;
}

TEST_ON_DEVICES(lifetimes, freed_memory_is_refused)
{
    if (HAS_THREAD_SANITIZER)
        SKIP("ThreadSanitizer's heap does not show what is freed");
    if (syscall(SYS_process_vm_readv, (long)getpid(), NULL, 0L, NULL, 0L, 0L) != 0)
        SKIP("this system forbids the call by which hipar reads the heap");
    pthread_t thread;
    free_and_use(queue);
    CHECK(pthread_create(&thread, NULL, free_and_use, queue) == 0 && pthread_join(thread, NULL) == 0);
}

TEST_ON_DEVICES(lifetimes, an_array_that_is_freed_first_is_left_alone)
{
    enum { INTS = 100000 };
    int *array = mmap(NULL, INTS * sizeof *array, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    hp_buffer *mirror = mirror_of(queue, array, INTS);
    CHECK_OK(hp_launch(queue, &add, hp_elements(2), mirror, 1));
    CHECK_OK(hp_queue_wait(queue));
    munmap(array, INTS * sizeof *array);
    hp_buffer_destroy(mirror);
    if (info_of(queue)->kind != HP_DEVICE_HOST)
        CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "hp_buffer_destroy", "has been freed");
    CHECK_OK(hp_queue_wait(queue));
}

TEST_ON("check", lifetimes, a_queue_with_no_work_still_tells_that_an_array_went_first)
{
    int *array = mmap(NULL, 8, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    hp_buffer *mirror = mirror_of(queue, array, 2);
    munmap(array, 8);
    hp_buffer_destroy(mirror);
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "has been freed");
    CHECK_OK(hp_queue_wait(queue));
}

static void *churn(void *queue)
{
    enum { BLOCKS = 40 };
    int *blocks[BLOCKS] = {0};
    hp_buffer *mirrors[BLOCKS] = {0};
    for (unsigned round = 0, random = 1; round < 600 + BLOCKS; round++, random = random * 1664525 + 1013904223) {
        const unsigned i = round < 600 ? (random >> 8) % BLOCKS : round - 600;
        const size_t count = 2 + (random >> 16) % (2U << (random >> 28));
        if (mirrors[i])
            CHECK_OK(step(queue, mirrors[i]));
        hp_buffer_destroy(mirrors[i]);
        free(blocks[i]);
        blocks[i] = round < 600 ? calloc(count, sizeof(int)) : NULL;
        mirrors[i] = blocks[i] && round % 3 ? mirror_of(queue, blocks[i], count) : NULL;
    }
    CHECK_OK(hp_queue_wait(queue));
    return NULL;
}

TEST_ON("host", lifetimes, blocks_stay_usable_while_their_neighbours_come_and_go)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, churn, queue) == 0);
    churn(queue);
    pthread_join(thread, NULL);
}

TEST_ON("host", lifetimes, the_programs_own_numbers_are_not_taken_for_the_heaps)
{
    enum { WORDS = 400 };
    int64_t *words = malloc(WORDS * sizeof *words);
    test_defer(free, words);
    for (int pattern = 0; pattern < 3; pattern++) {
        hp_buffer *mirrors[WORDS / 2];
        for (int i = 0; i < WORDS; i++)
            words[i] = pattern ? 31 + pattern : i;
        for (size_t i = 1; i < WORDS / 2 - 40; i++)
            mirrors[i] = mirror_of(queue, words + 2 * i, 4);
        memset(words, 0, WORDS * sizeof *words);
        for (size_t i = 1; i < WORDS / 2 - 40; i++) {
            CHECK_OK(step(queue, mirrors[i]));
            hp_buffer_destroy(mirrors[i]);
        }
    }
}

static struct {
    hp_queue *queue;
    hp_buffer *of_thread, *of_fiber;
    ucontext_t thread, fiber;
    int steps;
} shared;

static void *step_elsewhere(void *mirror)
{
    CHECK_OK(step(shared.queue, mirror));
    return NULL;
}

TEST_ON_DEVICES(lifetimes, a_variable_may_be_used_from_another_thread)
{
    static _Thread_local int own[2];
    int array[2] = {0};
    shared.queue = queue;
    hp_buffer *mirrors[] = {mirror_of(queue, array, 2), mirror_of(queue, memset(own, 0, sizeof own), 2)};
    for (size_t i = 0; i < COUNT(mirrors); i++) {
        pthread_t thread;
        CHECK(pthread_create(&thread, NULL, step_elsewhere, mirrors[i]) == 0 && pthread_join(thread, NULL) == 0);
        step_elsewhere(mirrors[i]);
        hp_buffer_destroy(mirrors[i]);
    }
    CHECK(array[1] == 2 && own[1] == 2);
}

static void run_fiber(void)
{
    int array[2] = {0};
    if (hp_buffer_create_mirror(shared.queue, hp_type_of(int), hp_shape_of(2), array, NULL, &shared.of_fiber) == HP_OK)
        shared.steps += step(shared.queue, shared.of_thread) == HP_OK;
    swapcontext(&shared.fiber, &shared.thread);
    shared.steps += step(shared.queue, shared.of_fiber) == HP_OK;
    hp_buffer_destroy(shared.of_fiber);
}

static void take_turns_with_a_fiber(void)
{
    int array[2] = {0};
    shared.of_thread = mirror_of(shared.queue, array, 2);
    swapcontext(&shared.thread, &shared.fiber);
    shared.steps += step(shared.queue, shared.of_fiber) == HP_OK;
    swapcontext(&shared.thread, &shared.fiber);
    hp_buffer_destroy(shared.of_thread);
}

/* The fiber's stack lies above the thread's variable, as if that one's function had returned. */
TEST_ON("host", lifetimes, a_fiber_may_have_its_stack_within_its_threads)
{
    if (HAS_THREAD_SANITIZER)
        SKIP("ThreadSanitizer does not follow fibers that it is not told of");
    char stack[1 << 19];
    shared.queue = queue;
    shared.steps = 0;
    CHECK(getcontext(&shared.fiber) == 0);
    shared.fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    shared.fiber.uc_link = &shared.thread;
    makecontext(&shared.fiber, run_fiber, 0);
    OPAQUE(take_turns_with_a_fiber)();
    CHECK_EQ(shared.steps, 3);
}
