/* The check device: two devices, which differ in their wave width and in the order of their groups. */
#include "plugin.h"

#include <unistd.h>

/* Few enough that small launches already take several groups for each worker. */
enum { COMPUTE_UNITS = 1, RESIDENT_GROUPS = 8, RESIDENT_ITEMS = 2048, CACHE_LINE = 128 };

const hpi_services *hpi_core;
pthread_mutex_t hpi_lock = PTHREAD_MUTEX_INITIALIZER;

/* A launch that another thread is running would be half done in the child of a fork, so a fork waits for it. */
static void take_lock(void)
{
    pthread_mutex_lock(&hpi_lock);
}

static void give_lock(void)
{
    pthread_mutex_unlock(&hpi_lock);
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(take_lock, give_lock, give_lock);
}

hp_status hpi_no_memory(void)
{
    return hpi_core->fail(HP_ERROR_OUT_OF_MEMORY, "the check device is out of host memory");
}

static hp_status open_devices(const hpi_services *services, hp_device_info *devices, int *count)
{
    hpi_core = services;
    *count = 2;
    for (int i = 0; i < *count; i++)
        devices[i] = (hp_device_info){.name = i ? "check:64" : "check:32",
                                      .model = "an emulated GPU that finds mistakes in kernels",
                                      .target = HPI_PROCESSOR,
                                      .kind = HP_DEVICE_CHECK,
                                      .compute_units = COMPUTE_UNITS,
                                      .max_group = HPI_MAX_GROUP,
                                      .wave_width = hpi_wave_width_of(i),
                                      .local_bytes = HPI_LOCAL_BYTES,
                                      .cache_line_bytes = CACHE_LINE,
                                      .memory_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE)};
    return HP_OK;
}

static hp_status kernel_residency(int device, void *function, int items, size_t local_bytes, int *groups)
{
    *groups = RESIDENT_GROUPS;
    while (*groups > 1 && (*groups * items > RESIDENT_ITEMS || *groups * local_bytes > HPI_LOCAL_BYTES))
        --*groups;
    return HP_OK;
}

const hpi_backend *hpi_plugin(void)
{
    static const hpi_backend backend = {
        .version = HPI_VERSION,
        .image_kind = HPI_IMAGE_CHECK,
        .open = open_devices,
        .allocate = hpi_allocate,
        .release = hpi_release,
        .expose = hpi_expose,
        .guard = hpi_guard,
        .stream_create = hpi_stream_create,
        .stream_destroy = hpi_stream_destroy,
        .stream_wait = hpi_stream_wait,
        .stream_report = hpi_stream_report,
        .stream_number = hpi_stream_number,
        .stream_follow = hpi_stream_follow,
        .event_create = hpi_event_create,
        .event_destroy = hpi_event_destroy,
        .event_record = hpi_event_record,
        .event_wait = hpi_event_wait,
        .event_query = hpi_event_query,
        .event_elapsed = hpi_event_elapsed,
        .copy = hpi_submit_copy,
        .fill = hpi_submit_fill,
        .launch = hpi_submit_pass,
        .image_fits = hpi_image_fits,
        .module_load = hpi_load_module,
        .module_unload = hpi_unload_module,
        .module_read = hpi_read_module,
        .kernel_load = hpi_load_kernel,
        .kernel_residency = kernel_residency,
    };
    return &backend;
}
