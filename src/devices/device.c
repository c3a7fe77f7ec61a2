/* The backends and their devices, each opened on first use. */
#include "device.h"

#include <ctype.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { AMD, NVIDIA, HOST, CHECK, BACKENDS };
static const char *const names[BACKENDS] = {"amd", "nvidia", "host", "check"};

typedef struct opened {
    bool tried, broken; /* broken: the driver has a GPU that the backend cannot open */
    int count;
    hp_device devices[HPI_MAX_DEVICES];
    char why_none[HPI_MESSAGE_BYTES];
} opened;

static const hpi_services services = {.fail = hpi_fail_with};
static opened backends[BACKENDS];
HPI_PROCESS_MUTEX(opening)

static hp_status open_devices(int which, opened *state)
{
    const hpi_backend *backend = &hpi_host_backend;
    hpi_stay_loaded();
    state->broken = which == AMD ? HPI_BUILT_FOR_AMD : which == NVIDIA && HPI_BUILT_FOR_NVIDIA;
    if (which != HOST)
        HPI_TRY(hpi_plugin_load(names[which], &backend));
    hp_device_info infos[HPI_MAX_DEVICES] = {0};
    int count = 0;
    const hp_status status = backend->open(&services, infos, &count);
    state->broken = status != HP_OK && status != HP_ERROR_NO_DEVICE;
    HPI_TRY(status);
    for (int i = 0; i < count; i++)
        state->devices[i] = (hp_device){.info = infos[i], .backend = backend, .index = i};
    state->count = count;
    return HP_OK;
}

static void try_backend(int which, opened *state)
{
    if (open_devices(which, state) != HP_OK)
        snprintf(state->why_none, sizeof state->why_none, "%s", hp_last_error());
    state->broken =
        state->broken && which < HOST && hpi_driver_has_gpu(which == AMD ? HP_DEVICE_AMD : HP_DEVICE_NVIDIA);
    state->tried = true;
}

/* A missing backend is not yet the caller's failure. */
static opened *open_backend(int which)
{
    opened *state = &backends[which];
    pthread_mutex_lock(&opening);
    if (!state->tried)
        HPI_KEEPING_MESSAGE(try_backend(which, state));
    pthread_mutex_unlock(&opening);
    return state;
}

static hp_status require_backend(int which)
{
    const opened *state = open_backend(which);
    return state->count ? HP_OK : hpi_fail(HP_ERROR_NO_DEVICE, "no %s device: %s", names[which], state->why_none);
}

static int backend_called(const char *name, size_t length)
{
    for (int which = 0; which < BACKENDS; which++)
        if (strlen(names[which]) == length && strncmp(names[which], name, length) == 0)
            return which;
    return -1;
}

/* Launchers come before Flux, and Flux before Slurm: each may run inside the next, and inherits its variable. */
static long local_rank(void)
{
    static const char *const variables[] = {
        "OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "PMI_LOCAL_RANK",
        "PALS_LOCAL_RANKID",          "FLUX_TASK_LOCAL_ID",        "SLURM_LOCALID"};
    return hpi_first_number(variables, sizeof variables / sizeof *variables, 0);
}

static hp_device *current_gpu(int which)
{
    opened *state = open_backend(which);
    return state->count ? &state->devices[state->devices[0].backend->current_device() % state->count] : NULL;
}

static hp_device *usual_device(int which)
{
    opened *state = open_backend(which);
    if (!state->count || which >= HOST)
        return state->count ? &state->devices[0] : NULL;
    /* The first GPU is current even in a program that has selected none. */
    hp_device *current = current_gpu(which);
    return current->index ? current : &state->devices[local_rank() % state->count];
}

