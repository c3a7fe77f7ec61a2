/* Whether a block of the GNU C library's malloc() has been freed. No call says that, so it is read from the heap.
 *
 * Each block follows a header: the size of the chunk before it, if that one is free, and its own size with three flags.
 * A small chunk that is freed gets a key as its second word. A larger one is joined to its free neighbours, and the
 * next header then says that it is free. The largest are mappings of their own.
 * The program's own data must not be taken for a header. So memory counts as a chunk only if its size fits it closely,
 * and the sizes from there on lead to the end of the heap, or a long way through it. And it counts as freed only if it
 * later has all the marks of that, and not just because its header has changed. */
#define _GNU_SOURCE
#include "lifetime.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PREVIOUS_IN_USE = 1, IS_MAPPED = 2, IN_THREADS_HEAP = 4, FLAGS = 7, ALIGNMENT = 16, LEAST_CHUNK = 32 };
enum { THREADS_HEAP_BYTES = 64 << 20, CONVINCING_CHUNKS = 16, CONVINCING_CHANGES = 4 };

typedef struct header {
    uintptr_t previous, size;
} header;

typedef struct heap {
    uintptr_t begin, end;
} heap;

static bool is_known;             /* malloc() is that library's, and not a sanitizer's or another allocator's */
static uintptr_t main_heap_begin; /* or zero */
static uintptr_t freed_key;       /* or zero */

/* The 47th field, of which the second is a name in brackets. */
static uintptr_t read_main_heap_begin(void)
{
    char line[2048];
    FILE *file = fopen("/proc/self/stat", "re");
    const char *field = file && fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    for (int number = 2; field && number < 47; number++)
        field = strchr(field + 1, ' ');
    if (file)
        (void)fclose(file);
    return field ? strtoul(field, NULL, 10) : 0;
}

/* That library gives these two requests chunks of 32 and 64 bytes, and the key is what they have in common once freed.
 * Each comes from the thread's cache, and so has room to go back. */
static void learn_allocator(void)
{
    uintptr_t keys[2] = {0, 0};
    for (size_t i = 0; i < 2; i++) {
        uintptr_t *volatile block = malloc(i ? 41 : 17);
        if (!block)
            return;
        const volatile uintptr_t address = (uintptr_t)block;
        uintptr_t size = 0;
        const bool is_alike = hpi_peek(address - sizeof size, &size, sizeof size) &&
                              (size & ~(uintptr_t)FLAGS) - ((uintptr_t)LEAST_CHUNK << i) <= ALIGNMENT;
        block[1] = 0;
        free(block);
        if (!is_alike || !hpi_peek(address + sizeof *keys, &keys[i], sizeof *keys))
            return;
    }
    is_known = true;
    freed_key = keys[0] == keys[1] && keys[0] > UINT32_MAX ? keys[0] : 0;
    main_heap_begin = read_main_heap_begin();
}

static uintptr_t size_of(header h)
{
    return h.size & ~(uintptr_t)FLAGS;
}

static bool read_header(uintptr_t chunk, header *out)
{
    return hpi_peek(chunk, out, sizeof *out);
}

/* A thread's heap is aligned to its greatest size, and its third word is its present size. */
static bool find_heap(uintptr_t chunk, bool is_main, heap *out)
{
    uintptr_t bytes = 0;
    out->begin = is_main ? main_heap_begin : chunk & -(uintptr_t)THREADS_HEAP_BYTES;
    if (!is_main && (!hpi_peek(out->begin + 2 * sizeof bytes, &bytes, sizeof bytes) || bytes > THREADS_HEAP_BYTES))
        return false;
    out->end = is_main ? (uintptr_t)sbrk(0) : out->begin + bytes;
    return out->begin && chunk >= out->begin && chunk + LEAST_CHUNK <= out->end;
}

static bool fits_in(const heap *within, uintptr_t chunk, header h)
{
    return size_of(h) >= LEAST_CHUNK && size_of(h) % ALIGNMENT == 0 && !(h.size & IS_MAPPED) &&
           size_of(h) <= within->end - chunk;
}

/* The size of the free chunk that starts where `h` says, or zero. */
static uintptr_t size_of_previous(const heap *within, uintptr_t chunk, header h)
{
    header previous;
    const bool found = h.previous % ALIGNMENT == 0 && h.previous >= LEAST_CHUNK &&
                       h.previous <= chunk - within->begin && read_header(chunk - h.previous, &previous) &&
                       (previous.size & PREVIOUS_IN_USE) && fits_in(within, chunk - h.previous, previous);
    return found ? size_of(previous) : 0;
}

