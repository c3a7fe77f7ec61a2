/* Checking the indices of segments on the host. */
#include "queue/queue.h"
#include "segments.h"

#include <inttypes.h>
#include <stdlib.h>

static const char call[] = "hp_segments_validate";

enum { STARTS, ENDS, ACTIVE, ACTIVE_COUNT, ARRAYS };

static int64_t index_at(const hp_segments *segments, const void *array, int64_t i)
{
    return segments->index_bytes == sizeof(int32_t) ? ((const int32_t *)array)[i] : ((const int64_t *)array)[i];
}

static hp_status check_index(const char *what, int64_t i, int64_t value, int64_t low, int64_t high)
{
    if (value >= low && value <= high)
        return HP_OK;
    return hpi_fail(HP_ERROR_INVALID, "%s: %s[%" PRId64 "] is %" PRId64 ", but must be from %" PRId64 " to %" PRId64,
                    call, what, i, value, low, high);
}

static hp_status check_indices(const hp_segments *segments, void *const arrays[ARRAYS])
{
    int64_t low = 0;
    for (int64_t i = 0; i < segments->segments + !arrays[ENDS]; i++) {
        const int64_t start = index_at(segments, arrays[STARTS], i);
        HPI_TRY(check_index(arrays[ENDS] ? "starts" : "offsets", i, start, low, segments->entries));
        if (arrays[ENDS])
            HPI_TRY(check_index("ends", i, index_at(segments, arrays[ENDS], i), start, segments->entries));
        else
            low = start;
    }
    const int64_t count = arrays[ACTIVE_COUNT] ? index_at(segments, arrays[ACTIVE_COUNT], 0) : segments->count;
    HPI_TRY(check_index("count_buffer", 0, count, 0, segments->count));
    for (int64_t i = 0; arrays[ACTIVE] && i < count; i++)
        HPI_TRY(check_index("active", i, index_at(segments, arrays[ACTIVE], i), 0, segments->segments - 1));
    return HP_OK;
}

static hp_status read_back(hp_queue *queue, hp_buffer *buffer, void **out)
{
    HPI_TRY(hpi_buffer_check(call, buffer, queue->device));
    *out = malloc(hpi_buffer_bytes(buffer) + 1);
    return *out ? hp_buffer_read(queue, buffer, 0, hpi_buffer_bytes(buffer), *out) : hpi_fail_memory(call);
}

hp_status hp_segments_validate(hp_queue *queue, hp_segments *segments)
{
    HPI_TRY(hpi_queue_enter(call, queue, NULL));
    if (!segments)
        return hpi_fail_null(call, "segments");
    hp_buffer *const buffers[ARRAYS] = {segments->starts, segments->ends, segments->active, segments->active_count};
    void *arrays[ARRAYS] = {0};
    hp_status status = read_back(queue, buffers[STARTS], &arrays[STARTS]);
    for (int i = ENDS; i < ARRAYS && status == HP_OK; i++)
        if (buffers[i])
            status = read_back(queue, buffers[i], &arrays[i]);
    if (status == HP_OK)
        status = check_indices(segments, arrays);
    for (int i = 0; i < ARRAYS; i++)
        free(arrays[i]);
    return status;
}
