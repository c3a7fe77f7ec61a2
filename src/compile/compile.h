/* Compiles one kernel source by driving the system's compilers, for hipar-cc and for run-time compilation.
 *
 *     hpi_build *build = hpi_build_create();
 *     ...fill build->options...
 *     ok = hpi_build_start(build) && hpi_build_images(build) && hpi_build_object(build);
 *     ...read build->log and build->host_file...
 *     hpi_build_destroy(build);
 *
 * Nothing here prints, runs a shell, or changes the process's folder, environment or signals. Builds are independent,
 * so threads may each run their own. */
#ifndef HIPAR_COMPILE_H
#define HIPAR_COMPILE_H

#include <hipar/abi.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Strings that a build owns. Start it zeroed. Once it holds any, `items` ends in NULL. */
typedef struct hpi_list {
    const char **items;
    size_t count, capacity;
} hpi_list;

typedef enum hpi_target { HPI_FOR_HOST, HPI_FOR_CHECK, HPI_FOR_AMD, HPI_FOR_NVIDIA, HPI_TARGET_COUNT } hpi_target;

typedef enum hpi_tool {
    HPI_TOOL_CC,
    HPI_TOOL_CXX,
    HPI_TOOL_HIPCC,
    HPI_TOOL_NVCC,
    HPI_TOOL_CUDA_HOST, /* the C++ compiler that nvcc runs */
    HPI_TOOL_AMD_CLANG, /* for the processors that hipcc does not know */
    HPI_TOOL_COUNT
} hpi_tool;

/** What a C compiler's options tell its preprocessor. */
typedef struct hpi_preprocessing {
    hpi_list folders;         /* in the order of the search */
    hpi_list forced_includes; /* files */
    hpi_list macros;          /* as in hpi_build_options */
} hpi_preprocessing;

/** Zero is the default of each field but the first two. Strings are borrowed until the build is destroyed. */
typedef struct hpi_build_options {
    const char *source;
    const char *prefix;             /* holds include/hipar and lib/hipar */
    const char *text;               /* if given, the source itself, of which `source` is only the name */
    bool targets[HPI_TARGET_COUNT]; /* the images to make; the host's entry is ignored */
    const char *tools[HPI_TOOL_COUNT];
    hpi_list amd_architectures, nvidia_architectures;
    bool nvidia_hip_headers; /* the route through hipcc */
    bool rtc;                /* hipRTC and NVRTC in place of hipcc and nvcc */
    hpi_list includes;       /* folders */
    hpi_list system_includes;
    hpi_list forced_includes;         /* files */
    hpi_list with;                    /* the files whose functions the kernels may call */
    hpi_list macros;                  /* in order: "-DNAME", "-DNAME=value" or "-UNAME" */
    hpi_list flags[HPI_TARGET_COUNT]; /* passed on as they are, after the defaults */
    bool debug, no_contraction, no_warnings, warnings_are_errors;
    bool lint;
    bool may_gather; /* for an object, which is linked with the program's globals */
    bool must_gather;
    bool lint_if_it_starts; /* go on, with a note in the log, if it cannot start on this machine */
    bool assembly;          /* make listings too */
    bool notes_vectors;     /* have the C compiler say which loops are vector code, for hpi_build_tell_vectors() */
    bool verbose;           /* log each command */
    int jobs;               /* compilers at a time; 0: one for each processor */
    /* If given, compilers run in process groups of their own, and are ended soon after it becomes non-zero. */
    const volatile sig_atomic_t *cancelled;
} hpi_build_options;

/** A file in the build's folder: an image, or with kind 0 a listing. */
typedef struct hpi_product {
    struct hpi_product *next;
    hpi_u32 kind;       /* an hpi_image_kind */
    const char *target; /* as in hpi_image */
    const char *name;   /* as in "gfx90a.hsaco" */
    const char *path;
} hpi_product;

/** A file that the source may read, or the source itself. */
typedef struct hpi_input {
    struct hpi_input *next;
    const char *path, *text;
    size_t length;
} hpi_input;

typedef struct hpi_build {
    hpi_build_options options;

    const char *log;       /* the compilers' messages, each once, and the reason for a failure; never NULL */
    const char *folder;    /* private to this build, and removed with it */
    hpi_product *products; /* in a fixed order */
    const char *host_file;
    hpi_list dependencies;         /* the source, then every header outside the system's folders that a compiler read */
    hpi_input *inputs;             /* the source first */
    bool inputs_are_partial;       /* as when a macro names a header */
    bool has_system_headers;       /* that hipRTC and NVRTC would not find */
    bool out_of_memory;            /* once set, every stage fails */
    bool lacks_tool, lacks_source; /* the reason for a failure, where it is not a mistake in the source */

    uint64_t stack_bytes; /* as in hpi_module */
    const char *facts;    /* the header that facts.h describes */
    bool linted, is_gathered;
    bool is_quick;          /* while the commands for the images with HPI_IMAGE_QUICK are added */
    bool fails_only_as_cxx; /* so gathering may mend it */

    const char *source_file;  /* what the compilers are given */
    hpi_preprocessing unseen; /* what a wrapper or the environment adds to the options */
    const char *facts_file;   /* and what they read before it; NULL for the lint itself */
    struct hpi_allocation *allocations;
    struct hpi_command *commands;
    hpi_list links, link_targets; /* see hpi_build_restore_paths() */
    hpi_list reported;            /* see hpi_log_command() */
} hpi_build;