static bool starts_a_chain(const heap *within, uintptr_t chunk, header h)
{
    int changes = 0;
    if (!(h.size & PREVIOUS_IN_USE) && (!h.previous || size_of_previous(within, chunk, h) != h.previous))
        return false;
    for (int count = 0; count < 4 * CONVINCING_CHUNKS && fits_in(within, chunk, h); count++) {
        const uintptr_t size = size_of(h);
        chunk += size;
        if (chunk == within->end || (count >= CONVINCING_CHUNKS && changes >= CONVINCING_CHANGES))
            return count > 0;
        if (!read_header(chunk, &h) || (!(h.size & PREVIOUS_IN_USE) && h.previous != size))
            return false;
        changes += size_of(h) != size;
    }
    return false;
}

static bool is_a_mapping_for(const hpi_lifetime *lifetime, header h)
{
    const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE), chunk = lifetime->begin - sizeof h;
    return (h.size & FLAGS) == IS_MAPPED && (chunk - h.previous) % page == 0 && (chunk + size_of(h)) % page == 0 &&
           size_of(h) >= lifetime->end - chunk;
}

bool hpi_chunk_find(hpi_lifetime *lifetime)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, learn_allocator);
    const uintptr_t chunk = lifetime->begin - sizeof(header), bytes = lifetime->end - lifetime->begin;
    header h;
    heap within;
    if (!is_known || chunk % ALIGNMENT || !read_header(chunk, &h) || size_of(h) < bytes + sizeof h.size)
        return false;
    lifetime->is_in_main_heap = !(h.size & IN_THREADS_HEAP);
    if (is_a_mapping_for(lifetime, h) && size_of(h) - bytes <= h.previous + 2 * (uintptr_t)sysconf(_SC_PAGESIZE) &&
        h.previous < THREADS_HEAP_BYTES)
        lifetime->place = HPI_IN_MAPPED_CHUNK;
    else if (size_of(h) - bytes <= 2 * (uintptr_t)LEAST_CHUNK && find_heap(chunk, lifetime->is_in_main_heap, &within) &&
             starts_a_chain(&within, chunk, h))
        lifetime->place = HPI_IN_CHUNK;
    if (lifetime->place != HPI_LASTING && hpi_chunk_is_freed(lifetime))
        lifetime->place = HPI_LASTING; /* the sign is no change, and so proves nothing */
    return lifetime->place != HPI_LASTING;
}

/* A heap is mapped up to its end, and while the chunk is in use its header and the next lie before that. */
static bool is_freed_in(const heap *within, const hpi_lifetime *lifetime)
{
    const uintptr_t chunk = lifetime->begin - sizeof(header);
    const volatile header *const own = (const volatile header *)chunk;
    const header h = *own;
    if (lifetime->end > within->end || (freed_key && own[1].size == freed_key))
        return true;
    if (!fits_in(within, chunk, h))
        return false;
    if (chunk + size_of(h) == within->end)
        return h.size & PREVIOUS_IN_USE;
    if (size_of(h) < lifetime->end - lifetime->begin + sizeof h.size) /* a part has been given out again */
        return starts_a_chain(within, chunk, h);
    const header next = *(const volatile header *)(chunk + size_of(h));
    if (h.size & PREVIOUS_IN_USE)
        return !(next.size & PREVIOUS_IN_USE) && next.previous == size_of(h) &&
               starts_a_chain(within, chunk + size_of(h), next);
    /* Another thread may be changing the chunk before this one. A header that was left inside a free chunk stays. */
    return size_of_previous(within, chunk, h) >= h.previous + size_of(h) && own->size == h.size &&
           own->previous == h.previous;
}

bool hpi_chunk_is_freed(const hpi_lifetime *lifetime)
{
    const uintptr_t chunk = lifetime->begin - sizeof(header);
    header h;
    heap within;
    if (lifetime->place == HPI_IN_MAPPED_CHUNK)
        return read_header(chunk, &h) ? !is_a_mapping_for(lifetime, h) : errno == EFAULT;
    errno = EFAULT;
    return find_heap(chunk, lifetime->is_in_main_heap, &within) ? is_freed_in(&within, lifetime) : errno == EFAULT;
}
