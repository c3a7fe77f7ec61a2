/* What every part of the core shares: failures, options, devices, and sizes that must not overflow. */
#ifndef HIPAR_CORE_H
#define HIPAR_CORE_H

#include "backend.h"

#include <hipar/hipar.h>

struct hp_device {
    hp_device_info info;
    const hpi_backend *backend;
    int index; /* the backend's own */
};

/* Sets the calling thread's message. The arguments may include hp_last_error(). */
__attribute__((format(printf, 1, 2), cold)) void hpi_set_message(const char *format, ...);

/* Sets the message and gives `status`. A macro, so that the analyser can see that a failure is not HP_OK. */
#define hpi_fail(status, ...) (hpi_set_message(__VA_ARGS__), (status))
#define hpi_fail_null(call, what) hpi_fail(HP_ERROR_INVALID, "%s: %s is NULL", call, what)
#define hpi_fail_memory(call) hpi_fail(HP_ERROR_OUT_OF_MEMORY, "%s: the host is out of memory", call)

/* Returns a failure at once: only for places that hold nothing. */
#define HPI_TRY(call) \
    do { \
        const hp_status hpi_tried = (call); \
        if (hpi_tried != HP_OK) \
            return hpi_tried; \
    } while (0)

extern const hpi_services hpi_core_services;

/* Copies a caller's options, of any version or NULL, into the `size` bytes at `out`. */
hp_status hpi_options_read(const char *call, const void *options, void *out, size_t size);

/* Fills as much of a caller's struct, which starts with its size, as both versions know. */
hp_status hpi_info_write(const char *call, void *out, const void *info, size_t size);

hpi_hints hpi_hints_read(const hp_hint *list, size_t count);

static inline bool hpi_device_is_gpu(const hp_device *device)
{
    return device->info.kind == HP_DEVICE_AMD || device->info.kind == HP_DEVICE_NVIDIA;
}

/* The thread's current GPU, of the first vendor that has any. */
hp_status hpi_device_current_gpu(const char *call, hp_device **out);

/* Fails unless `width` is zero or the device's. */
hp_status hpi_device_check_wave(const char *call, const hp_device *device, int width);

/* The number in the first of the environment's `variables` that holds one. */
long hpi_first_number(const char *const *variables, size_t count, long otherwise);

extern const hpi_backend hpi_host_backend;

/* Finds a file by its path from the plugins' folder. `path` has PATH_MAX bytes. On failure it names that folder. */
bool hpi_find_private_file(const char *relative, char *path);

/* Loads hipar-NAME.so, for good. */
hp_status hpi_plugin_load(const char *name, const hpi_backend **out);

/* Keeps the object that holds this code loaded, since OpenMP's threads and the plugins run it after a dlclose(). */
void hpi_stay_loaded(void);

/* Whether the vendor's driver shows this process a GPU, asked without hipar's plugin. */
bool hpi_driver_has_gpu(hp_device_kind kind);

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
