/* Kernels as loaded on a device. */
#ifndef HIPAR_LOADER_KERNEL_H
#define HIPAR_LOADER_KERNEL_H

#include "devices/device.h"

#include <hipar/facts.h>
#include <stdatomic.h>

typedef struct hpi_label {
    const char *type, *name;
    int argument;                /* the place of the launch's argument that it is from */
    const volatile void *global; /* NULL, or the program's variable that the launch passes for it */
} hpi_label;

typedef struct hpi_entry {
    void *function; /* NULL if the kernel lacks this mapping */
    hpi_kernel_limits limits;
    int resident_groups;
} hpi_entry;

const char *hpi_mapping_name(enum hpi_mapping mapping);

/* Constant once published in its kernel's state. */
typedef struct hpi_loaded {
    struct hpi_loaded *next;
    const hp_device *device;
    uint64_t number; /* no other has had it */
    const hpi_signature *signature;
    const hpi_parameter *parameters;
    const char *name;
    const hpi_module *module; /* NULL if there is none */
    size_t log_bytes;         /* that a queue must have for its hp_printf */
    hpi_entry entries[HPI_MAPPINGS];
    int shape[3]; /* the kernel's, or the library's choice */
    size_t argument_count, tally_count, block_bytes;
    size_t global_count; /* the last of the arguments, which the caller does not pass */
    unsigned traits;     /* the image's, where there is one */
    hpi_facts facts;
    const hpi_access *accesses;
    const hpi_product_bound *products;
    const hpi_link_row *links;
    const char *paths;                        /* of the links, one after another */
    hpi_access *converted;                    /* NULL, or the same, if they came from a stored module's text */
    unsigned char takers[HPI_MAX_PARAMETERS]; /* for each argument, the index of its parameter */
    bool is_factor[HPI_MAX_PARAMETERS];       /* for each argument, whether a product has it */
    hpi_label labels[];                       /* one for each parameter */
} hpi_loaded;

static inline const hpi_parameter *hpi_parameter_of(const hpi_loaded *kernel, size_t argument)
{
    return &kernel->parameters[kernel->takers[argument]];
}

/* Whether a launch must find what the kernel reaches beyond the arguments that it is given. */
static inline bool hpi_is_linked(const hpi_loaded *kernel)
{
    return kernel->global_count || kernel->facts.link_count;
}

/* The elements of a result of which there is one for the launch. */
static inline size_t hpi_result_length(const hpi_parameter *parameter)
{
    return (size_t)hpi_max(parameter->flags >> HPI_RESULT_LENGTH_SHIFT, 1);
}

static inline bool hpi_was_found(const hpi_loaded *kernel, enum hpi_finding finding)
{
    return kernel->facts.findings & finding;
}

#define HPI_EACH_ACCESS(kernel, name) \
    for (const hpi_access *name = (kernel)->accesses; name != (kernel)->accesses + (kernel)->facts.access_count; name++)

/* NULL unless `kernel` is one, and is loaded on `device`. */
static inline const hpi_loaded *hpi_kernel_find(const hp_kernel *kernel, const hp_device *device)
{
    if (!kernel || kernel->hpi_magic != HPI_OBJECT_MAGIC || kernel->hpi_version != HPI_OBJECT_VERSION)
        return NULL;
    const hpi_loaded *known = __atomic_load_n(((const hpi_kernel_body *)kernel->hpi_body)->state, __ATOMIC_ACQUIRE);
    while (known && known->device != device)
        known = known->next;
    return known;
}

/* Finds `kernel` as loaded on `device`, loading it the first time. */
hp_status hpi_kernel_load(const char *call, const hp_kernel *kernel, const hp_device *device, const hpi_loaded **out);

/* Finds the backend's handle for `module` on `device`, loading it the first time. With `is_quick` it is that
 * of the image for quick maths, if there is one. */
hp_status hpi_module_load(const char *call, const hpi_module *module, const hp_device *device, bool is_quick,
                          void **handle);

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

/* Fills the facts of a kernel whose signature has none, from its stored module. */
hp_status hpi_facts_convert(hpi_loaded *loaded);

/* Fails unless the `bytes` at `theirs`, an image's signature, lay out the same arguments as the host's. Takes the
 * image's traits. */
hp_status hpi_signature_compare(hpi_loaded *loaded, const void *theirs, size_t bytes);

#endif
