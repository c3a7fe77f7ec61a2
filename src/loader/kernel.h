/* Kernels as loaded on a device. */
#ifndef HIPAR_LOADER_KERNEL_H
#define HIPAR_LOADER_KERNEL_H

#include "devices/device.h"

#include <stdatomic.h>

typedef struct hpi_label {
    const char *type, *name;
} hpi_label;

/* A kernel always indexes `argument` along `axis` by `index` plus `low`, and plus `high`. abi.h has the special values.
 */
typedef struct hpi_reach {
    const hpi_parameter *parameter;
    int argument, axis, index, bits;
    int64_t low, high;
} hpi_reach;

typedef struct hpi_entry {
    void *function; /* NULL if the kernel lacks this way */
    hpi_kernel_limits limits;
    int resident_groups;
} hpi_entry;

const char *hpi_way_name(enum hpi_way way);

/* Constant once published in its kernel's state. */
typedef struct hpi_loaded {
    struct hpi_loaded *next;
    const hp_device *device;
    uint64_t number; /* no other has had it */
    const hpi_signature *signature;
    const hpi_parameter *parameters;
    const char *name;
    const hpi_module *module; /* NULL if there is none, or it has only the fields of version 1 */
    size_t log_bytes;         /* that a queue must have for its hp_printf */
    hpi_entry entries[HPI_WAYS];
    int shape[3]; /* the kernel's, or the library's choice */
    size_t argument_count, tally_count, block_bytes;
    bool linted, stores_indirectly;
    hpi_reach *reaches;
    size_t reach_count;
    unsigned char takers[HPI_MAX_PARAMETERS]; /* for each argument, the index of its parameter */
    hpi_label labels[];                       /* one for each parameter */
} hpi_loaded;

static inline const hpi_parameter *hpi_parameter_of(const hpi_loaded *kernel, size_t argument)
{
    return &kernel->parameters[kernel->takers[argument]];
}

/* NULL unless `kernel` is one, and is loaded on `device`. */
static inline const hpi_loaded *hpi_kernel_find(const hp_kernel *kernel, const hp_device *device)
{
    if (!kernel || kernel->hpi_magic != HPI_OBJECT_MAGIC || kernel->hpi_version - 1 >= HPI_OBJECT_VERSION)
        return NULL;
    const hpi_loaded *known = __atomic_load_n(((const hpi_kernel_body *)kernel->hpi_body)->state, __ATOMIC_ACQUIRE);
    while (known && known->device != device)
        known = known->next;
    return known;
}

/* Finds `kernel` as loaded on `device`, loading it the first time. */
hp_status hpi_kernel_load(const char *call, const hp_kernel *kernel, const hp_device *device, const hpi_loaded **out);

/* Finds the backend's handle for `module` on `device`, loading it the first time. */
hp_status hpi_module_load(const char *call, const hpi_module *module, const hp_device *device, void **handle);

/* The first image that fits, else the source, else NULL. */
const hpi_image *hpi_module_choose_image(const hpi_module *module, const hp_device *device);

/* What an hpi_module's `owner` points to. It lives until its last holder lets go. */
typedef struct hpi_owner {
    atomic_size_t holders;
    void (*destroy)(struct hpi_owner *owner);
} hpi_owner;

/* NULL is valid for both. */
void hpi_owner_hold(hpi_owner *owner);
void hpi_owner_release(hpi_owner *owner);

/* For kernels made at run time: these free the runtime's state, once no work uses it. Kernels go first. */
void hpi_kernel_unload(const hpi_kernel_body *body);
void hpi_module_unload(const hpi_module *module);

/* Fills the fields of `loaded` that come from `signature` alone. */
hp_status hpi_signature_read(const hpi_signature *signature, hpi_loaded *loaded);

/* Fills the fields of `loaded` that come from the lint. */
hp_status hpi_facts_read(hpi_loaded *loaded);

/* Fails unless the `bytes` at `theirs`, an image's signature, lay out the same arguments as the host's. */
hp_status hpi_signature_compare(const hpi_loaded *loaded, const void *theirs, size_t bytes);

#endif
