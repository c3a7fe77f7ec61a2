/* Launching on NVIDIA with what may be ignored: a priority, a policy in the L2 cache for one argument, and an early
 * start for a later pass. */
#include "gpu.h"

/* Code that was built for an earlier architecture does not wait, though it runs on this one. */
static bool may_start_early(const hpi_stream *stream, const hpi_grid *launch)
{
    int architecture;
    return launch->follows && stream->target == stream->own &&
           cuFuncGetAttribute(&architecture, CU_FUNC_ATTRIBUTE_PTX_VERSION, launch->function) == CUDA_SUCCESS &&
           architecture >= 90;
}

/* False if nothing was launched. */
static bool launch_with_attributes(int device, hpi_stream *stream, const hpi_grid *launch)
{
    hpi_hints none = {0}, *hints = launch->hints ? launch->hints : &none;
    CUlaunchAttribute attributes[3] = {0};
    unsigned count = 0, keys = 0;
    int level;
    if ((hints->wanted & HPI_HINTS_URGENT) && hpi_priority_level(hints->priority, &level) == hipSuccess && level) {
        attributes[count].id = CU_LAUNCH_ATTRIBUTE_PRIORITY;
        attributes[count++].value.priority = level;
        keys |= hints->wanted & HPI_HINTS_URGENT;
    }
    if (hints->data_keys && hpi_choose_window(device, stream, hints, &attributes[count].value.accessPolicyWindow)) {
        attributes[count++].id = CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW;
        keys |= hints->data_keys;
    }
    if (may_start_early(stream, launch)) {
        attributes[count].id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
        attributes[count++].value.programmaticStreamSerializationAllowed = 1;
    }
    const unsigned *grid = launch->groups, *shape = launch->shape;
    const CUlaunchConfig configuration = {
        grid[0],        grid[1],    grid[2], shape[0], shape[1], shape[2], launch->local_bytes,
        stream->target, attributes, count};
    if (!count || cuLaunchKernelEx(&configuration, launch->function, launch->parameters, NULL) != CUDA_SUCCESS)
        return false;
    hints->applied |= keys;
    return true;
}

hipError_t hpi_vendor_launch(int device, hpi_stream *stream, const hpi_grid *launch)
{
    if ((launch->hints || launch->follows) && launch_with_attributes(device, stream, launch))
        return hipSuccess;
    return hpi_function_launch(stream->target, launch);
}
