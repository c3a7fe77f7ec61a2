#define _GNU_SOURCE
#include "compiler.h"

#include "cache.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { KNOWN_FLAGS = HP_MODULE_NO_CACHE | HP_MODULE_NO_LINT | HP_MODULE_NO_CONTRACTION | HP_MODULE_DEBUG };

typedef struct request {
    const char *call;
    const hp_device *device;
    hp_module_options options;
    hpi_build *build;
    hpi_target target;
    bool cached;
} request;

static pthread_key_t log_key;
static bool have_log_key;

static void create_log_key(void)
{
    have_log_key = pthread_key_create(&log_key, free) == 0;
}

static char *thread_log(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_log_key);
    return have_log_key ? pthread_getspecific(log_key) : NULL;
}

const char *hp_module_log(void)
{
    return thread_log() ? thread_log() : "";
}

static void keep_log(const char *log)
{
    char *old = thread_log(), *copy = *log ? strdup(log) : NULL;
    free(have_log_key && pthread_setspecific(log_key, copy) == 0 ? old : copy);
}

static hp_status fail_build(const request *r)
{
    const hpi_build *build = r->build;
    if (build->out_of_memory)
        return hpi_fail_memory(r->call);
    const hp_status status = build->lacks_source ? HP_ERROR_INVALID
                             : build->lacks_tool ? HP_ERROR_UNSUPPORTED
                                                 : HP_ERROR_COMPILE;
    const size_t length = strlen(build->log);
    return hpi_fail(status, "%s: cannot compile for %s:\n%.*s", r->call, r->device->info.name,
                    (int)hpi_min(length ? (int64_t)length - 1 : 0, HPI_MESSAGE_BYTES), build->log);
}

static hp_status add_define(const request *r, const char *define)
{
    const char *end = define;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    if (end == define || isdigit((unsigned char)*define) || (*end && *end != '=' && *end != '(') ||
        strpbrk(define, "\r\n"))
        return hpi_fail(HP_ERROR_INVALID, "%s: the define '%s' is not NAME or NAME=value, on one line", r->call,
                        define);
    const char *option = hpi_build_format(r->build, "-D%s", define);
    const char *fault = hpi_fault_of_macro(r->build, option);
    if (fault)
        return hpi_fail(HP_ERROR_INVALID, "%s: %s", r->call, fault);
    HPI_LIST_ADD(r->build, &r->build->options.macros, option);
    return HP_OK;
}

static hp_status apply_options(request *r, const hp_module_options *given)
{
    hpi_build_options *options = &r->build->options;
    HPI_TRY(hpi_options_read(r->call, given, &r->options, sizeof r->options));
    if (r->options.flags & ~(unsigned)KNOWN_FLAGS)
        return hpi_fail(HP_ERROR_UNSUPPORTED, "%s: the flags %#x are unknown", r->call,
                        r->options.flags & ~(unsigned)KNOWN_FLAGS);
    if (r->options.cache_folder && !*r->options.cache_folder)
        return hpi_fail(HP_ERROR_INVALID, "%s: the cache's folder is an empty string", r->call);
    options->lint = !(r->options.flags & HP_MODULE_NO_LINT) && hpi_has_lint();
    options->lint_if_it_starts = true;
    for (const char *const *define = r->options.defines; define && *define; define++)
        HPI_TRY(add_define(r, *define));
    for (const char *const *folder = r->options.include_paths; folder && *folder; folder++)
        HPI_LIST_ADD(r->build, &options->includes, **folder ? *folder : ".");
    options->debug = r->options.flags & HP_MODULE_DEBUG;
    options->no_contraction = r->options.flags & HP_MODULE_NO_CONTRACTION;
    return HP_OK;
}

hp_status hpi_find_prefix(const char *call, hpi_build *build)
{
    static const char header[] = "/include/hipar/kernel.h";
    char path[PATH_MAX];
    if (!hpi_find_private_file("../../include/hipar/kernel.h", path))
        return hpi_fail(HP_ERROR_UNSUPPORTED,
                        "%s: compiling needs hipar's headers, and there is no include folder beside the library's; "
                        "set HIPAR_PLUGIN_PATH to lib/hipar in a whole installation",
                        call);
    path[strlen(path) - strlen(header)] = '\0';
    char *prefix = hpi_build_allocate(build, PATH_MAX);
    build->options.prefix = prefix;
    return prefix && realpath(path, prefix) ? HP_OK : hpi_fail_memory(call);
}

static hp_status aim(request *r)
{
    static const hpi_target targets[] = {[HP_DEVICE_HOST] = HPI_FOR_HOST,
                                         [HP_DEVICE_CHECK] = HPI_FOR_CHECK,
                                         [HP_DEVICE_AMD] = HPI_FOR_AMD,
                                         [HP_DEVICE_NVIDIA] = HPI_FOR_NVIDIA};
    hpi_build_options *options = &r->build->options;
    HPI_TRY(hpi_find_prefix(r->call, r->build));
    r->target = targets[r->device->info.kind];
    options->targets[r->target] = true;
    options->rtc = r->target == HPI_FOR_AMD || r->target == HPI_FOR_NVIDIA;
    if (options->rtc)
        HPI_LIST_ADD(r->build, r->target == HPI_FOR_AMD ? &options->amd_architectures : &options->nvidia_architectures,
                     r->device->info.target);
    return HP_OK;
}

