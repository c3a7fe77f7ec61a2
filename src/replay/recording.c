/* Making and changing recordings. */
#include "recording.h"

#include <stdlib.h>
#include <string.h>

hp_status hp_queue_begin_recording(hp_queue *queue)
{
    HPI_TRY(hpi_queue_enter(__func__, queue, NULL));
    HPI_TRY(hpi_run_held(queue->timeline));
    hp_recording *recording = calloc(1, sizeof *recording), *none = NULL;
    if (!recording)
        return hpi_fail_memory(__func__);
    recording->device = queue->device;
    pthread_mutex_init(&recording->lock, NULL);
    if (atomic_compare_exchange_strong(&queue->recording, &none, recording))
        return HP_OK;
    hp_recording_destroy(recording);
    return hpi_fail_recording(__func__);
}

hp_status hp_queue_end_recording(hp_queue *queue, hp_recording **out)
{
    if (!out)
        return hpi_fail_null(__func__, "out");
    *out = NULL;
    HPI_TRY(hpi_queue_enter(__func__, queue, NULL));
    pthread_mutex_lock(&queue->timeline->turn);
    *out = atomic_exchange(&queue->recording, NULL);
    pthread_mutex_unlock(&queue->timeline->turn);
    return *out ? HP_OK : hpi_fail(HP_ERROR_INVALID, "%s: the queue is not recording", __func__);
}

static hp_status append(hp_recording *recording, hpi_step *step)
{
    if (!recording)
        return hpi_fail(HP_ERROR_INVALID, "%s: another thread ended the recording", hpi_step_call(step));
    if (recording->count == HP_MAX_STEPS)
        return hpi_fail(HP_ERROR_LIMIT, "%s: a recording can have %d steps", hpi_step_call(step), HP_MAX_STEPS);
    if (recording->count == recording->capacity) {
        const size_t capacity = recording->capacity ? 2 * recording->capacity : 16;
        hpi_recorded *steps = realloc(recording->steps, capacity * sizeof *steps);
        if (!steps)
            return hpi_fail_memory(hpi_step_call(step));
        recording->steps = steps;
        recording->capacity = capacity;
    }
    recording->steps[recording->count++] =
        (hpi_recorded){.step = step, .thread = pthread_self(), .number = recording->numbered++};
    return HP_OK;
}

static hp_status record(hp_queue *queue, const hpi_step *step, hp_wait_list wait, hp_event **event)
{
    if (wait.count || event)
        return hpi_fail(HP_ERROR_INVALID, "%s: a recorded step takes no wait list or event; give them to the replay",
                        hpi_step_call(step));
    hpi_step *kept;
    HPI_TRY(hpi_step_keep(step, queue->device, &kept));
    pthread_mutex_lock(&queue->timeline->turn);
    const hp_status status = append(atomic_load(&queue->recording), kept);
    pthread_mutex_unlock(&queue->timeline->turn);
    if (status != HP_OK)
        hpi_step_destroy(kept);
    return status;
}

hp_status hpi_record_launch(hp_queue *queue, const hpi_launch_request *request, hp_wait_list wait, hp_event **event)
{
    return record(queue, &(hpi_step){true, .launch = *request}, wait, event);
}

hp_status hpi_record_transfer(hp_queue *queue, const hpi_transfer *transfer, hp_wait_list wait, hp_event **event)
{
    return record(queue, &(hpi_step){false, .transfer = *transfer}, wait, event);
}

uint64_t hpi_record_mark(hp_queue *queue)
{
    pthread_mutex_lock(&queue->timeline->turn);
    const hp_recording *recording = atomic_load(&queue->recording);
    const uint64_t mark = recording ? recording->numbered : 0;
    pthread_mutex_unlock(&queue->timeline->turn);
    return mark;
}

/* Gives NULL if this thread has no step from `mark` on. */
static hpi_step *take_last_own_step(hp_recording *recording, uint64_t mark)
{
    for (size_t i = recording ? recording->count : 0; i-- > 0 && recording->steps[i].number >= mark;) {
        hpi_recorded *recorded = &recording->steps[i];
        hpi_step *step = recorded->step;
        if (pthread_equal(recorded->thread, pthread_self())) {
            memmove(recorded, recorded + 1, (--recording->count - i) * sizeof *recorded);
            return step;
        }
    }
    return NULL;
}

/* A step is destroyed outside the turn, since freeing its buffers may wait for the queue. */
void hpi_record_withdraw(hp_queue *queue, uint64_t mark)
{
    for (;;) {
        pthread_mutex_lock(&queue->timeline->turn);
        hpi_step *step = take_last_own_step(atomic_load(&queue->recording), mark);
        pthread_mutex_unlock(&queue->timeline->turn);
        if (!step)
            return;
        hpi_step_destroy(step);
    }
}

/* On success the recording is locked, and `*out` is the step as it stands. */
static hp_status begin_change(const char *call, hp_recording *recording, size_t step, hpi_step *out)
{
    if (!recording)
        return hpi_fail_null(call, "the recording");
    if (step >= recording->count)
        return hpi_fail(HP_ERROR_INVALID, "%s: there is no step %zu in a recording of %zu", call, step,
                        recording->count);
    pthread_mutex_lock(&recording->lock);
    *out = *recording->steps[step].step;
    if (out->launches)
        return HP_OK;
    pthread_mutex_unlock(&recording->lock);
    return hpi_fail(HP_ERROR_INVALID, "%s: step %zu is %s, not a launch", call, step, hpi_step_call(out));
}

static hp_status end_change(hp_recording *recording, size_t step, const hpi_step *changed)
{
    hpi_step *old = recording->steps[step].step, *kept;
    const hp_status status = hpi_step_keep(changed, recording->device, &kept);
    if (status == HP_OK) {
        recording->steps[step].step = kept;
        recording->summarised = false;
    }
    pthread_mutex_unlock(&recording->lock);
    if (status == HP_OK)
        hpi_step_destroy(old);
    return status;
}

hp_status hp_recording_set_arg(hp_recording *recording, size_t step, size_t index, hp_arg arg)
{
    hpi_step changed;
    HPI_TRY(begin_change(__func__, recording, step, &changed));
    if (index >= changed.launch.count) {
        pthread_mutex_unlock(&recording->lock);
        return hpi_fail(HP_ERROR_INVALID, "%s: step %zu has %zu arguments, so none at index %zu", __func__, step,
                        changed.launch.count, index);
    }
    hp_arg args[HPI_MAX_PARAMETERS];
    changed.launch.args = memcpy(args, changed.launch.args, changed.launch.count * sizeof *args);
    args[index] = arg;
    return end_change(recording, step, &changed);
}

hp_status hp_recording_set_launch(hp_recording *recording, size_t step, hp_range range, const hp_arg *args,
                                  size_t count)
{
    hpi_step changed;
    HPI_TRY(begin_change(__func__, recording, step, &changed));
    changed.launch.range = range;
    changed.launch.args = args;
    changed.launch.count = count;
    return end_change(recording, step, &changed);
}

size_t hp_recording_steps(const hp_recording *recording)
{
    return recording ? recording->count : 0;
}

void hpi_recording_forget(hp_recording *recording)
{
    if (recording->graph)
        recording->device->backend->graph_destroy(recording->device->index, recording->graph);
    free(recording->bindings);
}

void hp_recording_destroy(hp_recording *recording)
{
    if (!recording)
        return;
    hpi_recording_forget(recording);
    for (size_t i = 0; i < recording->count; i++)
        hpi_step_destroy(recording->steps[i].step);
    pthread_mutex_destroy(&recording->lock);
    free(recording->steps);
    free(recording);
}
