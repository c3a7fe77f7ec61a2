/* The HIP backend's own parts. Every file but amd*.c and nvidia*.c is built for both vendors. */
#ifndef HIPAR_HIP_GPU_H
#define HIPAR_HIP_GPU_H

#include "backends/backend.h"

#if !defined(HPI_NVIDIA)
#include <hip/hip_runtime_api.h>
#elif defined(HPI_NVIDIA_HIP_HEADERS)
#include <hipar/target/hip_on_cuda.h>
/* HIP's header shows these only to nvcc. */
#define hipGraphDestroy(...) hipCUDAErrorTohipError(cudaGraphDestroy(__VA_ARGS__))
#define hipGraphExecDestroy(...) hipCUDAErrorTohipError(cudaGraphExecDestroy(__VA_ARGS__))
#define hipGraphLaunch(...) hipCUDAErrorTohipError(cudaGraphLaunch(__VA_ARGS__))
#define hipStreamBeginCapture(...) hipCUDAErrorTohipError(cudaStreamBeginCapture(__VA_ARGS__))
#define hipStreamEndCapture(...) hipCUDAErrorTohipError(cudaStreamEndCapture(__VA_ARGS__))
#else
#include "cuda_names.h"
#endif

#define HPI_HIP_TRY(call) \
    do { \
        const hipError_t hpi_tried = (call); \
        if (hpi_tried != hipSuccess) \
            return hpi_tried; \
    } while (0)

/* For a call whose failure hipar can live with. The program may share the runtime, and must not find that error there.
 */
static inline bool hpi_attempt(hipError_t error)
{
    if (error != hipSuccess)
        (void)hipGetLastError();
    return error == hipSuccess;
}

typedef struct hpi_gpu {
    char name[16], model[256], target[64];
    size_t local_bytes;      /* for one group */
    size_t unit_local_bytes; /* for all the groups on a compute unit */
    size_t cache_line_bytes;
    int unit_items;
    bool lacks_host_atomics;
} hpi_gpu;

/* The launches of a capture, in order, where the vendor lets them be changed. */
typedef struct hpi_nodes {
    void **all;
    size_t count, room;
    bool is_partial;
} hpi_nodes;

typedef struct hpi_graph {
    hipGraphExec_t executable;
    hipGraph_t captured; /* NULL, or what the executable was made from, whose nodes name its launches */
    hpi_nodes nodes;
} hpi_graph;

typedef struct hpi_stream {
    hipStream_t own;
    hipStream_t target; /* of submissions: `own`, or during a capture a stream that nothing else sees */
    bool borrowed;
    bool keeps_data; /* it has had cache set aside */
    hpi_nodes nodes; /* during a capture */
} hpi_stream;

/* A pass, or a piece of one, that the hardware can take. */
typedef struct hpi_grid {
    void *function;
    unsigned groups[3], shape[3];
    unsigned local_bytes;
    void **parameters;
    hpi_hints *hints; /* NULL: none */
    bool follows;     /* an earlier pass, for which it waits by itself */
} hpi_grid;

extern const hpi_services *hpi_core;
extern hpi_gpu hpi_gpus[HPI_MAX_DEVICES];

/* ---- The current device ---- */

typedef struct hpi_visit {
    int device;
    bool switched;
    uintptr_t previous; /* the vendor's own */
} hpi_visit;

hipError_t hpi_visit_enter(int device, hpi_visit *visit);

/* Puts back the caller's device, and turns `error`, met while `doing` something, into a status and a message. */
hp_status hpi_visit_leave(const hpi_visit *visit, hipError_t error, const char *doing);

/* The status of a HIP expression, evaluated with `device` current. */
#define HPI_ON_DEVICE(device, doing, expression) \
    __extension__({ \
        hpi_visit hpi_here; \
        const hipError_t hpi_entered = hpi_visit_enter(device, &hpi_here); \
        hpi_visit_leave(&hpi_here, hpi_entered == hipSuccess ? (expression) : hpi_entered, doing); \
    })

/* The same where nobody can be told of a failure: the thread's message stays as it was. */
#define HPI_QUIETLY_ON_DEVICE(device, expression) ((void)HPI_ON_DEVICE(device, NULL, expression))

/* ---- The table's parts ---- */

void hpi_add_memory_calls(hpi_backend *table);
void hpi_add_borrowing_calls(hpi_backend *table);
void hpi_add_stream_calls(hpi_backend *table);
void hpi_add_kernel_calls(hpi_backend *table);
void hpi_add_launch_calls(hpi_backend *table);
void hpi_add_graph_calls(hpi_backend *table);
void hpi_add_range_calls(hpi_backend *table);

/* The vendor's number for a hint's priority; zero if the device has no such level. */
hipError_t hpi_priority_level(int priority, int *level);

/* ---- What differs between vendors. But for the first six, the device is current. ---- */

typedef struct hpi_vendor_facts {
    const char *name;
    hp_device_kind kind;
    hpi_u32 image_kind;
    int64_t max_grid_items; /* in one launch */
    bool atomics_vary;      /* with the memory that they work on */
} hpi_vendor_facts;

extern const hpi_vendor_facts hpi_vendor;

/* Fills all of `gpu` but its name, model and unit_items. */
hipError_t hpi_vendor_describe(int device, hpi_gpu *gpu);
hipError_t hpi_vendor_enter(hpi_visit *visit);
void hpi_vendor_leave(const hpi_visit *visit);
bool hpi_vendor_image_fits(const char *device_target, const char *image_target);
unsigned hpi_vendor_data_hints(int device);
bool hpi_vendor_trusts_graphs(void);

/* `found` is a hipFunction_t, or if `native` what the program's own runtime found. Gives a function for the calls
 * below, and its limits, readied for all of `local_bytes`. */
hipError_t hpi_vendor_ready(void *found, bool native, size_t local_bytes, void **function, hpi_kernel_limits *limits);
hipError_t hpi_vendor_residency(void *function, int items, size_t local_bytes, int *groups);
hipError_t hpi_vendor_launch(int device, hpi_stream *stream, const hpi_grid *launch);
void hpi_vendor_forget_stream(int device, hpi_stream *stream);

/* The device whose own memory holds `address`; -1 for pinned, managed and unknown memory. `*is_plain`, unless NULL,
 * gets whether that is as hipMalloc() gives it. HPI_UNTOLD_OWNER is for a device that the runtime cannot name. */
enum { HPI_UNTOLD_OWNER = INT32_MAX };
int hpi_vendor_owner(const void *address, bool *is_plain);

/* hipErrorNotSupported: copy a slice at a time. */
hipError_t hpi_vendor_copy_slices(const hpi_copy *copy, hipStream_t stream);

hipError_t hpi_vendor_graph_instantiate(hipGraph_t graph, hipGraphExec_t *out);
/* False if `executable` cannot become `graph`, and must be replaced. */
bool hpi_vendor_graph_update(hipGraphExec_t executable, hipGraph_t graph);
hipError_t hpi_vendor_graph_destroy(hipGraphExec_t executable);

#ifdef HPI_NVIDIA
hipError_t hpi_vendor_graph_change(const hpi_graph *graph, size_t index, const hpi_grid *launch);

/* False if the launch's argument can have no policy in the cache. */
bool hpi_choose_window(int device, hpi_stream *stream, const hpi_hints *hints, CUaccessPolicyWindow *out);
#endif

/* ---- For a hipFunction_t, on either vendor ---- */

hipError_t hpi_function_limits(hipFunction_t function, hpi_kernel_limits *limits);
hipError_t hpi_function_launch(hipStream_t stream, const hpi_grid *launch);

#endif
