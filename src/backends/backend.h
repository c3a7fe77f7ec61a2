/* The backend table: all that the runtime knows of a backend, and all that a backend knows of the runtime.
 *
 * The runtime checks every argument, so a backend trusts what it gets: no size or grid is zero. A backend that fails
 * returns what services->fail() returns, and leaves its outputs alone. Nothing that a call is given outlives the call,
 * except the memory that copies and kernels address, a kernel's body, and a module's image.
 *
 * Any thread may call. Calls that submit to one stream (copy, fill, launch, event_record, stream_follow) and
 * stream_report come one at a time; stream_wait, event_wait and event_query may run beside them. */
#ifndef HIPAR_BACKEND_H
#define HIPAR_BACKEND_H

#include "base/process.h"
#include "base/version.h"

#include <hipar/buffer.h>
#include <hipar/passes.h>
#include <hipar/segments.h>
#include <stdbool.h>

enum { HPI_MAX_DEVICES = 64, HPI_BUFFER_ALIGNMENT = 256 };

typedef struct hpi_services {
    /* Sets the calling thread's message, and returns `status`. */
    hp_status (*fail)(hp_status status, const char *format, ...) __attribute__((format(printf, 2, 3)));
} hpi_services;

/* Of each `period` bytes from a region's beginning, only the first `length` belong to it. */
typedef struct hpi_stripe {
    size_t period, length;
} hpi_stripe;

/* The addresses from `begin` to `end` - 1 that lie in all the stripes. Only a box with gaps has any. Each period is a
 * multiple of the one before. */
typedef struct hpi_region {
    uintptr_t begin, end;
    size_t stripe_count;
    hpi_stripe stripes[HP_MAX_RANK - 1];
} hpi_region;

enum hpi_binding_kind {
    HPI_BINDING_BUFFER = 1,  /* a buffer or view: an argument, a named use, or an array of the segments */
    HPI_BINDING_POINTER = 2, /* from hp_arg_pointer(), and not NULL: only region.begin is known */
    HPI_BINDING_LOCAL = 3,   /* the region holds offsets in the group's run-time-sized local memory */
    HPI_BINDING_SCRATCH = 4, /* the library's own, for the queue or the segments */
    HPI_BINDING_LINK = 5,    /* a mirror that pointers lead to, under their path; with no access, it is only named */
    HPI_BINDING_STRAY = 6    /* a pointer that leads to no buffer, under its path: only region.begin is known */
};

/* Memory that a piece of work may touch. An empty buffer has an empty region at address zero. */
typedef struct hpi_binding {
    const char *name; /* lives as long as the kernel */
    enum hpi_binding_kind kind;
    unsigned flags; /* hpi_parameter_flag */
    size_t element_bytes;
    hpi_region region;
    struct hpi_history *history; /* the runtime's own */
} hpi_binding;

/* `slices` of `rows` of `width` bytes. Each side is memory from this backend's allocate(), or any host memory.
 * Pitches are always filled in, and a slice pitch is a multiple of its row pitch. */
typedef struct hpi_copy {
    void *to;
    const void *from;
    size_t width, rows, slices;
    hp_pitch to_pitch, from_pitch;
} hpi_copy;

/* What a queue, a buffer or a launch wishes for. */
typedef struct hpi_hints {
    unsigned wanted;  /* hp_hint_key, of all but the data */
    unsigned applied; /* the backend adds the keys that it acts on */
    int priority;     /* INT_MAX for HP_HINT_LOW_LATENCY */
    int occupancy;
    unsigned data_keys; /* of the one argument that a launch's cache policy is for */
    uintptr_t data_begin, data_end;
} hpi_hints;

enum {
    HPI_HINTS_URGENT = HP_HINT_PRIORITY | HP_HINT_LOW_LATENCY,
    HPI_HINTS_KEEP = HP_HINT_LOW_TRAFFIC | HP_HINT_LOW_LATENCY,
    HPI_HINTS_DATA = HPI_HINTS_KEEP | HP_HINT_HIGH_BANDWIDTH
};

/* One run of a kernel's entry point. */
typedef struct hpi_pass {
    enum hpi_pass_kind kind;
    int64_t grid[3]; /* any size: the backend splits what its hardware cannot take */
} hpi_pass;

