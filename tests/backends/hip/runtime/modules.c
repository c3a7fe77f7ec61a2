/* Modules, their functions and launches. */
#define _GNU_SOURCE
#include "state.h"

#include <hipar/abi.h>
#include <hipar/facts.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_GRID_YZ = 65536, MAX_GLOBALS = 256, FIRST_WITHOUT_ABORT = 50300000 };

struct ihipModule_t {
    int device;
    const void *image; /* the caller's, which must stay equal to `copy` */
    void *copy;
    hipFunction_t functions;
    void *globals[MAX_GLOBALS];
    int global_count;
    long users;
};

struct ihipModuleSymbol_t {
    hipFunction_t next;
    hipModule_t module;
    const hpi_kernel_body *body; /* the program's, whose CPU code stands in */
    fake_kernel kernel;
};

typedef struct launch {
    fake_task task;
    hipFunction_t function;
    unsigned grid[3], shape[3];
    _Alignas(HPI_MAX_ALIGNMENT) char block[];
} launch;

static void (*launch_watcher)(const unsigned grid[3], const void *first_argument);

void fake_hip_watch_launches(void (*watcher)(const unsigned grid[3], const void *first_argument))
{
    launch_watcher = watcher;
}

hipError_t hipModuleLoadData(hipModule_t *out, const void *image)
{
    ENTER();
    const size_t bytes = fake_image_bytes(image);
    REQUIRE(bytes, hipErrorInvalidImage);
    /* The real runtime reopens a mapped file by its name, which can fail. */
    REQUIRE(!dladdr(image, &(Dl_info){0}), hipErrorFileNotFound);
    const bool fits = fake_image_fits(image, fake_devices[fake_current].processor);
    if (!fits && fake_version < FIRST_WITHOUT_ABORT)
        fake_abort("no code object fits %s", fake_devices[fake_current].processor);
    REQUIRE(fits, hipErrorNoBinaryForGpu);
    hipModule_t module = *out = fake_handle_create(sizeof *module);
    module->device = fake_current;
    module->image = image;
    module->copy = memcpy(fake_calloc(bytes), image, bytes);
    fake_devices[fake_current].census.modules++;
    return hipSuccess;
}

static void check_module(hipModule_t module)
{
    fake_handle_check(module, "module");
    if (module->device != fake_current)
        fake_abort("a module of device %d was used with device %d current", module->device, fake_current);
    if (memcmp(module->image, module->copy, fake_image_bytes(module->copy)) != 0)
        fake_abort("a module's image was freed or changed");
}

hipError_t hipModuleUnload(hipModule_t module)
{
    ENTER_ANYWAY();
    check_module(module);
    if (module->users)
        fake_abort("a module was unloaded while its kernels were running");
    for (hipFunction_t next; module->functions; module->functions = next) {
        next = module->functions->next;
        fake_handle_destroy(module->functions);
    }
    while (module->global_count)
        fake_release_global(module->globals[--module->global_count]);
    fake_devices[module->device].census.modules--;
    free(module->copy);
    fake_handle_destroy(module);
    return outcome;
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t *address, size_t *bytes, hipModule_t module, const char *name)
{
    ENTER();
    check_module(module);
    const void *data = fake_image_data(module->copy, name, bytes);
    REQUIRE(data, hipErrorNotFound);
    REQUIRE(module->global_count < MAX_GLOBALS && (*address = fake_allocate_global(module->device, *bytes)),
            hipErrorOutOfMemory);
    fake_memory_open();
    module->globals[module->global_count++] = memcpy(*address, data, *bytes);
    fake_memory_close();
    return hipSuccess;
}

typedef struct search {
    const char *name;
    const hpi_kernel_body *found;
} search;

/* A kernel's symbol may be hidden, as the library's own are. So this looks through the data that the loader relocated.
 */
static int search_object(struct dl_phdr_info *object, size_t size, void *context)
{
    search *s = context;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
        const uintptr_t begin = object->dlpi_addr + part->p_vaddr, end = begin + part->p_memsz;
        for (uintptr_t at = (begin + 7) & -8UL; part->p_type == PT_GNU_RELRO && at + sizeof(hp_kernel) <= end;
             at += 8) {
            const hp_kernel *kernel = (const hp_kernel *)at;
            if (kernel->hpi_magic != HPI_OBJECT_MAGIC || (uintptr_t)kernel->hpi_body - begin >= end - begin)
                continue;
            const hpi_signature *signature = ((const hpi_kernel_body *)kernel->hpi_body)->signature;
            const hpi_facts *facts =
                (const hpi_facts *)((const hpi_parameter *)(signature + 1) + signature->parameter_count);
            if (strcmp((const char *)((const hpi_access *)(facts + 1) + facts->access_count), s->name) == 0)
                s->found = kernel->hpi_body;
        }
    }
    return s->found != NULL;
}

