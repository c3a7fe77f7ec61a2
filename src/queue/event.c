#include "queue.h"

#include <stdlib.h>

hp_status hpi_event_create(const char *call, hp_device *device, hp_event **out)
{
    hp_event *event = calloc(1, sizeof *event);
    if (!event)
        return hpi_fail_memory(call);
    event->device = device;
    const hp_status status = device->backend->event_create(device->index, true, &event->native);
    if (status == HP_OK)
        *out = event;
    else
        free(event);
    return status;
}

void hp_event_destroy(hp_event *event)
{
    if (event)
        event->device->backend->event_destroy(event->device->index, event->native);
    free(event);
}

void *hp_event_native(const hp_event *event)
{
    if (!event || !hpi_device_is_gpu(event->device))
        return NULL;
    hpi_timeline_note_seen(event->timeline, event->ticket);
    return event->native;
}

hp_status hpi_event_finish(hp_event *event)
{
    HPI_TRY(event->device->backend->event_wait(event->device->index, event->native));
    hpi_timeline_note_done(event->timeline, event->ticket);
    return HP_OK;
}

hp_status hp_event_wait(hp_event *event)
{
    if (!event)
        return hpi_fail_null(__func__, "the event");
    const hp_status status = hpi_event_finish(event);
    if (status == HP_OK)
        return hpi_queue_report(event->timeline, event->ticket, HPI_BY_EVENT);
    hpi_timeline_drop_results(event->timeline, 0);
    return status;
}

hp_status hp_event_query(hp_event *event, int *done)
{
    if (!event || !done)
        return hpi_fail_null(__func__, event ? "done" : "the event");
    bool complete = false;
    const hp_status status = event->device->backend->event_query(event->device->index, event->native, &complete);
    *done = complete;
    if (status != HP_OK || !complete)
        return status;
    hpi_timeline_note_done(event->timeline, event->ticket);
    return hpi_queue_report(event->timeline, event->ticket, HPI_BY_POLLING);
}

hp_status hp_event_elapsed(hp_event *start, hp_event *end, double *seconds)
{
    if (!start || !end || !seconds)
        return hpi_fail_null(__func__, seconds ? "an event" : "seconds");
    if (start->device != end->device)
        return hpi_fail(HP_ERROR_INVALID, "%s: one event is of %s and the other of %s", __func__,
                        start->device->info.name, end->device->info.name);
    HPI_TRY(hp_event_wait(start));
    HPI_TRY(hp_event_wait(end));
    return start->device->backend->event_elapsed(start->device->index, start->native, end->native, seconds);
}