/* An argument whose buffer has a shape, in whose indices a report names its elements. */
typedef struct hpi_shaped {
    size_t binding;
    const hp_shape *shape;
} hpi_shaped;

/* A launch that is checked and planned: passes over one block of arguments. */
typedef struct hpi_dispatch {
    void *function; /* from kernel_load() */
    const char *name;
    const hpi_signature *signature; /* lives as long as the kernel */
    hpi_launch *block;              /* aligned to 16, with `base` zero; a backend that changes `base` zeroes it again */
    size_t block_bytes;
    int shape[3];
    int pass_count;
    hpi_pass passes[HPI_MAX_PASSES];
    size_t local_bytes; /* run-time-sized */
    size_t static_local_bytes;
    size_t stack_bytes; /* of a CPU entry; zero if unknown */
    bool is_uneven;     /* on a CPU: groups may differ in their work, and any thread may run any */
    hpi_binding *bindings;
    size_t binding_count;
    size_t shaped_count;
    hpi_hints hints;

    /* The runtime's own. */
    const struct hpi_loaded *kernel;
    enum hpi_mapping mapping;
    const hpi_bounds *bounds;          /* of the request's range */
    const struct hp_arg *args;         /* the request's, while it is prepared */
    int64_t results;                   /* elements that an HPI_EACH_RESULT parameter receives */
    size_t result_count, result_bytes; /* of the arguments that go to the host */
    size_t scratch_bytes;
    bool zero_scratch, is_counted;
    hp_segments *segments;
    bool partitions;     /* the passes rewrite the segments' partition */
    uint64_t kept_stamp; /* which the segments then get */

    hpi_shaped shaped[HPI_MAX_PARAMETERS]; /* last, since most of it is never touched */
} hpi_dispatch;

typedef struct hpi_kernel_limits {
    int max_group;
    int registers;
    size_t static_local_bytes, spill_bytes;
} hpi_kernel_limits;

/* What a backend finds of the program's own memory. */
typedef struct hpi_adopted {
    void *token;
    ptrdiff_t shift; /* from the host's address to the one that kernels use */
    bool is_foreign; /* to the device: it may be the host's, or managed, or fine-grained */
} hpi_adopted;

