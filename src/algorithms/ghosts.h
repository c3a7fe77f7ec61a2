/* Planning a field's ghost cells. */
#ifndef HIPAR_ALGORITHMS_GHOST_PLANS_H
#define HIPAR_ALGORITHMS_GHOST_PLANS_H

#include "kernels/ghosts.h"
#include "launch/launch.h"
#include "memory/buffer.h"

/* An item takes `run` cells. With no `out`, it only checks. */
hp_status hpi_ghosts_plan(const char *call, const hp_field *field, hp_box cells, const hp_ghost_options *options,
                          int run, hpi_ghost_plan *out);

/* The hook that frees the plans which a queue has kept. */
void hpi_ghost_plans_forget(hp_queue *queue);

#endif
