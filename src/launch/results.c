/* Giving a launch's hp_arg_result() arguments their places, which are known only in its turn. */
#include "launch.h"

#include <string.h>

/* Gives whether the call must wait. */
static bool place_results(hp_queue *queue, hpi_dispatch *dispatch, const hp_arg *args)
{
    bool waits = false;
    const hpi_loaded *kernel = dispatch->kernel;
    for (size_t i = 0; i < kernel->argument_count; i++) {
        if (args[i].hpi_kind < HPI_ARG_RESULT)
            continue;
        const hpi_parameter *p = hpi_parameter_of(kernel, i);
        void *const variable = (void *)args[i].hpi_value.pointer;
        const size_t bytes = p->size * hpi_result_length(p);
        const void *place = hpi_queue_expect_result(queue, variable, bytes);
        memcpy((char *)dispatch->block + p->offset, &place, sizeof place);
        dispatch->bindings[dispatch->binding_count++] = (hpi_binding){kernel->labels[kernel->takers[i]].name,
                                                                      HPI_BINDING_BUFFER,
                                                                      hpi_binding_flags(p),
                                                                      p->size,
                                                                      hpi_region_of_bytes(place, bytes),
                                                                      NULL};
        waits |= args[i].hpi_kind == HPI_ARG_RESULT;
        if (args[i].hpi_kind == HPI_ARG_LATER_RESULT)
            memset(variable, 0xff, bytes);
    }
    return waits;
}

/* Whatever fails, no variable is written after a call that failed has returned. */
hp_status hpi_launch_end_with_results(hp_queue *queue, const hpi_turn *turn, hpi_dispatch *dispatch, const hp_arg *args)
{
    const uint64_t ticket = queue->timeline->issued;
    const bool waits = place_results(queue, dispatch, args);
    hp_status status = hpi_turn_end(queue, turn, hpi_launch_submit(queue, dispatch));
    if (status == HP_OK && waits && (status = hp_queue_wait(queue)) != HP_OK && turn->wanted) {
        hp_event_destroy(*turn->wanted);
        *turn->wanted = NULL;
    }
    if (status != HP_OK)
        hpi_timeline_drop_results(queue->timeline, ticket);
    return status;
}
