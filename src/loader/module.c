/* Loading a module's image, once for each device. */
#include "base/hooks.h"
#include "kernel.h"

#include <stdlib.h>
#include <string.h>

typedef struct loaded_module {
    struct loaded_module *next;
    const hp_device *device;
    void *handle, *quick;  /* the second is NULL if the image has no such twin */
    hpi_image compiled[2]; /* both, from the module's source, if no other image fits */
    void *storage;         /* holds those */
} loaded_module;

/* Taken after the kernels' lock. */
HPI_PROCESS_MUTEX(loading)

static void append(char *text, size_t room, const char *first, const char *second)
{
    const size_t used = strlen(text);
    snprintf(text + used, room - used, "%s%s", first, second);
}

/* An option replaces the defaults, so the advice lists what the object holds already too. */
static hp_status fail_no_image(const char *name, const hp_device *device, const hpi_module *module)
{
    char built[HPI_MESSAGE_BYTES / 4] = "the host", kept[HPI_MESSAGE_BYTES / 4] = "", targets[32] = "";
    for (hpi_u32 i = 0; module && i < module->image_count; i++) {
        const hpi_image *image = &module->images[i];
        const char *target = image->kind == HPI_IMAGE_AMD      ? "amd"
                             : image->kind == HPI_IMAGE_NVIDIA ? "nvidia"
                                                               : "check";
        if (image->kind == HPI_IMAGE_SOURCE || image->kind & HPI_IMAGE_QUICK)
            continue;
        append(built, sizeof built, ", ", image->kind == HPI_IMAGE_CHECK ? "check" : image->target);
        if (image->kind == device->backend->image_kind)
            append(kept, sizeof kept, image->target, ",");
        else if (!strstr(targets, target))
            append(targets, sizeof targets, target, ",");
    }
    const hp_device_info *info = &device->info;
    const char *own = info->kind == HP_DEVICE_AMD ? "amd" : info->kind == HP_DEVICE_NVIDIA ? "nvidia" : "check";
    char options[HPI_MESSAGE_BYTES / 2] = "";
    if (!*kept || !hpi_device_is_gpu(device))
        snprintf(options, sizeof options, " --targets=%s%s", targets, own);
    if (hpi_device_is_gpu(device))
        snprintf(options + strlen(options), sizeof options - strlen(options), " --%s-arch=%s%s", own, kept,
                 info->target);
    return hpi_fail(HP_ERROR_IMAGE,
                    "%s: has no code for %s (%s, %s); it was built for %s. Build it again, and give hipar-cc%s", name,
                    info->name, info->model, info->target, built, options);
}

const hpi_image *hpi_module_choose_image(const hpi_module *module, const hp_device *device)
{
    const hpi_image *source = NULL;
    for (hpi_u32 i = 0; i < module->image_count; i++) {
        const hpi_image *image = &module->images[i];
        if (image->kind == device->backend->image_kind && device->backend->image_fits(device->index, image))
            return image;
        if (image->kind == HPI_IMAGE_SOURCE)
            source = image;
    }
    return source;
}

static hpi_image quick_twin_of(const hpi_module *module, const hpi_image *image)
{
    for (const hpi_image *twin = module->images; twin < module->images + module->image_count; twin++)
        if (twin->kind == (image->kind | HPI_IMAGE_QUICK) && strcmp(twin->target, image->target) == 0)
            return *twin;
    return (hpi_image){0};
}

static hp_status load_image(const char *name, const hpi_module *module, const hpi_image *image, loaded_module *loaded)
{
    const hp_device *device = loaded->device;
    hpi_image quick = quick_twin_of(module, image);
    if (image->kind == HPI_IMAGE_SOURCE) {
        HPI_TRY(hpi_hooks.compile_source(name, device, image, loaded->compiled, &loaded->storage));
        image = loaded->compiled, quick = loaded->compiled[1];
    }
    quick.kind = image->kind;
    hp_status status = device->backend->module_load(device->index, image, &loaded->handle);
    if (status == HP_OK && quick.length &&
        (status = device->backend->module_load(device->index, &quick, &loaded->quick)) != HP_OK)
        device->backend->module_unload(device->index, loaded->handle);
    return status == HP_OK ? HP_OK : hpi_fail(status, "%s: %s", name, hp_last_error());
}

static hp_status find_module(const char *name, const hpi_module *module, const hp_device *device,
                             const loaded_module **out)
{
    if (!module)
        return fail_no_image(name, device, module);
    for (const loaded_module *known = *module->state; known; known = known->next) {
        if (known->device == device) {
            *out = known;
            return HP_OK;
        }
    }
    const hpi_image *image = hpi_module_choose_image(module, device);
    if (!image)
        return fail_no_image(name, device, module);

    loaded_module *loaded = malloc(sizeof *loaded);
    if (!loaded)
        return hpi_fail_memory(name);
    *loaded = (loaded_module){.next = *module->state, .device = device};
    const hp_status status = load_image(name, module, image, loaded);
    if (status != HP_OK) {
        free(loaded->storage);
        free(loaded);
        return status;
    }
    *out = loaded;
    *module->state = loaded;
    return HP_OK;
}

hp_status hpi_module_load(const char *call, const hpi_module *module, const hp_device *device, bool is_quick,
                          void **handle)
{
    const loaded_module *loaded = NULL;
    pthread_mutex_lock(&loading);
    const hp_status status = find_module(call, module, device, &loaded);
    pthread_mutex_unlock(&loading);
    if (loaded)
        *handle = is_quick && loaded->quick ? loaded->quick : loaded->handle;
    return status;
}

void hpi_module_unload(const hpi_module *module)
{
    for (loaded_module *loaded = *module->state, *next; loaded; loaded = next) {
        next = loaded->next;
        loaded->device->backend->module_unload(loaded->device->index, loaded->handle);
        if (loaded->quick)
            loaded->device->backend->module_unload(loaded->device->index, loaded->quick);
        free(loaded->storage);
        free(loaded);
    }
    *module->state = NULL;
}

void hpi_owner_hold(hpi_owner *owner)
{
    if (owner)
        atomic_fetch_add(&owner->holders, 1);
}

void hpi_owner_release(hpi_owner *owner)
{
    if (owner && atomic_fetch_sub(&owner->holders, 1) == 1)
        owner->destroy(owner);
}