/** NULL if memory ran out. */
hpi_build *hpi_build_create(void);
/** Frees all that the build owns, and removes its folder. NULL is valid. */
void hpi_build_destroy(hpi_build *build);

/** Checks the options, makes the folder and runs the lint. Like each later stage, it returns false with the reason in
 * `log`. */
bool hpi_build_start(hpi_build *build);
/** Makes the images, side by side. */
bool hpi_build_images(hpi_build *build);

/** After hpi_build_find_inputs(): the bytes of the source image, or NULL with the reason logged. */
const char *hpi_build_pack_source(hpi_build *build, size_t *length);
/** After the images: adds the source image to `products`. */
bool hpi_build_embed_source(hpi_build *build);

/* Whether a started build's source could be compiled at run time only once it is gathered. */
bool hpi_build_embeds_only_gathered(hpi_build *build);
/** Makes `host_file`: the CPU code as an object, with every image of `products` embedded. */
bool hpi_build_object(hpi_build *build);
/** After the object: logs a note for each kernel, on whether it is vector code. */
bool hpi_build_tell_vectors(hpi_build *build);
/** In place of the images and the object: makes `host_file` as a shared object. */
bool hpi_build_shared_object(hpi_build *build);

/** Before the start: writes out a source image, and sets the options that it holds. `ending` is added to its source. */
bool hpi_build_unpack_source(hpi_build *build, const hpi_image *image, const char *ending);
/** Before or after the start: fills `inputs`, and describes all that the result for `target` depends on. For a GPU that
 *  is with `rtc`. NULL, with the reason logged, if the source or the compiler is missing. */
const char *hpi_build_identify(hpi_build *build, hpi_target target);

/** A message if the value of a macro, "-DNAME=value", is a number with a decimal comma. Else NULL. */
const char *hpi_fault_of_macro(hpi_build *build, const char *option);
/** Picks them out of any options of gcc or clang, and passes over the rest. */
hpi_preprocessing hpi_preprocessing_of(hpi_build *build, const hpi_list *options);
/** The text of each header of the user's that the source could include, after hpi_build_find_inputs(). */
hpi_list hpi_build_user_headers(hpi_build *build);
/** Fills `inputs`. False, with the reason logged, if the source cannot be read. */
bool hpi_build_find_inputs(hpi_build *build);

/** Adds a product and returns its path, for the caller to write before hpi_build_object(). */
const char *hpi_build_add_product(hpi_build *build, hpi_u32 kind, const char *target, const char *name);

/* ---- What this machine has ---- */

/** The compiler's path, without any launcher, or NULL if it is missing. It is the one in the options, else the one
 *  that its variable, such as HIPAR_HOST_CC, names, else the one that hipar was built with, else the one in PATH. */
const char *hpi_build_find_tool(hpi_build *build, hpi_tool tool);
/** Its whole command: a program's path, and the words after it. Empty if the program is missing. */
hpi_list hpi_build_tool_words(hpi_build *build, hpi_tool tool);
/** Whether hipar was configured with the lint. */
bool hpi_has_lint(void);
/** Why the lint cannot start on this machine, or NULL if it can. */
const char *hpi_build_try_lint(hpi_build *build);
/** Notes in the log that the source goes unchecked. */
void hpi_build_note_no_lint(hpi_build *build, const char *why);
/** Whether hipar was built for `target`, and the compilers for it are still here. */
bool hpi_build_finds_target(hpi_build *build, hpi_target target);
/** Whether hipar was built with HIP's own headers for NVIDIA, and hipcc is still here. */
bool hpi_build_finds_hip_headers(hpi_build *build);

/* ---- Memory, text and files. What they return lasts as long as the build. ---- */

/** Zeroed. NULL, with `out_of_memory` set, on failure. */
void *hpi_build_allocate(hpi_build *build, size_t bytes);
/** "", with `out_of_memory` set, on failure. */
__attribute__((format(printf, 2, 3))) const char *hpi_build_format(hpi_build *build, const char *format, ...);
/** Logs "hipar: error: " and the message as a line, and returns false. */
__attribute__((format(printf, 2, 3))) bool hpi_build_fail(hpi_build *build, const char *format, ...);

/** Appends the strings themselves, not copies. */
#define HPI_LIST_ADD(build, list, ...) hpi_list_add(build, list, (const char *const[]){__VA_ARGS__, NULL})
/** `items` ends in NULL, or is NULL. */
void hpi_list_add(hpi_build *build, hpi_list *list, const char *const *items);
/** Appends each part of `text` that is not empty. */
void hpi_list_add_split(hpi_build *build, hpi_list *list, const char *text, const char *separators);
/** Appends the words of a command line, with a shell's quotes and backslashes taken out. Nothing is expanded. */
void hpi_list_add_words(hpi_build *build, hpi_list *list, const char *text);
bool hpi_list_has(const hpi_list *list, const char *item);
const char *hpi_list_join(hpi_build *build, const hpi_list *list, const char *separator);

/** A file's bytes and a NUL after them, or NULL with errno set. `length` may be NULL. */
char *hpi_build_read(hpi_build *build, const char *path, size_t *length);
/** Writes `text` to `name` in the build's folder. Returns the path, or NULL with the reason logged. */
const char *hpi_build_write(hpi_build *build, const char *name, const char *text);
/** Against accidents, not forgery. */
uint64_t hpi_hash(const void *bytes, size_t length);
const char *hpi_skip_byte_order_mark(const char *text);
/** `text` as a C string literal, quotes included. */
const char *hpi_build_quote(hpi_build *build, const char *text);

#endif
