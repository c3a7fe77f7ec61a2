/* The log in which a GPU's kernels leave their printed lines until the next wait. */
#include "queue.h"

#include <stdlib.h>
#include <string.h>

static hp_status fetch(const hp_queue *queue, void *to, const void *from, size_t bytes)
{
    const hp_device *device = queue->device;
    const hp_pitch pitch = {bytes, bytes};
    HPI_TRY(device->backend->copy(device->index, queue->stream, &(hpi_copy){to, from, bytes, 1, 1, pitch, pitch}));
    return device->backend->stream_wait(device->index, queue->stream);
}

static hp_status set_in_gate(const hp_queue *queue, size_t offset, uint64_t word)
{
    const hp_device *device = queue->device;
    return device->backend->fill(device->index, queue->stream, (char *)queue->gate + offset, sizeof word, &word,
                                 sizeof word);
}

static hp_status print_records(const hpi_printed *record, size_t bytes)
{
    hp_status status = HP_OK;
    for (const hpi_printed *const end = record + bytes / sizeof *record;
         record < end && record->kind != HPI_PRINTED_LOST;) {
        const hpi_printed *last = record;
        while (last->kind != HPI_PRINTED_END)
            last++;
        const char *format = (const char *)(last + 1);
        if (hpi_print_record(format, record, format + strlen(format) + 1) != HP_OK)
            status = HP_ERROR_KERNEL;
        record += (size_t)last->as.integer / sizeof *record;
    }
    return status;
}

/* Later kernels may be adding to the log, so this waits for them too. */
hp_status hpi_queue_print_log(hp_queue *queue)
{
    if (!__atomic_load_n(&queue->fault->logged, __ATOMIC_ACQUIRE))
        return HP_OK;
    hpi_fault_gate gate;
    HPI_TRY(fetch(queue, &gate, queue->gate, sizeof gate));
    const size_t bytes = gate.log_used < queue->log_bytes ? gate.log_used : queue->log_bytes;
    hpi_printed *records = malloc(bytes + 1);
    hp_status status = !records ? hpi_fail_memory("hp_printf")
                       : bytes  ? fetch(queue, records, queue->log, bytes)
                                : HP_OK;
    if (status == HP_OK)
        status = print_records(records, bytes);
    free(records);
    queue->fault->logged = 0;
    HPI_TRY(set_in_gate(queue, offsetof(hpi_fault_gate, log_used), 0));
    if (status == HP_OK && gate.log_used > bytes)
        return hpi_fail(
            HP_ERROR_KERNEL,
            "hp_printf: lines were lost: the kernels printed %lu KiB since the last wait, and a queue holds "
            "%zu; print less, or wait more often",
            gate.log_used >> 10, queue->log_bytes >> 10);
    return status;
}

hp_status hpi_queue_grow_log(hp_queue *queue, size_t bytes)
{
    const hp_device *device = queue->device;
    void *log, *old = queue->log;
    HPI_TRY(device->backend->allocate(device->index, HP_MEMORY_DEVICE, bytes, &log));
    hp_status status = old ? device->backend->stream_wait(device->index, queue->stream) : HP_OK;
    if (status == HP_OK && old)
        status = hpi_queue_print_log(queue);
    if (status != HP_OK) {
        device->backend->release(device->index, HP_MEMORY_DEVICE, log);
        return status;
    }
    queue->log = log;
    queue->log_bytes = 0;
    if (old)
        device->backend->release(device->index, HP_MEMORY_DEVICE, old);
    HPI_TRY(set_in_gate(queue, offsetof(hpi_fault_gate, log), (uintptr_t)log));
    HPI_TRY(set_in_gate(queue, offsetof(hpi_fault_gate, log_bytes), bytes));
    queue->log_bytes = bytes;
    return HP_OK;
}
