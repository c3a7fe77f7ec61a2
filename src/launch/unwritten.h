/* Refusing a reduction into an array that nothing has written. */
#ifndef HIPAR_LAUNCH_UNWRITTEN_H
#define HIPAR_LAUNCH_UNWRITTEN_H

#include "launch.h"

/* For a dispatch that is about to run, after work with the bindings `earlier` that no history has yet. Memory never
 * becomes unwritten again, so a dispatch that has passed once needs no second check. */
hp_status hpi_check_tallies_written(const hpi_dispatch *dispatch, const hpi_binding *earlier, size_t earlier_count);

#endif
