/* Keeping a buffer's two sides the same. The host side is a buffer too, so a copy between them is ordered like any.
 * Invariant: at most one side is newer, and only within one range of bytes. That range is copied to the other side
 * before it is used. */
#include "mirror.h"
#include "transfer.h"

#include <stdlib.h>

HPI_PROCESS_MUTEX(arrays_lock)
static hpi_mirror *arrays;

/* `region` is of the device side. A range of bytes would take in the gaps between a mirror's rows. */
static void mark_newer(hpi_mirror *mirror, hpi_side side, const hpi_region *region)
{
    const hpi_region *whole = &mirror->whole.region, *part = hpi_region_has_gaps(whole) ? whole : region;
    const size_t begin = part->begin - whole->begin, end = part->end - whole->begin;
    mirror->begin = mirror->newer == side && mirror->begin < begin ? mirror->begin : begin;
    mirror->end = mirror->newer == side && mirror->end > end ? mirror->end : end;
    mirror->newer = side;
}

static hp_status submit_copy(hp_queue *queue, const hpi_mirror *mirror, const char *cause, const char *name,
                             hp_event **event)
{
    const bool uploads = mirror->newer == HPI_HOST_SIDE;
    hpi_patch device = hpi_patch_of_buffer(&mirror->whole);
    if (!hpi_region_has_gaps(&mirror->whole.region))
        device.layout = hpi_layout_of_bytes(mirror->end - mirror->begin);
    device.address += mirror->begin;
    const hpi_patch host = {mirror->host, mirror->host->address + mirror->begin, device.layout};
    char call[256];
    snprintf(call, sizeof call, "%s:%s%s%s", uploads ? "upload" : "download", cause, name ? ":" : "", name ? name : "");
    const hpi_transfer transfer = {call, uploads ? device : host, uploads ? host : device, .is_of_a_mirror = true};
    return hpi_transfer_run(queue, &transfer, HP_NO_WAIT, event);
}

static hp_status finish_upload(hpi_mirror *mirror)
{
    if (mirror->uploaded)
        HPI_TRY(hpi_event_finish(mirror->uploaded));
    hp_event_destroy(mirror->uploaded);
    mirror->uploaded = NULL;
    return HP_OK;
}

static hp_status ready_device_side(hp_queue *queue, hpi_mirror *mirror, const char *cause, const hpi_binding *binding)
{
    HPI_TRY(hpi_mirror_check_writes(mirror, cause, binding->name));
    if (mirror->newer == HPI_HOST_SIDE) {
        hp_event *uploaded;
        HPI_TRY(submit_copy(queue, mirror, cause, binding->name, &uploaded));
        hp_event_destroy(mirror->uploaded);
        mirror->uploaded = uploaded;
        mirror->newer = HPI_NEITHER_SIDE;
        hpi_mirror_remember(mirror);
    }
    if (!(binding->flags & HPI_WRITES))
        return HP_OK;
    if (mirror->expected)
        HPI_TRY(finish_upload(mirror));
    mark_newer(mirror, HPI_DEVICE_SIDE, &binding->region);
    if (mirror->expected)
        hpi_mirror_poison(mirror);
    hpi_mirror_remember(mirror);
    return HP_OK;
}

hp_status hpi_mirror_ready(hp_queue *queue, const char *cause, const hpi_binding *binding)
{
    hpi_mirror *mirror = binding->history->mirror;
    pthread_mutex_lock(&mirror->lock);
    const hp_status status = ready_device_side(queue, mirror, cause, binding);
    pthread_mutex_unlock(&mirror->lock);
    return status;
}

/* It waits even after a failure, since a part of the copy may be on its way. A kernel's failure stops no copy. */
static hp_status download(hp_queue *queue, hpi_mirror *mirror, const char *cause)
{
    const hp_status submitted = submit_copy(queue, mirror, cause, NULL, NULL);
    if (submitted != HP_OK) {
        uint64_t last;
        HPI_KEEPING_MESSAGE((void)hpi_timeline_drain(queue->timeline, &last));
        return submitted;
    }
    const hp_status waited = hp_queue_wait(queue);
    if (waited == HP_OK || waited == HP_ERROR_KERNEL)
        mirror->newer = HPI_NEITHER_SIDE;
    hpi_mirror_remember(mirror);
    return waited;
}

