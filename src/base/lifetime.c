#define _GNU_SOURCE
#include "lifetime.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* AddressSanitizer's, if the program has it. Its heap and its fake stacks are its own, and it knows them best. */
static int (*is_poisoned)(const volatile void *address);

static void find_sanitizer(void)
{
    void *symbol = dlsym(RTLD_DEFAULT, "__asan_address_is_poisoned");
    memcpy((void *)&is_poisoned, (const void *)&symbol, sizeof symbol);
    (void)dlerror();
}

/* As a plain system call, so that no sanitizer takes it for the program's own access. */
bool hpi_peek(uintptr_t address, void *out, size_t bytes)
{
    const struct iovec to = {out, bytes}, from = {(void *)address, bytes};
    const long count = syscall(SYS_process_vm_readv, (long)getpid(), &to, 1L, &from, 1L, 0L);
    if (count >= 0)
        errno = EFAULT;
    return count == (long)bytes;
}

/* Some systems forbid peeking, but say whether a page is mapped. */
static bool is_missing(uintptr_t address)
{
    char byte;
    if (hpi_peek(address, &byte, 1))
        return false;
    const uintptr_t page = address & -(uintptr_t)sysconf(_SC_PAGESIZE);
    return errno == EFAULT || (syscall(SYS_msync, page, 1L, (long)MS_ASYNC) != 0 && errno == ENOMEM);
}

/* A device's memory that is mapped into the process cannot be peeked at either, so this counts only as a change. */
static bool is_unmapped(const hpi_lifetime *lifetime)
{
    return is_missing(lifetime->begin) || is_missing(lifetime->end - 1);
}

static int holds_variable(struct dl_phdr_info *object, size_t size, void *address)
{
    (void)size;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++)
        if (part->p_type == PT_LOAD && (uintptr_t)address - object->dlpi_addr - part->p_vaddr < part->p_memsz)
            return 1;
    return 0;
}

void hpi_lifetime_begin(hpi_lifetime *lifetime, const void *address, size_t bytes)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_sanitizer);
    *lifetime = (hpi_lifetime){.begin = (uintptr_t)address, .end = (uintptr_t)address + bytes};
    lifetime->is_sanitized = is_poisoned && !is_poisoned(address);
    if (hpi_frame_find(lifetime->begin, &lifetime->frame))
        lifetime->place = HPI_IN_FRAME;
    else if (!dl_iterate_phdr(holds_variable, (void *)address) && !hpi_chunk_find(lifetime) && !is_unmapped(lifetime))
        lifetime->place = HPI_ELSEWHERE;
}

static const char *find_ending(hpi_lifetime *lifetime, bool thorough)
{
    static const char freed[] = "has been freed";
    if (lifetime->place == HPI_LASTING)
        return NULL;
    if (lifetime->place == HPI_IN_FRAME && hpi_frame_has_gone(&lifetime->frame, thorough))
        return "was a variable of a function that has returned";
    if (lifetime->is_sanitized && is_poisoned((const void *)lifetime->begin))
        return "has been freed, or has gone out of scope";
    if (lifetime->place == HPI_ELSEWHERE)
        return is_unmapped(lifetime) ? freed : NULL;
    return lifetime->place != HPI_IN_FRAME && hpi_chunk_is_freed(lifetime) ? freed : NULL;
}

const char *hpi_lifetime_ending(hpi_lifetime *lifetime, bool thorough)
{
    if (!lifetime->ending)
        lifetime->ending = find_ending(lifetime, thorough);
    return lifetime->ending;
}
