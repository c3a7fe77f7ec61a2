/* One body's arrays, and its sides. Each side starts from the same random data, in its outputs too, and must leave
 * what the first side left in every element. So a cell that is skipped, or a ghost that is written, is found. */
#include "corpus.h"

#include <inttypes.h>
#include <stdio.h>

HP_DECLARE_KERNEL(corpus_fill);
HP_DECLARE_KERNEL(corpus_compare);

const char *const corpus_side_names[CORPUS_SIDES] = {"default", "stretches", "cells", "columns",
                                                     "vectors", "plain HIP", "OpenMP"};

static int64_t words_in(const corpus_trial *trial, int i)
{
    static const size_t bytes[] = {
        [FLOATS] = sizeof(float), [DOUBLES] = sizeof(double), [INTS] = sizeof(int), [BYTES] = 1};
    return (int64_t)(hp_buffer_bytes(trial->buffers[i]) / bytes[trial->arguments[i].holds]);
}

static void fill(corpus_trial *trial, int i)
{
    bench_job *const job = &trial->job;
    const corpus_argument *const one = &trial->arguments[i];
    const int64_t words = words_in(trial, i);
    const uint32_t zero = 0;
    if (job_sound(job))
        job_try(job, one->is_result
                         ? hp_buffer_fill(job->queue, trial->buffers[i], 0, one->type.bytes, (const void *)&zero,
                                          sizeof zero)
                         : hp_launch(job->queue, &corpus_fill, hp_elements(words), hp_arg_raw(trial->buffers[i]),
                                     (int)one->holds, i, (double)one->limit / (double)words, one->limit, one->spread));
}

static void refill_outputs(corpus_trial *trial)
{
    for (int i = 0; i < trial->count; i++)
        if (trial->arguments[i].is_written)
            fill(trial, i);
}

static int64_t differences(corpus_trial *trial, int i)
{
    bench_job *const job = &trial->job;
    int64_t wrong = 0;
    if (trial->arguments[i].is_written && job_sound(job))
        job_try(job,
                hp_launch(job->queue, &corpus_compare, hp_elements(words_in(trial, i)), hp_arg_raw(trial->buffers[i]),
                          hp_arg_raw(trial->expected[i]), (int)trial->arguments[i].holds, hp_arg_result(&wrong)));
    return wrong;
}

static hp_range range_of(const corpus_trial *trial)
{
    const int *const n = trial->call.n;
    switch (trial->body->axes) {
    case 1:
        return hp_elements(n[0]);
    case 2:
        return hp_elements(n[0], n[1]);
    case 3:
        return hp_elements(n[0], n[1], n[2]);
    case 4:
        return hp_elements(n[0], n[1], n[2], n[3]);
    default:
        return hp_elements(n[0], n[1], n[2], n[3], n[4]);
    }
}

static hp_status launch(corpus_trial *trial, int side)
{
    const hp_launch_options options = {.size = sizeof options, .mapping = (hp_mapping)side};
    return hp_launch_args(trial->job.queue, side == DRAFT ? trial->body->draft : trial->body->forced, range_of(trial),
                          side == DRAFT ? NULL : &options, HP_NO_WAIT, NULL, trial->args, (size_t)trial->count);
}

/* Off the host device, the loop works on mapped copies. */
static void run_loop(corpus_trial *trial)
{
    bench_job *const job = &trial->job;
    corpus_call mapped = trial->call;
    baseline_call call = {.state = &mapped};
    const int count = job->device->kind == HP_DEVICE_HOST ? 0 : trial->count;
    int done = 0;
    while (done < count &&
           (!trial->buffers[done] || job_try(job, hp_buffer_map(job->queue, trial->buffers[done], HP_ACCESS_READ_WRITE,
                                                                &mapped.words[done].pointer))))
        done++;
    if (job_sound(job))
        trial->loop(&call);
    while (done--)
        if (trial->buffers[done])
            job_try(job, hp_buffer_unmap(job->queue, trial->buffers[done]));
}

static void run_plain(corpus_trial *trial)
{
    baseline_call call = {.stream = hp_queue_native(trial->job.queue), .state = &trial->call};
    const char *const problem = trial->plain(&call);
    if (problem)
        job_fail(&trial->job, "plain HIP: %s", problem);
}

void trial_run(corpus_trial *trial, int side)
{
    if (!job_sound(&trial->job))
        return;
    if (side == OPENMP)
        run_loop(trial);
    else if (side == PLAIN_HIP)
        run_plain(trial);
    else
        job_try(&trial->job, launch(trial, side));
}

static void describe_plain(corpus_trial *trial)
{
    const corpus_body *const body = trial->body;
    corpus_call *const call = &trial->call;
    call->items[0] = body->items ? body->items : body->axes == 1 ? 256 : 64;
    call->items[1] = body->items || body->axes == 1 ? 1 : 4;
    for (int axis = 0; axis < 2; axis++) {
        const int cover = body->items ? body->cover[axis] : call->items[axis];
        call->groups[axis] = (call->n[axis] + cover - 1) / cover;
    }
    call->groups[2] = call->n[2] * call->n[3] * call->n[4];
    snprintf(call->kernel, sizeof call->kernel, "plain_%s", body->name);
    snprintf(call->file, sizeof call->file, "%s",
             bench_file(trial->job.device->kind == HP_DEVICE_AMD ? "corpus.amd" : "corpus.nvidia"));
}