/* `device` is an index below the count from open(). Streams, events, modules and functions are the backend's own. */
typedef struct hpi_backend {
    const char *version; /* HPI_VERSION; first, so that every version can read it */
    hpi_u32 image_kind;  /* zero: kernels run their CPU entries, and the four module calls are NULL */
    bool synchronous;    /* work is done when its call returns, and the host can address all memory */

    /* Called once. Describes 1 to HPI_MAX_DEVICES devices, with strings that live for good, or fails and says why:
     * with HP_ERROR_NO_DEVICE only if all is well but there is none.
     * A name is the backend's, then for all but the host a colon and a number. */
    hp_status (*open)(const hpi_services *services, hp_device_info *devices, int *count);

    /* Aligned to HPI_BUFFER_ALIGNMENT. Pinned memory has one address for the host and kernels. The runtime releases
     * memory only after waiting for the work that it knows to use it. */
    hp_status (*allocate)(int device, hp_memory memory, size_t bytes, void **out);
    void (*release)(int device, hp_memory memory, void *address);
    /* May be NULL. The host may write this memory unseen: it is pinned, or was handed off for writing. */
    void (*expose)(int device, void *address, size_t bytes);
    /* May be NULL. The allocation at `address` is a mirror's. For kernels that are submitted from now on, only the
     * addresses of `newer` differ from the host side, and the device's or else the host's are the newer ones. */
    void (*guard)(int device, void *address, const hpi_region *newer, bool on_device);

    hp_status (*stream_create)(int device, void **out);
    void (*stream_destroy)(int device, void *stream); /* after stream_wait() */
    /* Finishes all submitted work. Fails only if the device does: the runtime also waits where it can tell nobody. */
    hp_status (*stream_wait)(int device, void *stream);
    /* May be NULL, and the next with it. Fails once for what finished work did wrong, and gives the first and last
     * tickets of such work. */
    hp_status (*stream_report)(int device, void *stream, uint64_t *first, uint64_t *last);
    /* Work that is submitted from now on has this ticket. */
    void (*stream_number)(int device, void *stream, uint64_t ticket);
    /* Later work on `stream` starts after the point that `event`, of any device of this backend, marks now.
     * The event may then be recorded again or destroyed. */
    hp_status (*stream_follow)(int device, void *stream, void *event);

    /* An event is recorded before any other use, and may outlive its stream. */
    hp_status (*event_create)(int device, bool timed, void **out);
    void (*event_destroy)(int device, void *event);
    hp_status (*event_record)(int device, void *stream, void *event);
    hp_status (*event_wait)(int device, void *event);
    hp_status (*event_query)(int device, void *event, bool *done);                   /* a loop that polls must end */
    hp_status (*event_elapsed)(int device, void *start, void *end, double *seconds); /* both are complete */

    hp_status (*copy)(int device, void *stream, const hpi_copy *copy);
    hp_status (*fill)(int device, void *stream, void *to, size_t bytes, const void *pattern, size_t pattern_bytes);
    /* Called for each of the dispatch's passes in turn, with its kind in the block. */
    hp_status (*launch)(int device, void *stream, hpi_dispatch *dispatch, const hpi_pass *pass);

    /* Asked only about images of `image_kind`. The runtime loads the first that fits, once for each device. */
    bool (*image_fits)(int device, const hpi_image *image);
    hp_status (*module_load)(int device, const hpi_image *image, void **out);
    void (*module_unload)(int device, void *module);
    /* Gives the whole of the data called `symbol`, in memory that the runtime passes to free(). */
    hp_status (*module_read)(int device, void *module, const char *symbol, void **data, size_t *bytes);

    /* Finds the entry point of a mapping, called `symbol`, and readies it for all the device's local memory.
     * The function lives as long as its module, which is NULL where `image_kind` is zero, and on a GPU for a kernel
     * with a `native` part. */
    hp_status (*kernel_load)(int device, void *module, const char *symbol, const hpi_kernel_body *body,
                             enum hpi_mapping mapping, void **function, hpi_kernel_limits *limits);
    /* How many groups of `items` fit on one compute unit at once. */
    hp_status (*kernel_residency)(int device, void *function, int items, size_t local_bytes, int *groups);

    /* ---- Each of the rest may be NULL ---- */

    /* Readies the program's own memory for copies and kernels, until disown(), which gets the token back. */
    hp_status (*adopt)(int device, hp_memory memory, void *address, size_t bytes, hpi_adopted *out);
    void (*disown)(int device, void *token); /* not called for a NULL token */
    /* Whether atomics reach pinned memory. If this is given, a launch's tag says where it may write. */
    bool (*carries_atomics)(int device);

    /* A GPU backend has all from here on, and its events are the vendor's own. */
    int (*current_device)(void);        /* the calling thread's */
    unsigned (*data_hints)(int device); /* the keys that it acts on for an argument */
    hp_status (*stream_create_hinted)(int device, hpi_hints *hints, void **out);
    hp_status (*stream_borrow)(int device, void *native, void **out);
    void *(*stream_native)(void *stream);
    int (*unit_items)(int device); /* that a compute unit holds at once */

    /* Nested ranges of the calling thread's time, for the vendor's profiler. ranges_open() comes first, unless NULL. */
    hp_status (*ranges_open)(void);
    void (*range_begin)(const char *name);
    void (*range_end)(void);

    /* Between graph_begin() and graph_end(), copies, fills and launches on `stream` are captured and do not run.
     * graph_begin() fails where graphs are not trusted. graph_end() makes `*graph`, or updates it if it is not NULL;
     * if it fails, `*graph` is fit only to be destroyed. All but graph_destroy() submit to the stream. */
    hp_status (*graph_begin)(int device, void *stream);
    hp_status (*graph_end)(int device, void *stream, void **graph);
    hp_status (*graph_launch)(int device, void *stream, void *graph);
    /* May be NULL. Makes the graph's launch number `index`, of `count`, this pass of the same function. It may fail. */
    hp_status (*graph_change)(int device, void *graph, size_t index, size_t count, hpi_dispatch *dispatch,
                              const hpi_pass *pass);
    void (*graph_destroy)(int device, void *graph); /* safe while it runs */
} hpi_backend;

/* The one backend inside the library. */
extern const hpi_backend hpi_host_backend;

/* A plugin is hipar-NAME.so, in a folder called hipar beside the library. It exports this alone, and imports nothing
 * from the library. */
__attribute__((visibility("default"))) const hpi_backend *hpi_plugin(void);

#endif
