#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_UNITS = 1 << 15 };

typedef struct chunk {
    struct chunk *earlier;
    size_t units_left;
    max_align_t units[];
} chunk;

static chunk *latest;

void *need_memory(void *memory)
{
    if (!memory) {
        fputs("hipar-lint: error: out of memory\n", stderr);
        exit(LINT_FAILED);
    }
    return memory;
}

void *allocate_briefly(size_t bytes)
{
    return need_memory(calloc(1, bytes));
}

const char *closed_text(FILE *stream, char **text)
{
    need_memory(fclose(stream) == 0 ? *text : NULL);
    const char *kept = format("%s", *text);
    free(*text);
    return kept;
}

void *allocate(size_t bytes)
{
    const size_t units = bytes / sizeof(max_align_t) + 1;
    if (!latest || latest->units_left < units) {
        const size_t room = units > CHUNK_UNITS ? units : CHUNK_UNITS;
        chunk *fresh = allocate_briefly(sizeof(chunk) + room * sizeof(max_align_t));
        fresh->earlier = latest;
        fresh->units_left = room;
        latest = fresh;
    }
    latest->units_left -= units;
    return latest->units + latest->units_left;
}

void support_release(void)
{
    while (latest) {
        chunk *earlier = latest->earlier;
        free(latest);
        latest = earlier;
    }
}

void *with_room(void *items, size_t count, size_t *capacity, size_t item_bytes)
{
    if (count < *capacity)
        return items;
    *capacity = 2 * count + 3;
    void *larger = allocate(*capacity * item_bytes);
    return count ? memcpy(larger, items, count * item_bytes) : larger;
}

const char *format_list(const char *text, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const size_t bytes = (size_t)vsnprintf(NULL, 0, text, arguments) + 1;
    char *result = allocate(bytes);
    vsnprintf(result, bytes, text, again);
    va_end(again);
    return result;
}

const char *format(const char *text, ...)
{
    va_list arguments;
    va_start(arguments, text);
    const char *result = format_list(text, arguments);
    va_end(arguments);
    return result;
}

bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool is_one_of(const char *word, const char *words)
{
    const size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}
