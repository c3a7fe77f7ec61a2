/* Loading kernels, once for each device. */
#include "kernel.h"

#include <hipar/tuning/gpu.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Whether a program's own HIP code prints is not known, so it always gets a small log. */
enum { LOG_BYTES = 64 << 20, NATIVE_LOG_BYTES = 4 << 20 };

HPI_PROCESS_MUTEX(loading)
static uint64_t loaded_so_far;

static char *symbol_of(const char *prefix, const hpi_loaded *kernel)
{
    const size_t bytes = strlen(prefix) + strlen(kernel->name) + 1;
    char *symbol = malloc(bytes);
    if (symbol)
        snprintf(symbol, bytes, "%s%s", prefix, kernel->name);
    return symbol;
}

static hp_status check_signature(hpi_loaded *kernel, void *module)
{
    const hp_device *device = kernel->device;
    char *symbol = symbol_of("hpi_signature_", kernel);
    void *theirs = NULL;
    size_t bytes = 0;
    hp_status status = symbol ? device->backend->module_read(device->index, module, symbol, &theirs, &bytes)
                              : hpi_fail_memory(kernel->name);
    if (status == HP_OK)
        status = hpi_signature_compare(kernel, theirs, bytes);
    free(theirs);
    free(symbol);
    return status;
}

static hp_status choose_shape(hpi_loaded *kernel)
{
    const hp_device *device = kernel->device;
    const hpi_u32 *fixed = kernel->signature->shape;
    int items = (int)hpi_min(HPI_USUAL_ITEMS, kernel->entries[0].limits.max_group);
    if (items > device->info.wave_width)
        items -= items % device->info.wave_width;
    for (int d = 0; d < 3; d++)
        kernel->shape[d] = fixed[0] ? (int)hpi_max(fixed[d], 1) : d ? 1 : items;
    items = kernel->shape[0] * kernel->shape[1] * kernel->shape[2];
    if (items > kernel->entries[0].limits.max_group)
        return hpi_fail(HP_ERROR_LIMIT, "%s: its group has %d items, but on %s it can have %d", kernel->name, items,
                        device->info.name, kernel->entries[0].limits.max_group);
    return device->backend->kernel_residency(device->index, kernel->entries[0].function, items, 0,
                                             &kernel->entries[0].resident_groups);
}

static hp_status load_entry(const hpi_kernel_body *body, void *module, enum hpi_mapping mapping, hpi_loaded *kernel)
{
    static const char *const prefixes[HPI_MAPPINGS] = {"hpi_entry_", "hpi_entry1_", "hpi_entry2_", "hpi_entry3_"};
    const hp_device *device = kernel->device;
    hpi_entry *entry = &kernel->entries[mapping];
    char *symbol = symbol_of(prefixes[mapping], kernel);
    if (!symbol)
        return hpi_fail_memory(kernel->name);
    const hp_status status =
        device->backend->kernel_load(device->index, module, symbol, body, mapping, &entry->function, &entry->limits);
    free(symbol);
    if (status != HP_OK)
        return hpi_fail(status, "%s: %s", kernel->name, hp_last_error());
    return mapping ? device->backend->kernel_residency(device->index, entry->function, HPI_FORM_ITEMS, 0,
                                                       &entry->resident_groups)
                   : choose_shape(kernel);
}

static hp_status load(const hpi_kernel_body *body, hpi_loaded *kernel)
{
    const hp_device *device = kernel->device;
    HPI_TRY(hpi_signature_read(body->signature, kernel));
    if (hpi_device_is_gpu(device))
        kernel->log_bytes = body->native ? NATIVE_LOG_BYTES : hpi_was_found(kernel, HPI_FOUND_PRINTS) ? LOG_BYTES : 0;
    if (!device->backend->image_kind)
        kernel->traits &= HPI_HAS_NEST;
    void *module = NULL;
    if (device->backend->image_kind && !(body->native && hpi_device_is_gpu(device))) {
        HPI_TRY(hpi_module_load(kernel->name, body->module, device, hpi_was_found(kernel, HPI_FOUND_QUICK), &module));
        HPI_TRY(check_signature(kernel, module));
    }
    for (int mapping = 0; mapping < HPI_MAPPINGS; mapping++)
        if (HPI_BUILDS(kernel->traits, mapping))
            HPI_TRY(load_entry(body, module, mapping, kernel));
    return HP_OK;
}

static void free_loaded(hpi_loaded *kernel)
{
    free(kernel->converted);
    free(kernel);
}

static hp_status load_and_publish(const char *call, const hp_kernel *object, const hp_device *device,
                                  const hpi_loaded **out)
{
    const hpi_kernel_body *body = object->hpi_body;
    const size_t count = body->signature->parameter_count;
    if (count > HPI_MAX_PARAMETERS)
        return hpi_fail(HP_ERROR_LIMIT, "%s: the kernel has %zu parameters, and the limit is %d", call, count,
                        HPI_MAX_PARAMETERS);
    hpi_loaded *kernel = calloc(1, sizeof *kernel + count * sizeof *kernel->labels);
    if (!kernel)
        return hpi_fail_memory(call);
    kernel->device = device;
    kernel->module = body->module;
    const hp_status status = load(body, kernel);
    if (status != HP_OK) {
        free_loaded(kernel);
        return status;
    }
    kernel->number = ++loaded_so_far;
    kernel->next = *body->state;
    __atomic_store_n(body->state, kernel, __ATOMIC_RELEASE);
    *out = kernel;
    return HP_OK;
}

hp_status hpi_kernel_load(const char *call, const hp_kernel *kernel, const hp_device *device, const hpi_loaded **out)
{
    if (!kernel)
        return hpi_fail_null(call, "the kernel");
    if (kernel->hpi_magic != HPI_OBJECT_MAGIC)
        return hpi_fail(HP_ERROR_INVALID, "%s: that is not the address of a kernel", call);
    if (kernel->hpi_version != HPI_OBJECT_VERSION)
        return hpi_fail(HP_ERROR_IMAGE,
                        "%s: the kernel's object has format %u, but hipar %s needs format %d; rebuild it", call,
                        kernel->hpi_version, HPI_VERSION, HPI_OBJECT_VERSION);
    *out = hpi_kernel_find(kernel, device);
    if (*out)
        return HP_OK;
    pthread_mutex_lock(&loading);
    *out = hpi_kernel_find(kernel, device);
    const hp_status status = *out ? HP_OK : load_and_publish(call, kernel, device, out);
    pthread_mutex_unlock(&loading);
    return status;
}

void hpi_kernel_unload(const hpi_kernel_body *body)
{
    for (hpi_loaded *kernel = *body->state, *next; kernel; kernel = next) {
        next = kernel->next;
        free_loaded(kernel);
    }
    *body->state = NULL;
}

const char *hpi_mapping_name(enum hpi_mapping mapping)
{
    static const char *const names[HPI_MAPPINGS] = {"stretches", "cells", "columns", "vectors"};
    return names[mapping];
}
