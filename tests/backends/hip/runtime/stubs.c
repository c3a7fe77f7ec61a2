/* A program's own kernels, which hipcc's start-up code registers and which are launched by their host stubs. Each
 * device loads a bundle's code object when it first needs it. */
#define _GNU_SOURCE
#include "state.h"

#include <pthread.h>
#include <string.h>

typedef struct bundle {
    const char *bytes;
    hipModule_t modules[MAX_DEVICES];
} bundle;

typedef struct stub {
    struct stub *next;
    const void *address;
    const char *name;
    bundle *home;
    hipFunction_t functions[MAX_DEVICES];
} stub;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static stub *stubs;

/* No header declares these, and the rest of their parameters are not needed. */
void *__hipRegisterFatBinary(const char *const wrapper[2]);
void __hipRegisterFunction(bundle *home, const void *address, const char *name);
void __hipRegisterVar(void);
void __hipUnregisterFatBinary(void);

void *__hipRegisterFatBinary(const char *const wrapper[2])
{
    bundle *added = fake_calloc(sizeof *added);
    added->bytes = wrapper[1];
    return added;
}

void __hipRegisterFunction(bundle *home, const void *address, const char *name)
{
    stub *added = fake_calloc(sizeof *added);
    pthread_mutex_lock(&lock);
    *added = (stub){.next = stubs, .address = address, .name = name, .home = home};
    stubs = added;
    pthread_mutex_unlock(&lock);
}

/* The host cannot name a variable here, and a bundle lasts as long as the process. */
void __hipRegisterVar(void)
{
}

void __hipUnregisterFatBinary(void)
{
}

/* What stands between a launch's angle brackets reaches its stub this way. */
static _Thread_local struct configuration {
    dim3 grid, shape;
    size_t local_bytes;
    hipStream_t stream;
} pushed;

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 shape, size_t local_bytes, hipStream_t stream)
{
    pushed = (struct configuration){grid, shape, local_bytes, stream};
    return hipSuccess;
}

hipError_t __hipPopCallConfiguration(dim3 *grid, dim3 *shape, size_t *local_bytes, hipStream_t *stream)
{
    *grid = pushed.grid, *shape = pushed.shape, *local_bytes = pushed.local_bytes, *stream = pushed.stream;
    return hipSuccess;
}

/* After a magic text and a count, each entry has its offset, its size, and its name with that name's length. */
static const void *copy_image(const char *bytes, const char *processor)
{
    enum { MAGIC_BYTES = 24 };
    uint64_t count, entry[3];
    memcpy(&count, bytes + MAGIC_BYTES, sizeof count);
    for (const char *at = bytes + MAGIC_BYTES + sizeof count; count--; at += sizeof entry + entry[2]) {
        memcpy(entry, at, sizeof entry);
        if (memmem(at + sizeof entry, entry[2], processor, strlen(processor)))
            return memcpy(fake_calloc(entry[1]), bytes + entry[0], entry[1]);
    }
    fake_abort("the program has no code for %s", processor);
}

static hipError_t refuse_stub(void)
{
    ENTER();
    return fake_error(hipErrorInvalidDeviceFunction);
}

static hipError_t load_stub(stub *s, int device)
{
    hipModule_t *module = &s->home->modules[device];
    const hipError_t error =
        *module ? hipSuccess : hipModuleLoadData(module, copy_image(s->home->bytes, fake_devices[device].processor));
    return error != hipSuccess ? error : hipModuleGetFunction(&s->functions[device], *module, s->name);
}

static hipError_t find_function(const void *address, hipFunction_t *out)
{
    int device;
    pthread_mutex_lock(&lock);
    stub *s = stubs;
    while (s && s->address != address)
        s = s->next;
    hipError_t error = s ? hipGetDevice(&device) : refuse_stub();
    if (s && error == hipSuccess && !s->functions[device])
        error = load_stub(s, device);
    *out = s && error == hipSuccess ? s->functions[device] : NULL;
    pthread_mutex_unlock(&lock);
    return error;
}

hipError_t hipFuncGetAttributes(struct hipFuncAttributes *attributes, const void *address)
{
    hipFunction_t function;
    const hipError_t error = find_function(address, &function);
    if (function)
        *attributes = (struct hipFuncAttributes){.maxThreadsPerBlock = (int)function->kernel.max_group,
                                                 .numRegs = (int)function->kernel.registers,
                                                 .sharedSizeBytes = function->kernel.local_bytes,
                                                 .localSizeBytes = function->kernel.spill_bytes};
    return error;
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *groups, const void *address, int items, size_t local_bytes)
{
    hipFunction_t function;
    const hipError_t error = find_function(address, &function);
    return function ? hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(groups, function, items, local_bytes) : error;
}

hipError_t hipLaunchKernel(const void *address, dim3 grid, dim3 shape, void **arguments, size_t local_bytes,
                           hipStream_t stream)
{
    hipFunction_t function;
    const hipError_t error = find_function(address, &function);
    return function ? hipModuleLaunchKernel(function, grid.x, grid.y, grid.z, shape.x, shape.y, shape.z,
                                            (unsigned)local_bytes, stream, arguments, NULL)
                    : error;
}
