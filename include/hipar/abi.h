/* What a kernel object holds, and what a launch hands to a kernel: the contract between the kernel language,
 * hipar-cc and the runtime. Programs use only the hp_ names; every hpi_ name is private.
 *
 * Objects and stored modules depend on these layouts and numbers. So a change needs a new HPI_OBJECT_VERSION, which
 * refuses the old objects, and a reader for the old modules. The header includes nothing, since run-time compilers have
 * no standard headers. Targets are LP64. */
#ifndef HIPAR_ABI_H
#define HIPAR_ABI_H

typedef unsigned int hpi_u32;
typedef unsigned long hpi_u64;
typedef long hpi_i64;

/** A kernel, as HP_KERNEL defines it and HP_DECLARE_KERNEL declares it. Use only its address. */
typedef struct hp_kernel {
    hpi_u32 hpi_magic;
    hpi_u32 hpi_version;
    const void *hpi_body; /* an hpi_kernel_body */
} hp_kernel;

/* A kernel is two equal objects. One has its name. The other is protected, and is the one that code for a shared
 * library uses, so that it gets the library's own where another has a kernel of that name. A program cannot use it,
 * since a program copies the data that it takes from libraries. */
#define HPI_OWN_LABEL(name) HPI_OWN_LABEL_(name)
#define HPI_OWN_LABEL_(name) __asm__(#name "__hpi_if_missing_rebuild")
#if defined(__PIC__) && !defined(__PIE__)
#define HPI_KERNEL_LABEL HPI_OWN_LABEL
#define HPI_TWIN_LABEL(name) __asm__(#name)
#define HPI_KERNEL_VISIBILITY HPI_PROTECTED
#define HPI_TWIN_VISIBILITY
#else
/* Fortran declares a kernel as a procedure, and gcc's -flto refuses a name that is both that and data. With a blank,
 * the name is another to gcc, and the same to the assembler. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__EDG__) && !defined(__NVCOMPILER)
#define HPI_KERNEL_LABEL(name) HPI_BLANK_LABEL(name)
#define HPI_BLANK_LABEL(name) __asm__(" " #name)
#else
#define HPI_KERNEL_LABEL(name)
#endif
#define HPI_TWIN_LABEL HPI_OWN_LABEL
#define HPI_KERNEL_VISIBILITY
#define HPI_TWIN_VISIBILITY HPI_PROTECTED
#endif

/** HP_DECLARE_KERNEL(name) declares a kernel that HP_KERNEL defines in another file. Given all of HP_KERNEL's
 *  arguments, after <hipar/shared.h>, it also lets the compiler check hp_call(), and the definition. */
#define HP_DECLARE_KERNEL(...) \
    HPI_HEAD_OR_NOT(HPI_AFTER_FIRST(__VA_ARGS__, HPI_NO_HEAD, ~)(), HPI_DECLARE_HEAD, ~) \
    (__VA_ARGS__) HPI_DECLARE_NAME(__VA_ARGS__, ~)
#define HPI_AFTER_FIRST(first, second, ...) second
#define HPI_HEAD_OR_NOT(...) HPI_AFTER_FIRST(__VA_ARGS__)
#define HPI_NO_HEAD() ~, HPI_DECLARE_NOTHING
#define HPI_DECLARE_NOTHING(...)
#if defined(HPI_IMAGE) || defined(__CUDACC_RTC__)
#define HPI_DECLARE_NAME(name, ...) \
    namespace hpi_kernels { \
    extern const hp_kernel name; \
    } \
    static_assert(true)
#elif defined(__cplusplus)
#define HPI_DECLARE_NAME(name, ...) extern "C" const hp_kernel name HPI_KERNEL_LABEL(name)
#else
#define HPI_DECLARE_NAME(name, ...) extern const hp_kernel name HPI_KERNEL_LABEL(name)
#endif

enum { HP_MAX_RANK = 6 };

/** The indices of an array, x varying fastest, and the bytes from one row, and one slice, to the next. Fields that are
 *  left zero give a packed array of up to three axes whose indices start at zero. */
typedef struct hp_shape {
    hpi_i64 nx, ny, nz;
    hpi_i64 row_bytes, slice_bytes;
    hpi_i64 outer[3], outer_bytes[3]; /* the extents and pitches of the axes after z, as far as `rank` */
    hpi_i64 origin[HP_MAX_RANK];      /* the first index along each axis */
    int rank;
} hp_shape;

