/* What every part of the runtime shares: failures, sized options, the environment and whole-number arithmetic. */
#ifndef HIPAR_BASE_H
#define HIPAR_BASE_H

#include "process.h"
#include "version.h"

#include <hipar/hipar.h>
#include <stdbool.h>
#include <stdio.h>

/* ---- status.c ---- */

/* Sets the calling thread's message. The arguments may include hp_last_error(). */
__attribute__((format(printf, 1, 2), cold)) void hpi_set_message(const char *format, ...);

/* Sets the message and gives `status`. A macro, so that the analyser can see that a failure is not HP_OK. */
#define hpi_fail(status, ...) (hpi_set_message(__VA_ARGS__), (status))
#define hpi_fail_null(call, what) hpi_fail(HP_ERROR_INVALID, "%s: %s is NULL", call, what)
#define hpi_fail_memory(call) hpi_fail(HP_ERROR_OUT_OF_MEMORY, "%s: the host is out of memory", call)

/* hpi_fail() as a function, for the backends. */
__attribute__((format(printf, 2, 3))) hp_status hpi_fail_with(hp_status status, const char *format, ...);

/* A number for each axis, as in "4 x 5 x 1" or "0, -2, 0". */
typedef struct hpi_list_text {
    char text[24 * HP_MAX_RANK];
} hpi_list_text;
hpi_list_text hpi_say_list(const int64_t *numbers, int count, const char *between);

/* Returns a failure at once: only for places that hold nothing. */
#define HPI_TRY(call) \
    do { \
        const hp_status hpi_tried = (call); \
        if (hpi_tried != HP_OK) \
            return hpi_tried; \
    } while (0)

/* For a statement whose failure is not the caller's. */
#define HPI_KEEPING_MESSAGE(statement) \
    do { \
        char hpi_before[HPI_MESSAGE_BYTES]; \
        snprintf(hpi_before, sizeof hpi_before, "%s", hp_last_error()); \
        statement; \
        hpi_set_message("%s", hpi_before); \
    } while (0)

/* ---- options.c ---- */

/* Copies a caller's options, of any version or NULL, into the `size` bytes at `out`. */
hp_status hpi_options_read(const char *call, const void *options, void *out, size_t size);

/* Fills as much of a caller's struct, which starts with its size, as both versions know. */
hp_status hpi_info_write(const char *call, void *out, const void *info, size_t size);

/* ---- environment.c ---- */

/* The number in the first of the environment's `variables` that holds one. */
long hpi_first_number(const char *const *variables, size_t count, long otherwise);

/* ---- paths.c ---- */

/* Finds a file by its path from the plugins' folder. `path` has PATH_MAX bytes. On failure it names that folder. */
bool hpi_find_private_file(const char *relative, char *path);

/* Keeps the object that holds this code loaded, since OpenMP's threads and the plugins run it after a dlclose(). */
void hpi_stay_loaded(void);

/* ---- Arithmetic ---- */

static inline int64_t hpi_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t hpi_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t hpi_divide_up(int64_t count, int64_t part)
{
    return count / part + (count % part != 0);
}

/* `alignment` is a power of two. */
static inline size_t hpi_align_up(size_t bytes, size_t alignment)
{
    return (bytes + alignment - 1) & ~(alignment - 1);
}

#endif
