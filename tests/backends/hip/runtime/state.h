/* What the fake's parts share. All of it is guarded by one lock, which ENTER takes until the function returns. */
#ifndef FAKE_HIP_STATE_H
#define FAKE_HIP_STATE_H

#include "fake_hip.h"

#include <hipar/abi.h>
#include <stddef.h>

enum { MAX_DEVICES = 4, MAX_GROUP = 1024, DEVICE_BYTES = 1 << 30, HIP_6 = 60000000, HIP_7 = 70000000 };

typedef struct fake_device {
    char processor[16];
    fake_hip_census census;
    bool lost;
} fake_device;

extern fake_device fake_devices[MAX_DEVICES];
extern int fake_device_count, fake_version;
extern bool fake_xnack;
extern _Thread_local int fake_current;

/* ---- calls.c ---- */

hipError_t fake_enter(const char *call);
void fake_leave(const hipError_t *unused);

/* For a call that does its work even when it is made to fail, and ends with `return outcome`. */
#define ENTER_ANYWAY() __attribute__((cleanup(fake_leave))) const hipError_t outcome = fake_enter(__func__)
#define ENTER() \
    ENTER_ANYWAY(); \
    if (outcome != hipSuccess) \
    return outcome
#define REQUIRE(condition, error) \
    do { \
        if (!(condition)) \
            return fake_error(error); \
    } while (0)

/* Notes the thread's last error, and returns it. */
hipError_t fake_error(hipError_t error);
__attribute__((noreturn, format(printf, 1, 2))) void fake_abort(const char *format, ...);
void *fake_calloc(size_t bytes);

/* Handles are zeroed memory. Using one that is not alive aborts. */
void *fake_handle_create(size_t bytes);
void fake_handle_check(const void *handle, const char *what);
void fake_handle_destroy(void *handle);

/* ---- devices.c ---- */

void fake_devices_open(void);

/* A kernel or a copy has gone wrong on `device`. Before HIP 7 that ends the process. */
void fake_fault(int device, const char *what);

/* ---- streams.c ---- */

/* Work. It is copied as `bytes` bytes when a graph is launched, and then freed by free(). */
typedef struct fake_task {
    struct fake_task *next;
    size_t bytes;
    void (*run)(const struct fake_task *task, int device);
    long *users[2]; /* unless NULL, each counts the unfinished tasks that need a module or a graph */
} fake_task;

#define NEW_TASK(type, function, extra_bytes) ((type *)fake_task_create(sizeof(type) + (extra_bytes), function))
fake_task *fake_task_create(size_t bytes, void (*run)(const fake_task *task, int device));
hipError_t fake_submit(hipStream_t stream, fake_task *task);
int fake_stream_device(hipStream_t stream);
void fake_finish_device(int device);

/* ---- memory.c ---- */

/* A module's code and data, which the census leaves out. NULL if the device is full. */
void *fake_allocate_global(int device, size_t bytes);
void fake_release_global(void *address);
bool fake_kernel_reaches(int device, const void *address);

/* An allocation, in the addresses that kernels use. */
typedef struct fake_extent {
    uintptr_t start, bytes;
    bool on_host;
} fake_extent;

/* The one that holds `address`. It has no bytes if the device's kernels cannot reach that. */
fake_extent fake_kernel_extent(int device, const void *address);
/* Kernels find registered memory at another address than the host. This gives the host's. */
void *fake_host_address(const void *address);

/* Device memory can be touched only between these, which nest. */
void fake_memory_open(void);
void fake_memory_close(void);

/* ---- code_object.c ---- */

enum { MAX_ARGUMENTS = 130 };

typedef struct fake_kernel {
    size_t max_group, registers, local_bytes, spill_bytes, block_bytes, argument_count;
    size_t counts_offset; /* of the hidden arguments that describe the grid; zero if there are none */
    struct {
        size_t offset, bytes;
    } arguments[MAX_ARGUMENTS];
} fake_kernel;

/* Zero unless `image` is an AMD code object. */
size_t fake_image_bytes(const void *image);
bool fake_image_fits(const void *image, const char *processor);
bool fake_image_kernel(const void *image, const char *name, fake_kernel *out);
size_t fake_image_loaded_bytes(const void *image);
/* Copies the image's segments to `loaded`, and relocates them. */
void fake_image_load(const void *image, char *loaded);

typedef struct fake_program {
    const void *image;
    char *loaded; /* in device memory */
    size_t loaded_bytes;
    void *decoded; /* the interpreter's */
} fake_program;

/* The symbol's address on the device, or NULL. */
void *fake_program_symbol(const fake_program *program, const char *name, size_t *bytes);

/* ---- modules.c ---- */

struct ihipModuleSymbol_t {
    hipFunction_t next;
    hipModule_t module;
    fake_program *program;
    const void *entry; /* from fake_find_entry() */
    fake_kernel kernel;
    char name[128]; /* for messages */
};

typedef struct fake_launch {
    fake_task task;
    hipFunction_t function;
    unsigned grid[3], shape[3], local_bytes;
    _Alignas(HPI_MAX_ALIGNMENT) char block[];
} fake_launch;

/* How many such groups a compute unit holds at once. */
int fake_residency(int items, size_t local_bytes);

/* ---- What runs a launch: a library has either ../stand_in.c or ../interpreter ---- */

const void *fake_find_entry(fake_program *program, const char *name);
void fake_run(fake_launch *launch, int device);
void fake_forget_program(fake_program *program);

#endif