/* An array argument's shape, as the block carries it. */
typedef struct hpi_long_shape {
    /* What a nest's thread reads comes first, so that it shares a cache line with the pointer. */
    int row_bytes;             /* the first pitch, where it fits */
    int rows[HP_MAX_RANK - 2]; /* in one step along each axis from z on; zero if too many */
    int rank;
    hpi_i64 ahead;                  /* where a tile fetches the cell of index zero ahead from, or 0 */
    hpi_i64 pitch[HP_MAX_RANK - 1]; /* in bytes, from y on */
    hpi_i64 count[HP_MAX_RANK], origin[HP_MAX_RANK];
} hpi_long_shape;

/* The same, where long ones would not fit in the block. The last two axes have no gaps. */
typedef struct hpi_short_shape {
    int count[3], origin[3];
    hpi_u32 row_units; /* a unit is the element's alignment */
    int slice_rows;
    unsigned short block_slices, rank; /* the first is zero where a block is the array's own slices */
    short outer_count[3], outer_origin[3];
} hpi_short_shape;

enum {
    HPI_OBJECT_MAGIC = 0x4b504948,
    HPI_OBJECT_VERSION = 3,
    HPI_LAUNCH_TAG = 0x4c504948,
    HPI_MAX_GROUP = 1024, /* items in a group, on every device */
    HPI_MAX_GROUP_Z = 64,
    HPI_MAX_BLOCK_BYTES = 4096,
    HPI_MAX_PARAMETERS = 192,
    HPI_MAX_ALIGNMENT = 16, /* of a parameter; also the least alignment of a run-time-sized local array */
    HPI_FAULT_TEXT = 508,
    HPI_SEGMENT_TILE = 2048, /* segments plus entries that a GPU group takes at a time */
    HPI_SEGMENT_SHARES = 1024
};

/* ---- Signatures ---- */

enum hpi_parameter_kind {
    HPI_VALUE = 1,    /* the value itself */
    HPI_POINTER = 2,  /* a device pointer; for an array or a scan, the address that index zero has or would have */
    HPI_LOCAL = 3,    /* an hpi_u32: the array's byte offset in the group's run-time-sized local memory */
    HPI_SHAPE = 4,    /* the hpi_long_shape or hpi_short_shape of the pointer before it; takes no argument */
    HPI_SEGMENTS = 5, /* an hpi_segments, from the launch's range; takes no launch argument */
    HPI_COPIES = 6,   /* the hpi_copies of the array before it; takes no launch argument */
    HPI_GLOBAL_COPY = HPI_VALUE,
    HPI_GLOBAL_POINTER = HPI_POINTER
};

/* How a number converts at launch, or which of hipar's own structs a type is. The width is the parameter's size. */
enum hpi_number_kind {
    HPI_NOT_A_NUMBER = 0,
    HPI_SIGNED = 1,
    HPI_UNSIGNED = 2,
    HPI_REAL = 3,
    HPI_BOOLEAN = 4,
    HPI_COMPLEX = 5,
    HPI_INDEXED_INT = 6,
    HPI_INDEXED_INT64 = 7,
    HPI_INDEXED_FLOAT = 8,
    HPI_INDEXED_DOUBLE = 9,
    HPI_HALF = 10,
    HPI_BFLOAT16 = 11
};

enum hpi_parameter_flag {
    HPI_READS = 1,
    HPI_WRITES = 2,
    HPI_ALIASED = 4,              /* may overlap another aliased parameter */
    HPI_ONE_RESULT = 8,           /* the library stores one element here */
    HPI_EACH_RESULT = 16,         /* the library stores an element here for each element of the range */
    HPI_TALLIED = 32,             /* of a binding: it holds a worker's hpi_copies */
    HPI_IS_GLOBAL = 2048,         /* the launch adds this argument, from the module's hpi_global of the same type */
    HPI_RESULT_LENGTH_SHIFT = 16, /* from this bit on lie the elements of a result that is an array */
    HPI_HINT_STREAMING = 256,
    HPI_HINT_REUSED = 512,
    HPI_HINT_LOW_LATENCY = 1024
};

/* One parameter of the entry point, after the hpi_launch that comes first. */
typedef struct hpi_parameter {
    hpi_u32 kind, flags;
    hpi_u32 offset; /* in the argument block */
    hpi_u32 number;
    hpi_u32 size, alignment; /* of a value; of the element, for a pointer or local array; of the index, for segments */
} hpi_parameter;

enum hpi_form {
    HPI_FORM_GROUP = 1, /* HP_GROUP */
    HPI_FORM_RANGE = 2, /* HP_RANGE */
    HPI_FORM_SCAN = 3,  /* HP_RANGE with a scan */
    HPI_FORM_SEGMENTS = 4,
    HPI_FORM_SELECT = 5, /* HP_RANGE with HP_SELECT */
    HPI_FORM_SWEEP = 6   /* HP_RANGE with an ordered axis */
};

