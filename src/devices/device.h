/* Devices: a backend and its number for one, found by name. */
#ifndef HIPAR_DEVICES_DEVICE_H
#define HIPAR_DEVICES_DEVICE_H

#include "backends/backend.h"
#include "base/base.h"

#include <stdatomic.h>

struct hp_device {
    hp_device_info info;
    const hpi_backend *backend;
    int index; /* the backend's own */
    atomic_int open_queues;
};

static inline bool hpi_device_is_gpu(const hp_device *device)
{
    return device->info.kind == HP_DEVICE_AMD || device->info.kind == HP_DEVICE_NVIDIA;
}

/* The thread's current GPU, of the first vendor that has any. */
hp_status hpi_device_current_gpu(const char *call, hp_device **out);

/* Fails unless `width` is zero or the device's. */
hp_status hpi_device_check_wave(const char *call, const hp_device *device, int width);

hpi_hints hpi_hints_read(const hp_hint *list, size_t count);

/* Loads hipar-NAME.so, for good. */
hp_status hpi_plugin_load(const char *name, const hpi_backend **out);

/* Whether the vendor's driver shows this process a GPU, asked without hipar's plugin. */
bool hpi_driver_has_gpu(hp_device_kind kind);

#endif
