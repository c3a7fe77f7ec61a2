/* An entry is a module and then its key, in a file named by the key's hash. It is written under another name and
 * renamed, so readers need no lock. Nobody reads back what they wrote, which a network file system may show late. */
#define _GNU_SOURCE
#include "cache.h"

#include "compile/compile.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAME_BYTES = 32, DEFAULT_LIMIT = 256 << 20 };

typedef struct entry {
    char name[NAME_BYTES];
    struct timespec used;
    uint64_t bytes;
} entry;

static const char *setting(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

/* A number of bytes, with K, M or G after it if wanted. Anything else is ignored. */
static uint64_t size_limit(void)
{
    static const char units[] = "KMG";
    const char *text = setting("HIPAR_CACHE_SIZE");
    if (!text || *text < '0' || *text > '9')
        return DEFAULT_LIMIT;
    char *end;
    const uint64_t count = strtoull(text, &end, 10);
    const char *unit = *end && !end[1] ? strchr(units, *end) : NULL;
    if (!unit)
        return *end ? DEFAULT_LIMIT : count;
    const int shift = 10 * (int)(unit - units + 1);
    return count > UINT64_MAX >> shift ? UINT64_MAX : count << shift;
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    mkdir(path, 0700);
}

/* Entries are code that will run, so they are in a folder that only this user can change; else the result is -1. */
static int open_cache(const char *folder, bool create)
{
    const char *below = "";
    if (!folder && !(folder = setting("HIPAR_CACHE_DIR"))) {
        below = setting("XDG_CACHE_HOME") ? "/hipar" : "/.cache/hipar";
        folder = setting("XDG_CACHE_HOME") ? setting("XDG_CACHE_HOME") : setting("HOME");
    }
    char path[PATH_MAX];
    if (!folder || !size_limit() ||
        snprintf(path, sizeof path, "%s%s/modules-%u", folder, below, geteuid()) >= PATH_MAX)
        return -1;
    if (create)
        make_folders(path);
    const int cache = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    if (cache < 0 || (fstat(cache, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & 022)))
        return cache;
    close(cache);
    return -1;
}

static void name_entry(const char *key, char name[NAME_BYTES])
{
    snprintf(name, NAME_BYTES, "%016" PRIx64 ".module", hpi_hash(key, strlen(key)));
}

static bool read_entry(int file, const char *key, hpi_bytes *out)
{
    const size_t key_length = strlen(key);
    struct stat status;
    if (fstat(file, &status) != 0 || (size_t)status.st_size <= key_length || status.st_size > INT_MAX)
        return false;
    const hpi_bytes module = {malloc((size_t)status.st_size), (size_t)status.st_size - key_length};
    hpi_image images[2];
    if (module.data && read(file, module.data, (size_t)status.st_size) == status.st_size &&
        memcmp(module.data + module.length, key, key_length) == 0 &&
        hpi_format_read("the cache", module.data, module.length, images, NULL) == HP_OK) {
        futimens(file, NULL);
        *out = module;
        return true;
    }
    free(module.data);
    return false;
}

bool hpi_cache_read(const char *folder, const char *key, hpi_bytes *out)
{
    const int cache = open_cache(folder, false);
    if (cache < 0)
        return false;
    char name[NAME_BYTES];
    name_entry(key, name);
    const int file = openat(cache, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    close(cache);
    if (file < 0)
        return false;
    const bool found = read_entry(file, key, out);
    close(file);
    return found;
}

static int newest_first(const void *left, const void *right)
{
    const struct timespec a = ((const entry *)left)->used, b = ((const entry *)right)->used;
    return a.tv_sec != b.tv_sec ? (a.tv_sec < b.tv_sec) - (a.tv_sec > b.tv_sec)
                                : (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

/* Removes the files used longest ago, until the rest fit in `room`. A draft whose writer died goes the same way. */
static void trim(int cache, uint64_t room)
{
    struct dirent **names;
    const int total = scandirat(cache, ".", &names, NULL, NULL);
    if (total < 0)
        return;
    entry *entries = calloc((size_t)total + 1, sizeof *entries);
    size_t count = 0;
    for (int i = 0; i < total; i++) {
        const char *name = names[i]->d_name;
        struct stat status;
        if (entries && strlen(name) < NAME_BYTES && fstatat(cache, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISREG(status.st_mode)) {
            entries[count] = (entry){.used = status.st_mtim, .bytes = (uint64_t)status.st_size};
            strcpy(entries[count++].name, name);
        }
        free(names[i]);
    }
    free(names);
    if (entries)
        qsort(entries, count, sizeof *entries, newest_first);
    uint64_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if ((kept += entries[i].bytes) > room)
            unlinkat(cache, entries[i].name, 0);
    free(entries);
}

static bool write_draft(int cache, const char *draft, const char *key, const hpi_bytes *module)
{
    const int file = openat(cache, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return false;
    const bool written = write(file, module->data, module->length) == (ssize_t)module->length &&
                         write(file, key, strlen(key)) == (ssize_t)strlen(key);
    return close(file) == 0 && written;
}

void hpi_cache_write(const char *folder, const char *key, const hpi_bytes *module)
{
    const uint64_t bytes = module->length + strlen(key), limit = size_limit();
    struct rlimit largest_file; /* a write past it would end the process */
    uint64_t unique;
    if (bytes > limit || getrlimit(RLIMIT_FSIZE, &largest_file) != 0 || bytes > largest_file.rlim_cur ||
        getrandom(&unique, sizeof unique, 0) != sizeof unique)
        return;
    const int cache = open_cache(folder, true);
    if (cache < 0)
        return;
    char name[NAME_BYTES], draft[NAME_BYTES];
    name_entry(key, name);
    snprintf(draft, sizeof draft, "%016" PRIx64 ".draft", unique);
    trim(cache, limit - bytes);
    if (!write_draft(cache, draft, key, module) || renameat(cache, draft, cache, name) != 0)
        unlinkat(cache, draft, 0);
    close(cache);
}
