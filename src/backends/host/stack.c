#define _GNU_SOURCE
#include "stack.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

/* The margin is for the frames in between, and for a signal's handler. */
enum { MARGIN_BYTES = 64 << 10, GUARD_BYTES = 64 << 10 };

static _Thread_local struct {
    bool asked;
    uintptr_t low, bytes;
    void (*run)(const void *context);
    const void *context;
} own;

/* Zero on a stack that is not the thread's, such as a coroutine's. */
static size_t stack_left(void)
{
    pthread_attr_t attributes;
    if (!own.asked && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *low;
        size_t bytes;
        if (pthread_attr_getstack(&attributes, &low, &bytes) == 0)
            own.low = (uintptr_t)low, own.bytes = bytes;
        pthread_attr_destroy(&attributes);
    }
    own.asked = true;
    const uintptr_t left = (uintptr_t)__builtin_frame_address(0) - own.low;
    return left < own.bytes ? left : 0;
}

static void enter(void)
{
    own.run(own.context);
}

__attribute__((noinline)) static bool run_elsewhere(char *stack, size_t bytes)
{
    ucontext_t here, there;
    if (getcontext(&there) != 0)
        return false;
    there.uc_stack = (stack_t){.ss_sp = stack, .ss_size = bytes};
    there.uc_link = &here;
    makecontext(&there, enter, 0);
    return swapcontext(&here, &there) == 0;
}

bool hpi_run_with_stack(size_t bytes, void (*run)(const void *context), const void *context)
{
    bytes += MARGIN_BYTES;
    if (stack_left() >= bytes) {
        run(context);
        return true;
    }
    /* Only the pages that the kernel touches take memory. */
    char *memory = mmap(NULL, GUARD_BYTES + bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    own.run = run;
    own.context = context;
    const bool ran = mprotect(memory, GUARD_BYTES, PROT_NONE) == 0 && run_elsewhere(memory + GUARD_BYTES, bytes);
    munmap(memory, GUARD_BYTES + bytes);
    return ran;
}
