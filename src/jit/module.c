/* Loaded modules. One for the host is a shared object, and one for any other device an image alone. The kernel objects
 * that callers get are made here, from those in the shared object or from the image's signatures. */
#define _GNU_SOURCE
#include "compiler.h"
#include "loader/kernel.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct module_kernel {
    struct module_kernel *next;
    char *name;
    hp_kernel made;
    hpi_kernel_body body;
    void *signature, *state;
} module_kernel;

struct hp_module {
    hpi_owner owner; /* held by the caller, and by each recorded step */
    const hp_device *device;
    hpi_bytes bytes, source;
    bool cached;
    hpi_image images[3]; /* its code, that code's quick twin, and any source */
    hpi_module core;
    void *state;
    void *handle; /* the backend's, or the shared object */
    int file;     /* the shared object's, or -1 */
    pthread_mutex_t lock;
    module_kernel *kernels;
};

/* The loader takes a path that it knows for the object that it has. So the descriptor stays open, and a number whose
 * path someone else's object still has is passed over. */
static hp_status open_shared_object(const char *call, hp_module *module)
{
    const ssize_t length = (ssize_t)module->images[0].length;
    module->file = memfd_create("hipar-module", MFD_CLOEXEC);
    bool ready = module->file >= 0 && write(module->file, module->images[0].data, (size_t)length) == length;
    while (ready) {
        char path[64];
        snprintf(path, sizeof path, "/proc/self/fd/%d", module->file);
        void *other = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
        if (!other) {
            module->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
            return module->handle ? HP_OK : hpi_fail(HP_ERROR_IMAGE, "%s: cannot load the module: %s", call, dlerror());
        }
        dlclose(other);
        const int taken = module->file;
        module->file = fcntl(taken, F_DUPFD_CLOEXEC, taken + 1);
        ready = module->file >= 0;
        close(taken);
    }
    return hpi_fail(HP_ERROR_LIMIT, "%s: cannot hold the module in a file: %s", call, strerror(errno));
}

static hp_status load(const char *call, hp_module *module)
{
    const hp_device *device = module->device;
    const hpi_image *image = module->images;
    HPI_TRY(hpi_format_read(call, module->bytes.data, module->bytes.length, module->images, &module->core));
    if (image->kind != device->backend->image_kind ||
        (image->kind != HPI_IMAGE_HOST && !device->backend->image_fits(device->index, image)))
        return hpi_fail(HP_ERROR_IMAGE, "%s: the module is for %s, which does not fit %s (%s)", call,
                        image->kind == HPI_IMAGE_CHECK ? "the check device" : image->target, device->info.name,
                        device->info.target);
    if (image->kind == HPI_IMAGE_HOST)
        return open_shared_object(call, module);
    return hpi_module_load(call, &module->core, device, false, &module->handle);
}

static void free_kernel(module_kernel *kernel)
{
    if (kernel->state)
        hpi_kernel_unload(&kernel->body);
    free(kernel->signature);
    free(kernel->name);
    free(kernel);
}

static void destroy(hpi_owner *owner)
{
    hp_module *module = (hp_module *)owner;
    for (module_kernel *kernel = module->kernels, *next; kernel; kernel = next) {
        next = kernel->next;
        free_kernel(kernel);
    }
    hpi_module_unload(&module->core);
    if (module->file >= 0) {
        if (module->handle)
            dlclose(module->handle);
        close(module->file);
    }
    pthread_mutex_destroy(&module->lock);
    free(module->bytes.data);
    free(module->source.data);
    free(module);
}

/* Takes `bytes`, even if it fails. */
static hp_status create(const char *call, const hp_device *device, hpi_bytes bytes, bool cached, hp_module **out)
{
    hp_module *module = malloc(sizeof *module);
    if (!module) {
        free(bytes.data);
        return hpi_fail_memory(call);
    }
    *module = (hp_module){.owner = {1, destroy},
                          .device = device,
                          .bytes = bytes,
                          .cached = cached,
                          .core = {"a module", module->images, 2, &module->state, .owner = &module->owner},
                          .file = -1,
                          .lock = PTHREAD_MUTEX_INITIALIZER};
    const hp_status status = load(call, module);
    if (status == HP_OK)
        *out = module;
    else
        hp_module_destroy(module);
    return status;
}

static hp_status enter(const char *call, const hp_queue *queue, const void *input, const char *what, hp_module **out)
{
    if (!out)
        return hpi_fail_null(call, "out");
    *out = NULL;
    return queue && input ? HP_OK : hpi_fail_null(call, queue ? what : "the queue");
}

