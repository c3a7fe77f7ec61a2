/* A row's buffers: filling them, poisoning the output, and checking it on the host. */
#include "bench.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static hp_buffer *staging;

void job_fail(bench_job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (job_sound(job))
        vsnprintf(job->problem, sizeof job->problem, format, arguments);
    va_end(arguments);
}

void job_skip(bench_job *job, const char *reason)
{
    job->skipped |= job_sound(job);
    job_fail(job, "%s", reason);
}

bool job_try(bench_job *job, hp_status status)
{
    if (status == HP_ERROR_OUT_OF_MEMORY || status == HP_ERROR_UNSUPPORTED)
        job_skip(job, hp_last_error());
    else if (status != HP_OK)
        job_fail(job, "%s", hp_last_error());
    return job_sound(job);
}

static void make_int(const bench_job *job, int buffer, int64_t i, void *element)
{
    *(int32_t *)element = random_int(buffer, i);
}

static void make_float(const bench_job *job, int buffer, int64_t i, void *element)
{
    *(float *)element = random_float(buffer, i);
}

static void make_double(const bench_job *job, int buffer, int64_t i, void *element)
{
    *(double *)element = random_double(buffer, i);
}

const bench_element random_ints = {sizeof(int32_t), make_int};
const bench_element random_floats = {sizeof(float), make_float};
const bench_element random_doubles = {sizeof(double), make_double};

void release_staging(void)
{
    hp_buffer_destroy(staging);
    staging = NULL;
}

/* Where the host handles a buffer's contents: the buffer itself on the host device, else pinned memory. */
static char *host_memory_for(bench_job *job, hp_buffer *buffer)
{
    if (job->device->kind == HP_DEVICE_HOST)
        return job_try(job, hp_queue_wait(job->queue)) ? hp_buffer_pointer(buffer) : NULL;
    const hp_buffer_options pinned = {.size = sizeof pinned, .memory = HP_MEMORY_PINNED};
    if (hp_buffer_bytes(staging) < hp_buffer_bytes(buffer)) {
        release_staging();
        job_try(job, hp_buffer_create(job->queue, hp_buffer_bytes(buffer), &pinned, &staging));
    }
    return hp_buffer_pointer(staging);
}

void job_add_buffer_with(bench_job *job, const bench_element *element, hp_shape shape, const hp_buffer_options *options)
{
    const int number = job->buffer_count++;
    job->elements[number] = element;
    if (job_sound(job))
        job_try(job, job->type.bytes
                         ? hp_buffer_create_typed(job->queue, job->type, shape, options, &job->buffers[number])
                         : hp_buffer_create_shaped(job->queue, element->bytes, shape, options, &job->buffers[number]));
}

void job_add_buffer(bench_job *job, const bench_element *element, hp_shape shape)
{
    job_add_buffer_with(job, element, shape, NULL);
}

void job_make_input(const bench_job *job, int number, void *memory)
{
    const bench_element element = *job->elements[number];
    const int64_t count = (int64_t)(hp_buffer_bytes(job->buffers[number]) / element.bytes);
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++)
        element.make(job, number, i, (char *)memory + i * element.bytes);
}

void job_add_input(bench_job *job, const bench_element *element, hp_shape shape)
{
    const int number = job->buffer_count;
    job_add_buffer(job, element, shape);
    hp_buffer *const buffer = job->buffers[number];
    char *const memory = job_sound(job) ? host_memory_for(job, buffer) : NULL;
    if (!memory)
        return;
    job_make_input(job, number, memory);
    if (memory != hp_buffer_pointer(buffer))
        job_try(job, hp_buffer_write(job->queue, buffer, 0, hp_buffer_bytes(buffer), memory));
}

void *job_add_reference(bench_job *job, size_t bytes)
{
    if (job_sound(job) && !(job->reference = calloc(1, bytes)))
        job_skip(job, "the host has too little memory for the reference");
    return job->reference;
}

void job_poison(bench_job *job)
{
    const uint32_t ones = UINT32_MAX;
    if (job_sound(job))
        job_try(job,
                hp_buffer_fill(job->queue, job->buffers[0], 0, hp_buffer_bytes(job->buffers[0]), &ones, sizeof ones));
}

const void *job_check(bench_job *job, const char *label, bench_check *is_right)
{
    hp_buffer *const buffer = job->buffers[0];
    char *const output = job_sound(job) ? host_memory_for(job, buffer) : NULL;
    if (!output || (output != hp_buffer_pointer(buffer) &&
                    !job_try(job, hp_buffer_read(job->queue, buffer, 0, hp_buffer_bytes(buffer), output))))
        return NULL;

    const int64_t count = (int64_t)(hp_buffer_bytes(buffer) / job->elements[0]->bytes);
    int64_t wrong = 0, first = count;
#pragma omp parallel for reduction(+ : wrong) reduction(min : first)
    for (int64_t i = 0; i < count; i++)
        if (!is_right(job, output, i)) {
            wrong++;
            first = i < first ? i : first;
        }
    if (wrong)
        job_fail(job, "%s is wrong at %" PRId64 " of %" PRId64 " elements, first at %" PRId64, label, wrong, count,
                 first);
    return wrong ? NULL : output;
}

bool is_copy(const bench_job *job, const void *output, int64_t i)
{
    const bench_element *const element = job->elements[1];
    union {
        int32_t integer;
        float single;
        double real;
    } expected;
    element->make(job, 1, i, &expected);
    return memcmp((const char *)output + i * element->bytes, &expected, element->bytes) == 0;
}

void job_release(bench_job *job)
{
    if (job->release)
        job->release(job);
    hp_segments_destroy(job->segments);
    for (int i = 0; i < job->buffer_count; i++)
        hp_buffer_destroy(job->buffers[i]);
    free(job->reference);
    hp_queue_destroy(job->queue);
}