static const hpi_kernel_body *find_body(const char *entry)
{
    search s = {strchr(entry + strlen("hpi_entry"), '_') + 1, NULL};
    dl_iterate_phdr(search_object, &s);
    return s.found;
}

hipError_t hipModuleGetFunction(hipFunction_t *out, hipModule_t module, const char *name)
{
    ENTER();
    check_module(module);
    fake_kernel kernel;
    REQUIRE(fake_image_kernel(module->copy, name, &kernel), hipErrorNotFound);
    *out = fake_handle_create(sizeof **out);
    **out = (struct ihipModuleSymbol_t){module->functions, module, find_body(name), kernel};
    module->functions = *out;
    return hipSuccess;
}

static size_t attribute_of(const fake_kernel *kernel, hipFunction_attribute attribute)
{
    switch (attribute) {
    case HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
        return kernel->max_group;
    case HIP_FUNC_ATTRIBUTE_NUM_REGS:
        return kernel->registers;
    case HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
        return kernel->local_bytes;
    case HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
        return kernel->spill_bytes;
    default:
        fake_abort("function attribute %d is not modelled", (int)attribute);
    }
}

hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute, hipFunction_t function)
{
    ENTER();
    fake_handle_check(function, "function");
    check_module(function->module);
    *value = (int)attribute_of(&function->kernel, attribute);
    return hipSuccess;
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *groups, hipFunction_t function, int items,
                                                              size_t local_bytes)
{
    ENTER();
    fake_handle_check(function, "function");
    check_module(function->module);
    REQUIRE(items > 0, hipErrorInvalidValue);
    local_bytes += function->kernel.local_bytes;
    const size_t by_items = FAKE_HIP_UNIT_ITEMS / (((size_t)items + 63) / 64 * 64);
    *groups = (int)(by_items * local_bytes > FAKE_HIP_LOCAL_BYTES ? FAKE_HIP_LOCAL_BYTES / local_bytes : by_items);
    return hipSuccess;
}

static void follow_pointer(void *pointer, int device)
{
    void **place = pointer;
    if (*place && !fake_kernel_reaches(device, *place))
        fake_fault(device, "a kernel was given memory that it cannot reach");
    *place = fake_host_address(*place);
}

/* An array's address is that of index zero, which may lie outside it. */
static uintptr_t origin_bytes(const hpi_long_shape *s, hpi_i64 element_bytes)
{
    hpi_i64 bytes = 0;
    for (int d = 0; d < HP_MAX_RANK; d++)
        bytes += s->origin[d] * (d ? s->pitch[d - 1] : element_bytes);
    return (uintptr_t)bytes;
}

/* Checks them, and turns them into the addresses that CPU code needs. */
static void follow_pointers(launch *l, int device)
{
    const hpi_signature *signature = l->function->body->signature;
    const hpi_parameter *parameters = (const hpi_parameter *)(signature + 1);
    const hpi_launch *head = (const hpi_launch *)l->block;
    if (!fake_kernel_reaches(device, head->fault) || (head->scratch && !fake_kernel_reaches(device, head->scratch)))
        fake_fault(device, "a kernel outlived its queue's memory");
    for (const hpi_parameter *p = parameters; p < parameters + signature->parameter_count; p++) {
        hpi_segments *segments = (hpi_segments *)(l->block + p->offset);
        if (p->kind == HPI_POINTER) {
            uintptr_t *address = (uintptr_t *)(l->block + p->offset);
            const bool has_origin = p + 1 < parameters + signature->parameter_count && p[1].kind == HPI_SHAPE &&
                                    p[1].size == sizeof(hpi_long_shape);
            const uintptr_t origin =
                has_origin ? origin_bytes((const hpi_long_shape *)(l->block + p[1].offset), p->size) : 0;
            *address += origin;
            follow_pointer(address, device);
            *address -= origin;
        }
        if (p->kind == HPI_SEGMENTS) {
            follow_pointer(&segments->starts, device);
            segments->ends = fake_host_address(segments->ends);
            follow_pointer(&segments->active, device);
            follow_pointer(&segments->active_count, device);
        }
    }
}