/* The turn counts as the host's use in the history, from which kept partitions learn of a write. */
static hp_status take_turn(const char *call, hp_queue *queue, const hp_buffer *part, hp_access access)
{
    const hpi_binding binding = hpi_buffer_binding(part, NULL, access);
    const hpi_needs needs = {.name = call, .bindings = &binding, .binding_count = 1, .is_of_a_mirror = true};
    return hpi_turn_pass(queue, &needs, HP_NO_WAIT, NULL);
}

static hp_status ready_host_side(const char *call, hp_queue *queue, const hp_buffer *part, hp_access access)
{
    hpi_mirror *mirror = part->storage->mirror;
    HPI_TRY(take_turn(call, queue, part, access));
    if (!mirror->host)
        return hp_queue_wait(queue);
    const hpi_storage *host = mirror->host->storage;
    if (host->former)
        HPI_TRY(hpi_timeline_wait_for(host->former, host->former_ticket));
    HPI_TRY(hpi_mirror_check_writes(mirror, call, NULL));
    if (mirror->newer == HPI_DEVICE_SIDE)
        HPI_TRY(download(queue, mirror, call));
    if (!(access & HP_ACCESS_WRITE) || !part->address)
        return HP_OK;
    HPI_TRY(finish_upload(mirror));
    mark_newer(mirror, HPI_HOST_SIDE, &part->region);
    const hp_device *device = queue->device;
    if (device->backend->expose && !mirror->is_programs)
        device->backend->expose(device->index, mirror->host->address + mirror->begin, mirror->end - mirror->begin);
    return HP_OK;
}

hp_status hp_buffer_use_on_host(hp_queue *queue, hp_buffer *mirror, hp_access access, void **out)
{
    void *unwanted;
    out = out ? out : &unwanted;
    HPI_TRY(hpi_buffer_begin_access(__func__, queue, mirror, access, out));
    hpi_mirror *state = mirror->storage->mirror;
    if (!state)
        return hpi_fail(HP_ERROR_INVALID,
                        "%s: the buffer has no host side; make it with hp_buffer_create_mirror(), or map it", __func__);
    pthread_mutex_lock(&state->lock);
    const hp_status status = ready_host_side(__func__, queue, mirror, access);
    pthread_mutex_unlock(&state->lock);
    if (status == HP_OK && mirror->address)
        *out = (char *)state->host_region.begin + (mirror->address - state->whole.address);
    return status;
}

/* Two mirrors of one array would each miss the other's writes. */
static hp_status claim_array(const char *call, hpi_mirror *mirror)
{
    pthread_mutex_lock(&arrays_lock);
    const hpi_mirror *other = arrays;
    while (other && !hpi_regions_overlap(&other->host_region, &mirror->host_region))
        other = other->next;
    if (!other) {
        mirror->next = arrays;
        arrays = mirror;
    }
    pthread_mutex_unlock(&arrays_lock);
    return other ? hpi_fail(HP_ERROR_INVALID, "%s: the array overlaps that of another mirror; take a view of that one",
                            call)
                 : HP_OK;
}

static void destroy(hpi_mirror *mirror)
{
    pthread_mutex_lock(&arrays_lock);
    hpi_mirror **link = &arrays;
    while (mirror->is_programs && *link && *link != mirror)
        link = &(*link)->next;
    if (*link == mirror)
        *link = mirror->next;
    pthread_mutex_unlock(&arrays_lock);
    hp_event_destroy(mirror->uploaded);
    hp_buffer_destroy(mirror->host);
    pthread_mutex_destroy(&mirror->lock);
    free(mirror->expected);
    free(mirror);
}

