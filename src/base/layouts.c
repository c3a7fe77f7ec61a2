/* The linker prints these beside its error, where an object still calls one of the names that took a range, a shape or
 * a box in their first layout. */
#include "base.h"

#define SAY_REBUILD(name) \
    __attribute__((used, section(".gnu.warning." #name))) static const char rebuild_##name[] = \
        "this object was built with the headers of hipar 0.1; rebuild it"

SAY_REBUILD(hp_buffer_create_shaped);
SAY_REBUILD(hp_buffer_view_shaped);
SAY_REBUILD(hp_buffer_view_box);
SAY_REBUILD(hp_buffer_shape);
SAY_REBUILD(hp_buffer_write_box);
SAY_REBUILD(hp_buffer_write_box_async);
SAY_REBUILD(hp_buffer_read_box);
SAY_REBUILD(hp_buffer_read_box_async);
SAY_REBUILD(hp_buffer_copy_box);
SAY_REBUILD(hp_buffer_copy_box_async);
SAY_REBUILD(hp_buffer_fill_box);
SAY_REBUILD(hp_buffer_fill_box_async);
SAY_REBUILD(hp_launch_args);
SAY_REBUILD(hp_recording_set_launch);
SAY_REBUILD(hp_tune);