/* CPU code counts groups through the whole range, so each row of this piece of the grid is one run of them. */
static void run_launch(const fake_task *task, int device)
{
    static _Alignas(64) char local[FAKE_HIP_LOCAL_BYTES];
    launch *l = (launch *)task;
    const hpi_launch *head = (const hpi_launch *)l->block;
    fake_handle_check(l->function, "function");
    follow_pointers(l, device);
    hpi_cpu_work work = {l->block,
                         local,
                         {l->grid[0], l->grid[1], l->grid[2]},
                         .shape = {(int)l->shape[0], (int)l->shape[1], (int)l->shape[2]}};
    for (hpi_i64 z = head->base[2]; z < head->base[2] + l->grid[2] && !fake_devices[device].lost; z++) {
        for (hpi_i64 y = head->base[1]; y < head->base[1] + l->grid[1]; y++) {
            work.first = head->base[0] + head->groups[0] * (y + head->groups[1] * z);
            work.last = work.first + l->grid[0];
            l->function->body->cpu[HPI_CPU_BASE](&work);
        }
    }
}

static hipError_t check_sizes(const fake_kernel *kernel, const unsigned grid[3], const unsigned shape[3],
                              size_t local_bytes)
{
    const double items = (double)shape[0] * shape[1] * shape[2], groups = (double)grid[0] * grid[1] * grid[2];
    REQUIRE(items > 0 && groups > 0 && local_bytes <= FAKE_HIP_LOCAL_BYTES, hipErrorInvalidValue);
    REQUIRE(items <= MAX_GROUP && grid[0] <= INT32_MAX && grid[1] <= MAX_GRID_YZ && grid[2] <= MAX_GRID_YZ &&
                items * groups <= UINT32_MAX,
            hipErrorInvalidConfiguration);
    REQUIRE(items <= (double)kernel->max_group, hipErrorLaunchFailure);
    if (local_bytes + kernel->local_bytes > FAKE_HIP_LOCAL_BYTES || kernel->block_bytes > HPI_MAX_BLOCK_BYTES)
        fake_abort("a launch has more local memory or arguments than fit, which the real runtime does not check");
    return hipSuccess;
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x,
                                 unsigned y, unsigned z, unsigned local_bytes, hipStream_t stream, void **arguments,
                                 void **extra)
{
    ENTER();
    const unsigned grid[3] = {grid_x, grid_y, grid_z}, shape[3] = {x, y, z};
    fake_handle_check(function, "function");
    const fake_kernel *kernel = &function->kernel;
    REQUIRE(arguments && !extra, hipErrorInvalidValue);
    REQUIRE(fake_stream_device(stream) == fake_current && function->module->device == fake_current,
            hipErrorInvalidResourceHandle);
    const hipError_t refusal = check_sizes(kernel, grid, shape, local_bytes);
    if (refusal != hipSuccess)
        return refusal;
    fake_devices[fake_current].census.launches++;
    if (launch_watcher) {
        launch_watcher(grid, arguments[0]);
        return hipSuccess;
    }
    if (!function->body || function->body->signature->form == HPI_FORM_SCAN)
        fake_abort("cannot run a scan, or a kernel that the program does not export");
    launch *l = NEW_TASK(launch, run_launch, kernel->block_bytes);
    l->task.users[0] = &function->module->users;
    l->function = function;
    memcpy(l->grid, grid, sizeof grid);
    memcpy(l->shape, shape, sizeof shape);
    for (size_t i = 0; i < kernel->argument_count; i++)
        memcpy(l->block + kernel->arguments[i].offset, arguments[i], kernel->arguments[i].bytes);
    return fake_submit(stream, &l->task);
}

/* No program registers kernels of its own here, so no host stub is known. */

hipError_t hipFuncGetAttributes(struct hipFuncAttributes *attributes, const void *stub)
{
    ENTER();
    return fake_error(hipErrorInvalidDeviceFunction);
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *groups, const void *stub, int items, size_t local_bytes)
{
    ENTER();
    return fake_error(hipErrorInvalidDeviceFunction);
}

hipError_t hipLaunchKernel(const void *stub, dim3 grid, dim3 shape, void **arguments, size_t bytes, hipStream_t stream)
{
    ENTER();
    return fake_error(hipErrorInvalidDeviceFunction);
}