static hp_status add_host_side(const char *call, hp_queue *queue, hpi_mirror *mirror, void *array)
{
    const hp_buffer *whole = &mirror->whole;
    const size_t bytes = hpi_buffer_bytes(whole);
    const hp_buffer_options pinned = {.size = sizeof pinned, .memory = HP_MEMORY_PINNED};
    hp_device *const device = hp_buffer_device(whole);
    if (bytes && device->info.kind != HP_DEVICE_HOST)
        HPI_TRY(array ? hpi_buffer_over_host_array(call, device, array, bytes, &mirror->host)
                      : hpi_buffer_create_on(call, queue, bytes, &pinned, &mirror->host));
    const hpi_layout layout = hpi_patch_of_buffer(whole).layout;
    mirror->host_region = hpi_region_of_layout(mirror->host ? mirror->host->address : whole->address, &layout);
    if (mirror->host && device->info.kind == HP_DEVICE_CHECK && !(mirror->expected = malloc(bytes)))
        return hpi_fail_memory(call);
    if (array && mirror->host)
        mark_newer(mirror, HPI_HOST_SIDE, &whole->region);
    else
        hpi_mirror_remember(mirror);
    return array ? claim_array(call, mirror) : HP_OK;
}

static hp_status make_mirror(const char *call, hp_queue *queue, hp_buffer *buffer, void *array)
{
    if (buffer->storage->memory.kind != HP_MEMORY_DEVICE)
        return hpi_fail(HP_ERROR_INVALID, "%s: a pinned buffer is on the host already, and needs no mirror", call);
    hpi_mirror *mirror = calloc(1, sizeof *mirror);
    if (!mirror)
        return hpi_fail_memory(call);
    pthread_mutex_init(&mirror->lock, NULL);
    memcpy(&mirror->whole, buffer, sizeof *buffer);
    mirror->first_handle = buffer;
    mirror->is_programs = array;
    const hp_status status = add_host_side(call, queue, mirror, array);
    if (status != HP_OK) {
        destroy(mirror);
        return status;
    }
    buffer->storage->mirror = mirror;
    buffer->storage->history.mirror = mirror->host ? mirror : NULL;
    return HP_OK;
}

hp_status hp_buffer_create_mirror(hp_queue *queue, hp_type type, hp_shape shape, void *array,
                                  const hp_buffer_options *options, hp_buffer **out)
{
    const bool has_one_side = queue && queue->device->info.kind == HP_DEVICE_HOST;
    HPI_TRY(hpi_buffer_create_array(__func__, queue, type.bytes, shape, has_one_side ? array : NULL, options, out));
    (*out)->type = type;
    const hp_status status = make_mirror(__func__, queue, *out, array);
    if (status != HP_OK) {
        hp_buffer_destroy(*out);
        *out = NULL;
    }
    return status;
}

/* The program's queues may be gone. Nobody can be told of a failure, so it gets a second chance, and then shows. */
static void hand_array_back(hpi_mirror *mirror)
{
    const hp_queue_options options = {.size = sizeof options, .device = mirror->whole.device};
    if (!mirror->is_programs)
        return;
    for (int tries = 0; tries < 2 && mirror->newer == HPI_DEVICE_SIDE; tries++) {
        hp_queue *queue;
        if (hp_queue_create(&options, &queue) == HP_OK)
            (void)download(queue, mirror, "hp_buffer_destroy");
        hp_queue_destroy(queue);
    }
    (void)finish_upload(mirror);
    if (mirror->newer == HPI_DEVICE_SIDE) {
        hpi_mirror_poison(mirror);
        hpi_mirror_remember(mirror);
    }
}

void hpi_mirror_let_go(hpi_mirror *mirror, const hp_buffer *handle)
{
    pthread_mutex_lock(&mirror->lock);
    if (handle == mirror->first_handle) {
        mirror->first_handle = NULL;
        HPI_KEEPING_MESSAGE(hand_array_back(mirror));
    }
    pthread_mutex_unlock(&mirror->lock);
}

void hpi_mirror_end(hpi_mirror *mirror)
{
    HPI_KEEPING_MESSAGE(hand_array_back(mirror));
    mirror->whole.storage->mirror = mirror->whole.storage->history.mirror = NULL;
    destroy(mirror);
}
