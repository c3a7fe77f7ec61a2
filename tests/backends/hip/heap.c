/* Stands in front of glibc's allocator, and tells hipar's calls from others by where they return to. */
#define _GNU_SOURCE
#include "heap.h"

#include "support.h"

#include <errno.h>
#include <link.h>
#include <string.h>

void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t bytes);
void *__libc_realloc(void *old, size_t bytes);
void *__libc_memalign(size_t alignment, size_t bytes);
void __libc_free(void *memory);

static struct {
    uintptr_t begin, bytes;
} segments[32];
static size_t segment_count;
static void *live[1024];
static int live_count;
static long countdown = -1;
static bool failed;

static bool holds(const struct dl_phdr_info *object, const void *address)
{
    for (const ElfW(Phdr) *p = object->dlpi_phdr; p < object->dlpi_phdr + object->dlpi_phnum; p++)
        if (p->p_type == PT_LOAD && (uintptr_t)address - object->dlpi_addr - p->p_vaddr < p->p_memsz)
            return true;
    return false;
}

static int note_code(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    if (!holds(object, hp_version()) && !strstr(object->dlpi_name, "/hipar-amd.so"))
        return 0;
    for (const ElfW(Phdr) *p = object->dlpi_phdr; p < object->dlpi_phdr + object->dlpi_phnum; p++) {
        if (p->p_type == PT_LOAD && (p->p_flags & PF_X) && segment_count < COUNT(segments)) {
            segments[segment_count].begin = object->dlpi_addr + p->p_vaddr;
            segments[segment_count++].bytes = p->p_memsz;
        }
    }
    return 0;
}

void heap_watch(void)
{
    dl_iterate_phdr(note_code, NULL);
    CHECK(segment_count >= 2);
}

int heap_live_blocks(void)
{
    return live_count;
}

void heap_fail(long skipped)
{
    countdown = skipped;
    failed = false;
}

bool heap_has_failed(void)
{
    return failed;
}

static bool is_watched(const void *caller)
{
    for (size_t i = 0; i < segment_count; i++)
        if ((uintptr_t)caller - segments[i].begin < segments[i].bytes)
            return true;
    return false;
}

static bool refuses(const void *caller)
{
    if (!is_watched(caller) || countdown < 0 || countdown--)
        return false;
    errno = ENOMEM;
    return failed = true;
}

static void *noted(const void *caller, void *memory)
{
    if (memory && is_watched(caller) && live_count < (int)COUNT(live))
        live[live_count++] = memory;
    return memory;
}

static void forget(const void *memory)
{
    for (int i = 0; i < live_count; i++)
        if (live[i] == memory)
            live[i] = live[--live_count];
}

#define CALLER __builtin_return_address(0)
#define ALLOCATE(call) (refuses(CALLER) ? NULL : noted(CALLER, call))
#define REPLACE(declaration) \
    __attribute__((visibility("default"))) declaration; \
    declaration

REPLACE(void *malloc(size_t bytes))
{
    return ALLOCATE(__libc_malloc(bytes));
}

REPLACE(void *calloc(size_t count, size_t bytes))
{
    return ALLOCATE(__libc_calloc(count, bytes));
}

REPLACE(void *realloc(void *old, size_t bytes))
{
    return ALLOCATE((forget(old), __libc_realloc(old, bytes)));
}

REPLACE(void *aligned_alloc(size_t alignment, size_t bytes))
{
    return ALLOCATE(__libc_memalign(alignment, bytes));
}

REPLACE(int posix_memalign(void **out, size_t alignment, size_t bytes))
{
    void *memory = ALLOCATE(__libc_memalign(alignment, bytes));
    if (memory)
        *out = memory;
    return memory ? 0 : ENOMEM;
}

REPLACE(void free(void *memory))
{
    forget(memory);
    __libc_free(memory);
}