static hp_status find_named(const char *name, int length, hp_device **out)
{
    const int prefix = (int)hpi_min((int64_t)strcspn(name, ":"), length);
    const int which = backend_called(name, (size_t)prefix);
    if (which < 0)
        return hpi_fail(HP_ERROR_NO_DEVICE,
                        "unknown device '%.*s'; use host, check, check:32, check:64, amd[:N] or nvidia[:N]", length,
                        name);
    HPI_TRY(require_backend(which));
    if (prefix == length) {
        *out = usual_device(which);
        return HP_OK;
    }
    opened *state = &backends[which];
    for (int i = 0; i < state->count; i++) {
        const char *candidate = state->devices[i].info.name;
        if (strncmp(candidate, name, (size_t)length) == 0 && !candidate[length]) {
            *out = &state->devices[i];
            return HP_OK;
        }
    }
    return hpi_fail(HP_ERROR_NO_DEVICE, "no device '%.*s': there %s %d of that kind, the last being %s", length, name,
                    state->count == 1 ? "is" : "are", state->count, state->devices[state->count - 1].info.name);
}

hp_status hp_device_find(const char *name, hp_device **out)
{
    if (!out)
        return hpi_fail_null(__func__, "out");
    *out = NULL;
    if (!name || !*name)
        name = getenv("HIPAR_DEVICE");
    /* A job script saved with CRLF leaves a carriage return in the variable. */
    while (name && isspace((unsigned char)*name))
        name++;
    int length = name ? (int)strnlen(name, HPI_MESSAGE_BYTES / 2) : 0;
    while (length && isspace((unsigned char)name[length - 1]))
        length--;
    if (length)
        return find_named(name, length, out);
    for (int which = 0; !*out && which < HOST; which++)
        *out = usual_device(which);
    for (int which = 0; !*out && which < HOST; which++)
        if (backends[which].broken)
            return hpi_fail(HP_ERROR_NO_DEVICE,
                            "this machine has an %s GPU, but hipar cannot use it: %s. To run on the CPU, set "
                            "HIPAR_DEVICE=host",
                            which == AMD ? "AMD" : "NVIDIA", backends[which].why_none);
    if (!*out)
        *out = usual_device(HOST);
    return HP_OK;
}

hp_status hp_device_current(hp_device_kind kind, hp_device **out)
{
    if (!out)
        return hpi_fail_null(__func__, "out");
    *out = NULL;
    if (kind != HP_DEVICE_AMD && kind != HP_DEVICE_NVIDIA)
        return hpi_fail(HP_ERROR_INVALID, "%s: kind %d is not HP_DEVICE_AMD or HP_DEVICE_NVIDIA", __func__, (int)kind);
    const int which = kind == HP_DEVICE_AMD ? AMD : NVIDIA;
    HPI_TRY(require_backend(which));
    *out = current_gpu(which);
    return HP_OK;
}

hp_status hpi_device_current_gpu(const char *call, hp_device **out)
{
    *out = current_gpu(AMD);
    if (!*out)
        *out = current_gpu(NVIDIA);
    return *out ? HP_OK : hpi_fail(HP_ERROR_NO_DEVICE, "%s: there is no GPU; hipar-info says why", call);
}

int hp_device_native(const hp_device *device)
{
    return device && hpi_device_is_gpu(device) ? device->index : -1;
}

hp_status hpi_device_check_wave(const char *call, const hp_device *device, int width)
{
    if (width && width != device->info.wave_width)
        return hpi_fail(HP_ERROR_UNSUPPORTED, "%s: a wave width of %d is required, but %s has %d", call, width,
                        device->info.name, device->info.wave_width);
    return HP_OK;
}

int hp_device_count(void)
{
    int count = 0;
    for (int which = 0; which < BACKENDS; which++)
        count += open_backend(which)->count;
    return count;
}

hp_device *hp_device_at(int index)
{
    for (int which = 0; index >= 0 && which < BACKENDS; which++) {
        opened *state = open_backend(which);
        if (index < state->count)
            return &state->devices[index];
        index -= state->count;
    }
    return NULL;
}

const hp_device_info *hp_device_get_info(const hp_device *device)
{
    return device ? &device->info : NULL;
}