/* A sweep has no vectors, and its order lies among its traits in the place of their cells. */
#define HPI_ORDER(axis, downwards) (2 * (axis) + (downwards))
#define HPI_ORDER_IN(traits) ((int)(traits) >> HPI_VECTOR_CELLS_SHIFT)
#define HPI_ORDERED_AXIS(order) ((order) / 2)
#define HPI_RUNS_DOWNWARDS(order) ((order) % 2 != 0)

enum hpi_trait {
    HPI_HAS_NEST = 1,  /* an hpi_nest follows the hpi_launch. Without one, a range has three axes that start at zero */
    HPI_HAS_TILES = 2, /* it can be mapped by cells and by columns */
    HPI_HAS_VECTORS = 4,     /* and by vectors */
    HPI_HAS_FACTS = 8,       /* the table of facts.h follows the parameters */
    HPI_SPARES_COLUMNS = 16, /* its images leave that entry point empty, since the body would not gain from it */
    HPI_SPARES_VECTORS = 32,
    HPI_HAS_CELL_GRID = 64,    /* it can be mapped by cells, and takes an hpi_cell_grid for that */
    HPI_HAS_WHOLE_PASS = 128,  /* a reduction that can run as HPI_PASS_WHOLE */
    HPI_VECTOR_CELLS_SHIFT = 8 /* the cells of one vector lie from this bit on */
};

/* The mappings, by which a range's cells go to threads. Each has an entry point: hpi_entry_NAME, hpi_entry1_NAME and so
 * on.
 */
enum hpi_mapping { HPI_BY_STRETCH = 0, HPI_BY_CELL = 1, HPI_BY_COLUMN = 2, HPI_BY_VECTOR = 3, HPI_MAPPINGS = 4 };

/* Whether images with such traits have code for a mapping. */
#define HPI_BUILDS(traits, mapping) \
    ((mapping) == HPI_BY_STRETCH || ((mapping) == HPI_BY_CELL && ((traits) & (HPI_HAS_TILES | HPI_HAS_CELL_GRID))) || \
     ((mapping) == HPI_BY_COLUMN && ((traits) & (HPI_HAS_TILES | HPI_SPARES_COLUMNS)) == HPI_HAS_TILES) || \
     ((mapping) == HPI_BY_VECTOR && ((traits) & (HPI_HAS_VECTORS | HPI_SPARES_VECTORS)) == HPI_HAS_VECTORS))

/* A signature is this head, then its parameters, then its facts, then text: the kernel's name, and each parameter's
 * type and name, each ending in NUL. It holds no pointer, and every compiler emits its own: a GPU or check image
 * exports it as hpi_signature_NAME beside the entry point hpi_entry_NAME. Only an image's has the traits of the
 * mappings. Otherwise, two signatures whose heads or parameters differ come from compilers that disagree about a type.
 */
typedef struct hpi_signature {
    hpi_u32 bytes;
    hpi_u32 form;
    unsigned short dimensions; /* indices that HP_RANGE names; else 0 */
    unsigned short traits;
    hpi_u32 shape[3];      /* zeros: the launch or the library chooses */
    hpi_u32 cover[3];      /* elements that a group covers; zeros: one an item */
    hpi_u32 partial_bytes; /* scratch for each worker; zero unless the kernel reduces or scans */
    hpi_u32 parameter_count;
} hpi_signature;

/* ---- Launches ---- */

/* A failed assertion, in memory that the host reads after waiting. `text` is complete once `raised` is set. */
typedef struct hpi_fault {
    hpi_u32 raised;
    char text[HPI_FAULT_TEXT];
    hpi_u32 logged; /* the gate's `log_used` is not zero */
} hpi_fault;

enum hpi_printed_kind {
    HPI_PRINTED_END = 0,
    HPI_PRINTED_NARROW = 1, /* an integer of up to 32 bits, extended as its type says */
    HPI_PRINTED_WIDE = 2,
    HPI_PRINTED_REAL = 3,
    HPI_PRINTED_POINTER = 4,
    HPI_PRINTED_LOST = 5 /* in a log: this record, and all later ones, did not fit */
};

/* A value for hp_printf. A list of them ends in HPI_PRINTED_END. A record of a GPU's log is such a list, whose end
 * holds the record's bytes, a multiple of 16; then the format and the text of each %s, each ending in NUL. */
typedef struct hpi_printed {
    hpi_u64 kind;
    union {
        hpi_i64 integer;
        double real;
        const volatile void *pointer;
    } as;
} hpi_printed;