static baseline_function *find_side(corpus_trial *trial, bench_module module, const char *name)
{
    char symbol[128], reason[400];
    snprintf(symbol, sizeof symbol, "baseline_%s", name);
    baseline_function *const found =
        find_baseline(&trial->job, &(bench_side){.module = module, .symbol = symbol}, reason, sizeof reason);
    if (!found)
        job_skip(&trial->job, reason);
    return found;
}

static void find_sides(corpus_trial *trial, bool forces)
{
    bench_job *const job = &trial->job;
    trial->has[DRAFT] = true;
    trial->has[PLAIN_HIP] = job_on_gpu(job);
    trial->has[OPENMP] = !job_on_gpu(job) || job->settings->quick;
    if (trial->has[PLAIN_HIP])
        trial->plain = find_side(trial, TWINS, "corpus");
    if (trial->has[OPENMP])
        trial->loop = find_side(trial, CORPUS_LOOPS, trial->body->name);
    hp_kernel_info info = {.size = sizeof info};
    if (forces && trial->body->forced && job->device->kind != HP_DEVICE_HOST &&
        job_try(job, hp_kernel_get_info(trial->body->forced, hp_queue_device(job->queue), &info)))
        for (int side = DRAFT + 1; side <= LAST_MAPPING; side++)
            trial->has[side] = info.mappings >> side & 1;
}

static void make_arrays(corpus_trial *trial)
{
    bench_job *const job = &trial->job;
    for (int i = 0; i < trial->count && job_sound(job); i++) {
        const corpus_argument *const one = &trial->arguments[i];
        trial->args[i] = one->number;
        trial->call.words[i] = one->word;
        if (!one->type.bytes ||
            !job_try(job, hp_buffer_create_typed(job->queue, one->type, one->shape, NULL, &trial->buffers[i])))
            continue;
        if (one->is_written)
            job_try(job, hp_buffer_create_typed(job->queue, one->type, one->shape, NULL, &trial->expected[i]));
        trial->args[i] = hp_arg_of(trial->buffers[i]);
        trial->call.words[i].pointer = hp_buffer_pointer(trial->buffers[i]);
        fill(trial, i);
    }
}

static void set_expected(corpus_trial *trial, int side)
{
    bench_job *const job = &trial->job;
    job_try(job, hp_queue_wait(job->queue));
    trial_run(trial, side);
    for (int i = 0; i < trial->count && job_sound(job); i++)
        if (trial->expected[i])
            job_try(job, hp_buffer_copy(job->queue, trial->expected[i], 0, trial->buffers[i], 0,
                                        hp_buffer_bytes(trial->buffers[i])));
    refill_outputs(trial);
    for (int i = 0; i < trial->count; i++)
        if (trial->expected[i] && !differences(trial, i))
            job_fail(job, "%s left %s as it was", corpus_side_names[side], trial->arguments[i].name);
}

/* A mapping that a kernel has may still not fit these arrays, as vectors do not fit rows that are not aligned. */
static void check_side(corpus_trial *trial, int side, int reference)
{
    if (side > DRAFT && side <= LAST_MAPPING) {
        const hp_status status = launch(trial, side);
        trial->has[side] = status != HP_ERROR_UNSUPPORTED && status != HP_ERROR_INVALID;
        if (!trial->has[side])
            return;
        job_try(&trial->job, status);
    } else {
        trial_run(trial, side);
    }
    for (int i = 0; i < trial->count; i++) {
        const int64_t wrong = differences(trial, i);
        if (wrong)
            job_fail(&trial->job, "%s and %s differ in %" PRId64 " of the %" PRId64 " numbers of %s",
                     corpus_side_names[side], corpus_side_names[reference], wrong, words_in(trial, i),
                     trial->arguments[i].name);
    }
    refill_outputs(trial);
}

void trial_open(corpus_trial *trial, const bench_job *job, const corpus_body *body, bool small, bool forces)
{
    *trial = (corpus_trial){
        .job = {.settings = job->settings, .device = job->device, .queue = job->queue, .cpu_row = job->cpu_row},
        .body = body};
    corpus_size(job, body, small, trial->call.n);
    trial->count = body->describe(trial->call.n, trial->arguments);
    trial->bytes = corpus_bytes(body, trial->call.n);
    describe_plain(trial);
    find_sides(trial, forces);
    make_arrays(trial);
    const int reference = trial->has[OPENMP] ? OPENMP : PLAIN_HIP;
    set_expected(trial, reference);
    for (int side = 0; side < CORPUS_SIDES && job_sound(&trial->job); side++)
        if (trial->has[side] && side != reference)
            check_side(trial, side, reference);
    job_try(&trial->job, hp_queue_wait(job->queue));
}

void trial_close(corpus_trial *trial)
{
    job_try(&trial->job, hp_queue_wait(trial->job.queue));
    for (int i = 0; i < trial->count; i++) {
        hp_buffer_destroy(trial->buffers[i]);
        hp_buffer_destroy(trial->expected[i]);
    }
}
