/* Launching a kernel, and asking for its limits. */
#include "segments.h"
#include "step.h"

static hp_status bind_uses(hpi_job *job, const hpi_launch_step *step)
{
    const char *name = job->kernel->name;
    if (step->use_count > HP_MAX_USES)
        return hpi_fail(HP_ERROR_LIMIT, "%s: the launch names %zu uses, and the limit is %d", name, step->use_count,
                        HP_MAX_USES);
    if (step->use_count && !step->uses)
        return hpi_fail_null(name, "the array of uses");
    for (size_t i = 0; i < step->use_count; i++) {
        const hp_buffer_use *use = &step->uses[i];
        HPI_TRY(hpi_buffer_check(name, use->buffer, job->kernel->device));
        HPI_TRY(hpi_access_check(name, use->access));
        job->bindings[job->binding_count++] = hpi_buffer_binding(use->buffer, "a named use", use->access | HPI_ALIASED);
    }
    return HP_OK;
}

static hp_status run_job(hp_queue *queue, void *context)
{
    hpi_job *job = context;
    const hpi_loaded *kernel = job->kernel;
    const hpi_plan *plan = &job->plan;
    const hp_device *device = queue->device;
    job->block->fault = queue->gate;
    job->block->scratch = queue->scratch.address;
    hpi_pass_call call = {.function = kernel->function,
                          .name = kernel->name,
                          .signature = kernel->signature,
                          .block = job->block,
                          .block_bytes = kernel->block_bytes,
                          .shape = {plan->shape[0], plan->shape[1], plan->shape[2]},
                          .local_bytes = job->local_bytes,
                          .static_local_bytes = kernel->limits.static_local_bytes,
                          .stack_bytes = kernel->module ? kernel->module->stack_bytes : 0,
                          .bindings = job->bindings,
                          .binding_count = job->binding_count,
                          .hints = job->hints.wanted || job->hints.data_keys ? &job->hints : NULL};
    if (plan->scratch_bytes)
        job->bindings[call.binding_count++] =
            (hpi_binding){"scratch",
                          HPI_BINDING_SCRATCH,
                          HPI_READS | HPI_WRITES,
                          1,
                          hpi_region_of_bytes(queue->scratch.address, plan->scratch_bytes),
                          NULL};
    if (plan->zero_scratch)
        HPI_TRY(
            device->backend->fill(device->index, queue->stream, queue->scratch.address, plan->scratch_bytes, "", 1));
    for (int i = 0; i < plan->pass_count; i++) {
        job->block->pass = plan->passes[i].pass;
        call.follows = i > 0;
        for (int d = 0; d < 3; d++)
            call.grid[d] = plan->passes[i].grid[d];
        HPI_TRY(device->backend->launch(device->index, queue->stream, &call));
    }
    if (plan->partitions)
        atomic_store(&job->segments->kept_stamp, job->unkept ? 0 : plan->segments_stamp);
    return HP_OK;
}

hp_status hpi_launch_prepare(const hpi_step *step, const hp_device *device, hpi_prepared *out)
{
    const hpi_launch_step *launch = &step->launch;
    hpi_job *job = &out->job;
    job->block = &out->block.head;
    job->bindings = out->bindings;
    job->unkept = launch->unkept;
    job->hints = launch->hints ? *launch->hints : (hpi_hints){0};
    HPI_TRY(hpi_kernel_load(step->call, launch->kernel, device, &job->kernel));
    HPI_TRY(hpi_plan_launch(job, &launch->range, launch->group));
    HPI_TRY(hpi_bind_arguments(job, launch->args, launch->count));
    HPI_TRY(bind_uses(job, launch));
    out->work =
        (hpi_work){job->kernel->name, job->bindings,  job->binding_count,      job->plan.scratch_bytes,
                   run_job,           .context = job, .kind = HPI_WORK_LAUNCH, .log_bytes = job->kernel->log_bytes};
    return HP_OK;
}

hp_status hp_launch_args(hp_queue *queue, const hp_kernel *kernel, hp_range range, const hp_launch_options *options,
                         hp_wait_list wait, hp_event **event, const hp_arg *args, size_t count)
{
    static const char call[] = "hp_launch";
    HPI_TRY(hpi_queue_enter(call, queue, event));
    hp_launch_options chosen = {0};
    hpi_hints hints;
    if (options) {
        HPI_TRY(hpi_options_read(call, options, &chosen, sizeof chosen));
        if (chosen.applied_hints)
            *chosen.applied_hints = 0;
        HPI_TRY(hpi_device_check_wave(call, queue->device, chosen.wave_width));
        hints = hpi_hints_read(chosen.hints, chosen.hint_count);
    }
    const hpi_step step = {call, true,
                           .launch = {kernel,
                                      range,
                                      {chosen.group[0], chosen.group[1], chosen.group[2]},
                                      options ? &hints : NULL,
                                      chosen.uses,
                                      chosen.use_count,
                                      args,
                                      count,
                                      false}};
    if (hpi_queue_is_recording(queue))
        return hpi_queue_record(queue, &step, wait, event);
    hpi_prepared prepared;
    HPI_TRY(hpi_launch_prepare(&step, queue->device, &prepared));
    HPI_TRY(hpi_queue_submit(queue, &prepared.work, wait, event));
    if (chosen.applied_hints)
        *chosen.applied_hints = prepared.job.hints.applied;
    return HP_OK;
}

hp_status hp_kernel_get_info(const hp_kernel *kernel, hp_device *device, hp_kernel_info *info)
{
    if (!device || !info)
        return hpi_fail_null(__func__, device ? "info" : "the device");
    const hpi_loaded *loaded;
    HPI_TRY(hpi_kernel_load(__func__, kernel, device, &loaded));
    const hpi_kernel_limits *limits = &loaded->limits;
    const size_t local_bytes = device->info.local_bytes;
    hp_kernel_info known = {.name = loaded->name,
                            .static_local_bytes = limits->static_local_bytes,
                            .max_local_bytes =
                                local_bytes > limits->static_local_bytes ? local_bytes - limits->static_local_bytes : 0,
                            .spill_bytes = limits->spill_bytes,
                            .group = {loaded->shape[0], loaded->shape[1], loaded->shape[2]},
                            .max_group = limits->max_group,
                            .registers = limits->registers,
                            .resident_groups = loaded->resident_groups,
                            .argument_count = (int)loaded->argument_count};
    hpi_plan_cover(loaded, loaded->shape, known.cover);
    return hpi_info_write(__func__, info, &known, sizeof known);
}