/* A queue's own, in device memory. The first item to set `claimed` fills the record; the runtime clears both. */
typedef struct hpi_fault_gate {
    hpi_u32 claimed;
    hpi_u32 arrived; /* the workers of a whole pass that have left their partials; zero between launches */
    hpi_fault *record;
    /* Where kernels run on the host's processors. */
    void (*print)(struct hpi_fault_gate *gate, const char *format, const hpi_printed *values);
    /* On a GPU. `log_used` counts the records that did not fit too. */
    char *log;
    hpi_u64 log_bytes, log_used;
} hpi_fault_gate;

/* The start of every argument block. Parameters follow at their offsets; passes.h explains the passes and scratch.
 *
 * HPI_FORM_GROUP has `groups` groups over `extent` elements. The range forms flatten: groups[0] is the product of
 * `extent` over `cover`, rounded up, and groups[1] and [2] are 1. A scan's `cover` is its signature's; a range's may be
 * any multiple of its shape up to the signature's, which spreads small ranges over more groups. A sweep's groups
 * share out its lines. On a CPU, a nest's `cover` is the length of a piece, and its groups share out the pieces. */
typedef struct hpi_launch {
    hpi_fault_gate *fault;
    void *scratch; /* aligned to 16 */
    hpi_i64 extent[3];
    hpi_i64 groups[3];
    hpi_i64 base[3]; /* added to the hardware's group index, where a backend splits a grid that is too large */
    hpi_u32 pass, workers, cover;
    hpi_u32 tag; /* HPI_LAUNCH_TAG, and on AMD an hpi_written_memory added to it */
} hpi_launch;

/* Where a launch may write, which decides what its atomics can be. */
typedef enum hpi_written_memory {
    HPI_WRITES_ANYWHERE,
    HPI_WRITES_OWN_MEMORY,   /* the device's, and coarse-grained */
    HPI_WRITES_OUT_OF_REACH, /* some is the host's, behind a link that carries no atomics */
    HPI_WRITTEN_MASK
} hpi_written_memory;

/* Dividing a number below 2^31 by `radix` is (2 * number * magic) >> (32 + shift). */
typedef struct hpi_digit {
    hpi_u32 radix, magic, shift;
} hpi_digit;

/* The digits of a thread's number, from the lowest. What is left over is its place along the last axis. */
enum hpi_digit_name {
    HPI_X_IN_GROUP,
    HPI_Y_IN_GROUP,
    HPI_X_GROUP, /* a radix of zero, by cells: there is only X_IN_GROUP, Y_GROUP, Z_COLUMN and what is outer */
    HPI_Y_GROUP, /* within a slab */
    HPI_Z_COLUMN,
    HPI_SLAB,
    HPI_OUTER_DIGITS,
    HPI_DIGITS = HPI_OUTER_DIGITS + 2
};

/* A range whose threads take a cell each, by their places in the hardware's grid. Rows start `lead` threads early. */
typedef struct hpi_cell_grid {
    hpi_u32 lead, step[3]; /* the cells from one group to the next, along each axis of the grid */
    hpi_u32 last_step;     /* and along the last axis of the range, for each step along the grid's x */
    hpi_u32 count[3];      /* the last is of the planes of all the slabs and outer axes */
    int first[3];
    hpi_u32 slab_rows;
    hpi_u32 is_small;                  /* offsets into the arrays fit 32 bits */
    hpi_digit digits[HP_MAX_RANK - 2]; /* z, the slab, and the outer axes but the last */
} hpi_cell_grid;

/* A range's bounds, and its mapping. In the hpi_launch, `extent[2]` is the product of the counts from z on. */
typedef struct hpi_nest {
    /* With one index, a last `first` that is not zero is the address of an hpi_i64 at which stretches end. */
    hpi_i64 first[HP_MAX_RANK], count[HP_MAX_RANK];
    union {
        hpi_cell_grid cells;
        /* For the other mappings but HPI_BY_STRETCH. Tiles start `lead` cells before the first x. */
        struct {
            hpi_digit digits[HPI_DIGITS];
            hpi_u32 threads, lead;
        } tiles;
        /* A scan's result lies at `start` plus the element's number; or, if `strides[0]`, by its indices. */
        struct {
            hpi_i64 start, strides[HP_MAX_RANK];
        } results;
    } as;
} hpi_nest;

#define HPI_COUNT_PAST_BOUND "hp_counted: the count is negative, or past its bound"

