/* Kernels compiled at run time, from a string or a file in the kernel language.
 *
 * A GPU needs its vendor's run-time compiler (hipRTC or NVRTC), the host a C compiler, and the check device a C++
 * compiler. Without it a call that must compile fails with HP_ERROR_UNSUPPORTED. Results are kept in a cache on
 * disk. */
#ifndef HIPAR_MODULE_H
#define HIPAR_MODULE_H

#include <hipar/dispatch.h>

/** The kernels of one source, compiled for one kind of device. */
typedef struct hp_module hp_module;

enum hp_module_flag {
    HP_MODULE_NO_CACHE = 1, /* neither read nor write the cache */
    HP_MODULE_NO_LINT = 2,
    HP_MODULE_NO_CONTRACTION = 4, /* as hipar-cc -ffp-contract=off */
    HP_MODULE_DEBUG = 8           /* as hipar-cc -g */
};

typedef struct hp_module_options {
    size_t size;
    const char *const *defines;       /* "NAME" or "NAME=value", each on one line; NULL ends the list */
    const char *const *include_paths; /* folders; NULL ends the list */
    const char *name;                 /* what messages call a string; default "<string>" */
    const char *cache_folder;         /* default: HIPAR_CACHE_DIR, else hipar in XDG_CACHE_HOME or ~/.cache */
    unsigned flags;                   /* hp_module_flag */
} hp_module_options;

/** Compiles `source`, which is what a kernel file would hold, for the device of `queue`, and loads it there.
 *  A mistake in it gives HP_ERROR_COMPILE. The caller owns `*out` until hp_module_destroy(). */
HP_API hp_status hp_module_compile(hp_queue *queue, const char *source, const hp_module_options *options,
                                   hp_module **out);

/** Like hp_module_compile(), for the file at `path`. */
HP_API hp_status hp_module_compile_file(hp_queue *queue, const char *path, const hp_module_options *options,
                                        hp_module **out);

/** All the messages of the calling thread's latest compilation, with the source's own line numbers; hp_last_error()
 *  has room only for their start. It also says if the lint could not start. Otherwise it is "" if there were
 *  none, or the cache had the result. The next one replaces it. */
HP_API const char *hp_module_log(void);

/** The kernel that HP_KERNEL defines as `name`, to use like any other until the module is destroyed. */
HP_API hp_status hp_module_get_kernel(hp_module *module, const char *name, const hp_kernel **out);

/** 1 if the module came from the cache; 0 otherwise, and for NULL. */
HP_API int hp_module_was_cached(const hp_module *module);

/** The module as bytes for hp_module_load(), in this or another process. They last as long as the module. */
HP_API hp_status hp_module_export(const hp_module *module, const void **data, size_t *bytes);

/** Loads a copy of exported bytes, with no compiler. Bytes that are damaged, in another version of the format, or for
 *  another kind of device give HP_ERROR_IMAGE. They hold code that will run, so load only what you trust. The caller
 *  owns `*out` until hp_module_destroy(). */
HP_API hp_status hp_module_load(hp_queue *queue, const void *data, size_t bytes, hp_module **out);

/** Waits for the launches of the module's kernels, and frees it once no recording holds it. */
HP_API void hp_module_destroy(hp_module *module);

/* ---- One line of elementwise work ----
 *
 *     hp_elementwise(queue, hp_indices(rows, columns), "A[i][j] = scale * i + j;",
 *                    hp_named("float A", a), hp_named("float scale", 2));
 */

/** The bounds of the indices i, j and k. */
typedef struct hp_index_range {
    int64_t hpi_dimensions;
    int64_t hpi_counts[3];
} hp_index_range;

static inline hp_index_range hpi_indices(hpi_bounds counts)
{
    const hp_index_range range = {counts.rank, {counts.count[0], counts.count[1], counts.count[2]}};
    return range;
}

/** hp_indices(ni[, nj[, nk]]): like that nest of C loops over int64_t i, j and k, the last varying fastest. */
#define hp_indices(...) hpi_indices(HPI_COUNTS(__VA_ARGS__))

/** An argument, and what a statement calls it. */
typedef struct hp_named_arg {
    const char *hpi_declaration;
    hp_arg hpi_arg;
} hp_named_arg;

static inline hp_named_arg hpi_named(const char *declaration, hp_arg arg)
{
    const hp_named_arg named = {declaration, arg};
    return named;
}

/** Names a number, a buffer or an hp_arg_pointer(). The declaration is "[hint] [const] type name", with the type of
 *  an element for a buffer, as in "const double x" or "HP_STREAMING float y". A buffer without const may be written. */
#define hp_named(declaration, value) hpi_named(declaration, hp_arg_of(value))

/** Submits `statement` once for each index in `range`, in no order. Subscripts are as in C, so a buffer with a shape
 *  is A[y][x] or A[z][y][x], whatever its pitch. The first call with a statement and its declarations compiles them,
 *  like hp_module_compile(); later ones only launch. At most 30 arguments. */
HP_API hp_status hp_elementwise_args(hp_queue *queue, hp_index_range range, const char *statement, hp_wait_list wait,
                                     hp_event **event, const hp_named_arg *args, size_t count);

/** hp_elementwise(queue, range, statement, hp_named(...), ...) forwards to hp_elementwise_args(). */
#ifdef __cplusplus
extern "C++" {
template <class... Args>
hp_status hp_elementwise(hp_queue *queue, hp_index_range range, const char *statement, Args... args)
{
    const hp_named_arg list[] = {args...};
    return hp_elementwise_args(queue, range, statement, HP_NO_WAIT, nullptr, list, sizeof...(Args));
}
}
#else
#define hp_elementwise(queue, range, statement, ...) \
    hp_elementwise_args(queue, range, statement, HP_NO_WAIT, NULL, (const hp_named_arg[]){__VA_ARGS__}, \
                        sizeof((const hp_named_arg[]){__VA_ARGS__}) / sizeof(hp_named_arg))
#endif

#endif