static bool run_compiler(const request *r, hpi_bytes *out)
{
    hpi_build *build = r->build;
    const bool for_host = r->target == HPI_FOR_HOST;
    if (!hpi_build_start(build) || !(for_host ? hpi_build_shared_object(build) : hpi_build_images(build)))
        return false;
    const hpi_product host = {.kind = HPI_IMAGE_HOST, .target = "the host", .path = build->host_file};
    hpi_image images[2] = {{0}};
    for (const hpi_product *product = for_host ? &host : build->products; product; product = product->next) {
        hpi_image *image = &images[(product->kind & HPI_IMAGE_QUICK) != 0];
        if (image->data)
            continue;
        *image = (hpi_image){product->kind, product->target, NULL, 0};
        if (!(image->data = hpi_build_read(build, product->path, &image->length)))
            return hpi_build_fail(build, "the compiler made no code: %s", strerror(errno));
    }
    const hpi_module module = {.images = images, .stack_bytes = build->stack_bytes};
    build->out_of_memory = !hpi_format_write(&module, out);
    return !build->out_of_memory;
}

static const char *cache_key(const request *r)
{
    const char *identity = hpi_build_identify(r->build, r->target);
    return identity ? hpi_build_format(r->build, "hipar %s\n%s\n", HPI_VERSION, identity) : NULL;
}

/* What the lint has not seen serves a caller who wants it only where it cannot start. */
static bool read_unlinted(const request *r, const char *key, hpi_bytes *out)
{
    if (!hpi_cache_read(r->options.cache_folder, key, out))
        return false;
    const char *why = hpi_build_try_lint(r->build);
    if (why)
        hpi_build_note_no_lint(r->build, why);
    else
        free(out->data);
    return why != NULL;
}

static hp_status obtain(request *r, hpi_bytes *out)
{
    HPI_TRY(aim(r));
    hpi_build *build = r->build;
    const char *const key = cache_key(r), *const linted = key ? hpi_build_format(build, "%slinted\n", key) : NULL;
    if (!key || build->out_of_memory)
        return fail_build(r);
    const bool use_cache = !(r->options.flags & HP_MODULE_NO_CACHE) && !build->inputs_are_partial;
    r->cached = use_cache && (hpi_cache_read(r->options.cache_folder, build->options.lint ? linted : key, out) ||
                              (build->options.lint && read_unlinted(r, key, out)));
    if (r->cached)
        return HP_OK;
    if (!run_compiler(r, out))
        return fail_build(r);
    /* A file that changed while the compiler ran may have been read in either state. */
    const char *key_now = use_cache ? cache_key(r) : NULL;
    if (key_now && strcmp(key_now, key) == 0)
        hpi_cache_write(r->options.cache_folder, build->linted ? linted : key, out);
    return HP_OK;
}

/* For batches. A source whose headers cannot all be found has none. */
static hp_status keep_source(const request *r, hpi_bytes *out)
{
    const char *bytes = r->build->inputs_are_partial ? NULL : hpi_build_pack_source(r->build, &out->length);
    out->data = bytes ? malloc(out->length) : NULL;
    if (out->data)
        memcpy(out->data, bytes, out->length);
    return r->build->out_of_memory || (bytes && !out->data) ? hpi_fail_memory(r->call) : HP_OK;
}

hp_status hpi_compile(const char *call, const hp_device *device, const char *text, const char *path,
                      const hp_module_options *options, hpi_bytes *out, hpi_bytes *source, bool *cached)
{
    request r = {.call = call, .device = device, .build = hpi_build_create()};
    if (!r.build)
        return hpi_fail_memory(call);
    hp_status status = apply_options(&r, options);
    r.build->options.text = text;
    r.build->options.source = !text ? path : r.options.name ? r.options.name : "<string>";
    if (status == HP_OK)
        status = obtain(&r, out);
    *cached = r.cached;
    keep_log(r.build->log);
    if (status == HP_OK && (status = keep_source(&r, source)) != HP_OK)
        free(out->data);
    hpi_build_destroy(r.build);
    return status;
}

/* Host code that stands beside the kernels is dropped by the linker, and must not run when the module is loaded. */
hp_status hpi_compile_fused(const char *call, const hp_device *device, const hpi_image *source, const char *ending,
                            hpi_bytes *out)
{
    request r = {.call = call, .device = device, .build = hpi_build_create()};
    if (!r.build)
        return hpi_fail_memory(call);
    hpi_build_options *options = &r.build->options;
    HPI_LIST_ADD(r.build, &options->macros, "-DHPI_FUSING");
    HPI_LIST_ADD(r.build, &options->flags[HPI_FOR_HOST], "-fvisibility=hidden", "-ffunction-sections",
                 "-fdata-sections", "-Dconstructor=unused", "-Ddestructor=unused");
    const hp_status status = hpi_build_unpack_source(r.build, source, ending) ? obtain(&r, out) : fail_build(&r);
    keep_log(r.build->log);
    hpi_build_destroy(r.build);
    return status;
}

hp_status hpi_compile_embedded(const char *call, const hp_device *device, const hpi_image *source, hpi_image out[2],
                               void **storage)
{
    request r = {.call = call, .device = device, .build = hpi_build_create()};
    if (!r.build)
        return hpi_fail_memory(call);
    hpi_bytes bytes = {0};
    hp_status status = hpi_build_unpack_source(r.build, source, "") ? obtain(&r, &bytes) : fail_build(&r);
    if (status == HP_OK)
        status = hpi_format_read(call, bytes.data, bytes.length, out, NULL);
    *storage = bytes.data;
    keep_log(r.build->log);
    hpi_build_destroy(r.build);
    return status;
}