/* Every index array has the kernel's index type. Plain CSR is `offsets` NULL, `ends` one index after `starts`. */
typedef struct hpi_segments {
    const void *starts, *ends;
    const void *active;       /* NULL: every segment */
    const void *active_count; /* one index, held to 0..count by the kernel; NULL: `count` */
    hpi_i64 count;            /* segments, or the length of `active` */
    hpi_i64 segments;         /* the length of `starts` and `ends` */
    hpi_i64 entries;          /* no end lies past this */
    hpi_i64 shares;           /* 1..HPI_SEGMENT_SHARES */
    hpi_i64 *offsets;         /* scratch, like the next */
    hpi_i64 *cuts;
} hpi_segments;

/* Where a launch keeps its copies of an array that it reduces into: on a GPU, 2^shift of them, interleaved in each
 * group's run-time-sized local memory; on a CPU, one for each worker in the scratch. With a `span` of zero there are
 * none, and a CPU's worker has room for HPI_PENDING terms instead. */
typedef struct hpi_copies {
    hpi_i64 span;           /* elements, from the array's first to its last */
    hpi_i64 offset, stride; /* of the first copy, and from one worker's to the next, in bytes */
    hpi_i64 shift;
} hpi_copies;

enum { HPI_PENDING = 127, HPI_PENDING_BYTES = 2048 };

/* What one CPU thread runs: groups first to last - 1 of `grid`, counted with x fastest. They lie in one thread's
 * share, which may be run in several parts. A driver may reorder a share, if it does so alike for each part. */
typedef struct hpi_cpu_work {
    const void *block;
    void *local; /* this thread's run-time-sized local memory, aligned to 64 */
    hpi_i64 grid[3];
    hpi_i64 first, last;
    int shape[3];
    hpi_i64 before, after; /* the share's other groups */
} hpi_cpu_work;

typedef void (*hpi_cpu_entry)(const hpi_cpu_work *work);

/* ---- Kernel objects ---- */

enum hpi_image_kind {
    HPI_IMAGE_AMD = 1,    /* a bare ELF code object; the target is one processor, as in "gfx90a" */
    HPI_IMAGE_NVIDIA = 2, /* a fat binary or cubin; the target lists its parts, as in "sm_80,sm_90,compute_90" */
    HPI_IMAGE_CHECK = 3,  /* an instrumented shared object; the target is the host's architecture */
    HPI_IMAGE_SOURCE = 4, /* what compiles the module again when no image fits */
    HPI_IMAGE_QUICK = 256 /* added to a GPU's kind: the twin of that image, for the kernels with HP_QUICK_MATHS */
};

typedef struct hpi_image {
    hpi_u32 kind;
    const char *target;
    const void *data;
    hpi_u64 length;
} hpi_image;

/* A variable of the program's that kernels read. A list of them ends in zeros. */
typedef struct hpi_global {
    const char *type; /* a name that no other has */
    const volatile void *address;
} hpi_global;

/* The kernels of one source file share a module. hipar-cc defines HPI_MODULE as its address. */
typedef struct hpi_module {
    const char *source_name;
    const hpi_image *images;
    hpi_u32 image_count;
    void **state;                     /* the runtime's own; starts as NULL */
    hpi_u64 stack_bytes;              /* the most that a kernel needs of a CPU thread's stack */
    const hpi_global *const *globals; /* NULL if there are none */
    /* The rest is the runtime's own, for modules that were loaded at run time. */
    void *owner;
    const char *stored_facts; /* of format 2: the lint's text, or NULL */
    hpi_u32 stored_prints;    /* of format 2: its kernels may call hp_printf */
} hpi_module;

/* AVX2 needs avx2, fma, bmi and bmi2; AVX-512 also avx512f, vl, bw and dq. */
enum hpi_cpu_level { HPI_CPU_BASE = 0, HPI_CPU_AVX2 = 1, HPI_CPU_AVX512 = 2, HPI_CPU_LEVELS = 3 };

/* A kernel in a program's own .hip or .cu file. Only that program's runtime knows it, so the lookup is compiled there.
 * With the device current, `find` gives the host stub on AMD, and the CUfunction, or NULL, on NVIDIA. */
typedef struct hpi_native {
    hpi_u32 kind; /* HPI_IMAGE_AMD or HPI_IMAGE_NVIDIA */
    const void *(*find)(int mapping);
} hpi_native;

typedef struct hpi_kernel_body {
    const hpi_signature *signature;
    const hpi_module *module;          /* NULL: built by a plain C compiler, for the host alone */
    hpi_cpu_entry cpu[HPI_CPU_LEVELS]; /* NULL where a level was not built */
    const hpi_native *native;          /* NULL unless built in a program's own .hip file */
    void **state;                      /* the runtime's own; starts as NULL */
} hpi_kernel_body;

#endif
