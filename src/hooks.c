/* Joins the layers: the one place where the upper ones are named for the lower ones. */
#include "base/hooks.h"

#include "algorithms/ghosts.h"
#include "batch/batch.h"
#include "jit/compiler.h"
#include "launch/linked.h"
#include "memory/kept.h"
#include "memory/mirror.h"
#include "memory/reachable.h"
#include "replay/recording.h"
#include "trace/trace.h"

const hpi_hook_table hpi_hooks = {
    .observe_open = hpi_trace_open,
    .observe_close = hpi_trace_close,
    .observes_steps = hpi_trace_is_timing,
    .observe_begin = hpi_trace_begin,
    .observe_end = hpi_trace_end,
    .observe_note = hpi_trace_note,
    .observe_finished = hpi_trace_collect,
    .record_launch = hpi_record_launch,
    .record_transfer = hpi_record_transfer,
    .record_mark = hpi_record_mark,
    .record_withdraw = hpi_record_withdraw,
    .discard_recording = hp_recording_destroy,
    .hold_launch = hpi_hold_launch,
    .hold_transfer = hpi_hold_transfer,
    .run_held = hpi_batch_run_held,
    .settle_held = hpi_batch_settle,
    .close_batch = hpi_batch_close,
    .release_kept = hpi_release_kept,
    .poison_reachable = hpi_reachable_poison,
    .ready_mirror = hpi_mirror_ready,
    .look_at_newest_mirror = hpi_mirror_look_at_newest,
    .forget_links = hpi_linked_forget,
    .forget_ghost_plans = hpi_ghost_plans_forget,
    .compile_source = hpi_compile_embedded,
};
