/* Telling a kernel's own limits. */
#include "launch.h"

hp_status hp_kernel_get_info(const hp_kernel *kernel, hp_device *device, hp_kernel_info *info)
{
    if (!device || !info)
        return hpi_fail_null(__func__, device ? "info" : "the device");
    const hpi_loaded *loaded;
    HPI_TRY(hpi_kernel_load(__func__, kernel, device, &loaded));
    const hpi_kernel_limits *limits = &loaded->entries[0].limits;
    const size_t local_bytes = device->info.local_bytes;
    hp_kernel_info known = {.name = loaded->name,
                            .static_local_bytes = limits->static_local_bytes,
                            .max_local_bytes =
                                local_bytes > limits->static_local_bytes ? local_bytes - limits->static_local_bytes : 0,
                            .spill_bytes = limits->spill_bytes,
                            .group = {loaded->shape[0], loaded->shape[1], loaded->shape[2]},
                            .max_group = limits->max_group,
                            .registers = limits->registers,
                            .resident_groups = loaded->entries[0].resident_groups,
                            .argument_count = (int)(loaded->argument_count - loaded->global_count),
                            .reach_known = hpi_was_found(loaded, HPI_FOUND_SEEN)};
    if (loaded->signature->form == HPI_FORM_RANGE) {
        known.mapping = HP_MAPPING_STRETCHES + hpi_best_mapping(loaded);
        for (int mapping = 0; mapping < HPI_MAPPINGS; mapping++)
            known.mappings |= loaded->entries[mapping].function ? 1U << (HP_MAPPING_STRETCHES + mapping) : 0;
    }
    hpi_plan_cover(loaded, loaded->shape, known.cover);
    return hpi_info_write(__func__, info, &known, sizeof known);
}