static hp_status compile(const char *call, hp_queue *queue, const char *text, const char *path,
                         const hp_module_options *options, hp_module **out)
{
    hpi_bytes bytes, source;
    bool cached;
    HPI_TRY(hpi_compile(call, hp_queue_device(queue), text, path, options, &bytes, &source, &cached));
    const hp_status status = create(call, hp_queue_device(queue), bytes, cached, out);
    if (status != HP_OK || !source.data) {
        free(source.data);
        return status;
    }
    (*out)->source = source;
    (*out)->images[(*out)->core.image_count++] = (hpi_image){HPI_IMAGE_SOURCE, "source", source.data, source.length};
    return HP_OK;
}

hp_status hpi_module_fuse(const char *call, const hp_device *device, const hpi_image *source, const char *ending,
                          hp_module **out)
{
    hpi_bytes bytes;
    HPI_TRY(hpi_compile_fused(call, device, source, ending, &bytes));
    return create(call, device, bytes, false, out);
}

hp_status hp_module_compile(hp_queue *queue, const char *source, const hp_module_options *options, hp_module **out)
{
    HPI_TRY(enter(__func__, queue, source, "the source", out));
    return compile(__func__, queue, source, NULL, options, out);
}

hp_status hp_module_compile_file(hp_queue *queue, const char *path, const hp_module_options *options, hp_module **out)
{
    HPI_TRY(enter(__func__, queue, path, "the path", out));
    return compile(__func__, queue, NULL, path, options, out);
}

hp_status hp_module_load(hp_queue *queue, const void *data, size_t bytes, hp_module **out)
{
    hpi_image images[2];
    HPI_TRY(enter(__func__, queue, data, "the address of the bytes", out));
    HPI_TRY(hpi_format_read(__func__, data, bytes, images, NULL));
    char *copy = malloc(bytes);
    if (!copy)
        return hpi_fail_memory(__func__);
    return create(__func__, hp_queue_device(queue), (hpi_bytes){memcpy(copy, data, bytes), bytes}, false, out);
}

hp_status hp_module_export(const hp_module *module, const void **data, size_t *bytes)
{
    if (!module || !data || !bytes)
        return hpi_fail_null(__func__, module ? "an output" : "the module");
    *data = module->bytes.data;
    *bytes = module->bytes.length;
    return HP_OK;
}

int hp_module_was_cached(const hp_module *module)
{
    return module && module->cached;
}

static bool find_in_shared_object(const hp_module *module, module_kernel *made)
{
    const hp_kernel *symbol = dlsym(module->handle, made->name);
    const hpi_u32 magic = HPI_OBJECT_MAGIC;
    if (!symbol || memcmp(symbol, &magic, sizeof magic) != 0)
        return false;
    made->body = *(const hpi_kernel_body *)symbol->hpi_body;
    return true;
}

static bool find_in_image(const hp_module *module, module_kernel *made)
{
    const hp_device *device = module->device;
    char *symbol;
    size_t bytes = 0;
    if (asprintf(&symbol, "hpi_signature_%s", made->name) < 0)
        return false;
    device->backend->module_read(device->index, module->handle, symbol, &made->signature, &bytes);
    free(symbol);
    made->body.signature = made->signature;
    return bytes > sizeof(hpi_signature);
}

static hp_status find_kernel(const char *call, hp_module *module, const char *name, const hp_kernel **out)
{
    for (const module_kernel *known = module->kernels; known; known = known->next) {
        if (strcmp(known->name, name) == 0) {
            *out = &known->made;
            return HP_OK;
        }
    }
    module_kernel *added = calloc(1, sizeof *added);
    if (!added || !(added->name = strdup(name))) {
        free(added);
        return hpi_fail_memory(call);
    }
    if (!(module->images[0].kind == HPI_IMAGE_HOST ? find_in_shared_object : find_in_image)(module, added)) {
        free_kernel(added);
        return hpi_fail(HP_ERROR_INVALID, "%s: the module has no kernel called '%s'", call, name);
    }
    added->body.module = &module->core;
    added->body.state = &added->state;
    added->made = (hp_kernel){HPI_OBJECT_MAGIC, HPI_OBJECT_VERSION, &added->body};
    added->next = module->kernels;
    module->kernels = added;
    *out = &added->made;
    return HP_OK;
}

hp_status hp_module_get_kernel(hp_module *module, const char *name, const hp_kernel **out)
{
    if (!out)
        return hpi_fail_null(__func__, "out");
    *out = NULL;
    if (!module || !name)
        return hpi_fail_null(__func__, module ? "the name" : "the module");
    pthread_mutex_lock(&module->lock);
    const hp_status status = find_kernel(__func__, module, name, out);
    pthread_mutex_unlock(&module->lock);
    return status;
}

void hp_module_destroy(hp_module *module)
{
    hpi_owner_release(module ? &module->owner : NULL);
}
