/* A launch has two forms. Its request is what the caller asked for, and a recording can keep that. Its dispatch, which
 * backend.h lays out, is made afresh from the request each time that it runs. */
#ifndef HIPAR_LAUNCH_LAUNCH_H
#define HIPAR_LAUNCH_LAUNCH_H

#include "loader/kernel.h"
#include "queue/queue.h"

typedef struct hpi_launch_request {
    const hp_kernel *kernel;
    hp_range range;
    int group[3]; /* the caller's choice of shape, or zeros */
    hp_mapping mapping;
    const hpi_hints *hints; /* NULL: none */
    const hp_buffer_use *uses;
    size_t use_count;
    const hp_arg *args;
    size_t count;
    struct hpi_links *links; /* NULL, or what `args` lead to; then those include the globals */
    bool unkept;             /* it is in a recording that writes its segments' arrays, so no partition outlasts it */
} hpi_launch_request;

enum { HPI_SEGMENT_BINDINGS = 6, HPI_MAX_BINDINGS = HPI_MAX_PARAMETERS + HPI_SEGMENT_BINDINGS + HP_MAX_USES + 3 };

typedef union hpi_block {
    _Alignas(HPI_MAX_ALIGNMENT) hpi_launch head;
    char bytes[HPI_MAX_BLOCK_BYTES];
} hpi_block;

/* What a dispatch points into. It is large, and so is filled only as far as it is needed. */
typedef struct hpi_dispatch_room {
    hpi_binding bindings[HPI_MAX_BINDINGS];
    hpi_block block;
    hp_arg args[HPI_MAX_PARAMETERS]; /* where globals are added to the request's */
} hpi_dispatch_room;

/* ---- launch.c ---- */

/* Checks and plans. Nothing is submitted, and no allocation's history changes. */
hp_status hpi_launch_prepare(const hpi_launch_request *request, const hp_device *device, hpi_dispatch_room *room,
                             hpi_dispatch *out);

/* The same, with room for a binding for each argument and use, each array of the segments, the copies and the scratch.
 */
hp_status hpi_launch_prepare_in(const hpi_launch_request *request, const hpi_loaded *kernel, hpi_block *block,
                                hpi_binding *bindings, hpi_dispatch *out);

static inline hpi_needs hpi_launch_needs(const hpi_dispatch *dispatch)
{
    return (hpi_needs){dispatch->name,
                       dispatch->bindings,
                       dispatch->binding_count,
                       dispatch->scratch_bytes,
                       dispatch->kernel->log_bytes,
                       dispatch->result_count,
                       dispatch->result_bytes,
                       false,
                       false};
}

/* Hands the passes to the backend, in a turn that has the dispatch's needs. */
hp_status hpi_launch_submit(hp_queue *queue, hpi_dispatch *dispatch);

/* Submits a dispatch in a turn of its own. */
hp_status hpi_launch_run(hp_queue *queue, hpi_dispatch *dispatch, const hp_arg *args, hp_wait_list wait,
                         hp_event **event);

/* A request with no links, from its check to its turn. It may not be held. `applied_hints` may be NULL. */
hp_status hpi_launch_now(hp_queue *queue, const hpi_launch_request *request, hp_wait_list wait, hp_event **event,
                         unsigned *applied_hints);

/* ---- reuse.c ---- */

/* Checks a request with no options or links, quickly if it is like an earlier one. */
hp_status hpi_launch_check(const hpi_loaded *kernel, const hpi_launch_request *request);

/* A launch with no options. False if it was not tried, and must be prepared afresh. */
bool hpi_launch_again(hp_queue *queue, const hp_kernel *kernel, const hp_range *range, hp_wait_list wait,
                      hp_event **event, const hp_arg *args, size_t count, hp_status *out);

/* The same with options, or links. `applied_hints` may be NULL. */
bool hpi_launch_again_with(hp_queue *queue, const hpi_launch_request *request, hp_wait_list wait, hp_event **event,
                           unsigned *applied_hints, hp_status *out);

/* ---- plan.c ---- */

/* The elements that a group of `shape` covers at most. */
void hpi_plan_cover(const hpi_loaded *kernel, const int shape[3], int cover[3]);

/* Before the arguments: checks the range, and fills the shape and the head of the block. */
hp_status hpi_plan_range(hpi_dispatch *dispatch, const hpi_launch_request *request);

/* Once the groups are known. Segments have their passes already. */
hp_status hpi_plan_passes(hpi_dispatch *dispatch);

static inline hpi_nest *hpi_nest_of(const hpi_dispatch *dispatch)
{
    return dispatch->signature->traits & HPI_HAS_NEST ? (hpi_nest *)(dispatch->block + 1) : NULL;
}

/* Whether a pointer is an _ARRAY, which its shape follows. */
static inline bool hpi_is_array(const hpi_loaded *kernel, const hpi_parameter *p)
{
    return p + 1 < kernel->parameters + kernel->signature->parameter_count && p[1].kind == HPI_SHAPE;
}

/* ---- counted.c ---- */

/* NULL unless the range is from hp_counted(). */
static inline hp_buffer *hpi_count_of(const hp_range *range)
{
    return range->hpi_kind == HPI_RANGE_COUNTED ? (hp_buffer *)(void *)range->hpi_segments : NULL;
}

/* After the arguments. */
hp_status hpi_bind_count(hpi_dispatch *dispatch, const hpi_launch_request *request);

/* On the host, in the turn: cuts the range to the count. */
hp_status hpi_take_count(hpi_dispatch *dispatch);

/* ---- pieces.c ---- */

/* Whether a CPU's threads may gain from taking each other's groups, and no result would change. */
bool hpi_may_balance(const hpi_loaded *kernel);

/* The cells in a piece of a nest on a CPU. `most` suits a light body. */
int64_t hpi_piece_cells(const hpi_loaded *kernel, int64_t cells, int64_t most);

/* ---- sweeps.c ---- */

/* -1 if the kernel has none. */
static inline int hpi_ordered_axis(const hpi_signature *signature)
{
    return signature->form == HPI_FORM_SWEEP ? HPI_ORDERED_AXIS(HPI_ORDER_IN(signature->traits)) : -1;
}

/* Once the extents are known: shares the lines out between groups. */
hp_status hpi_plan_sweep(hpi_dispatch *dispatch);

/* ---- copies.c ---- */

/* Once the workers are known, whose number it may lower. */
hp_status hpi_plan_copies(hpi_dispatch *dispatch);

/* ---- mapping.c ---- */

/* For a radix from 1 to 2^31. */
hpi_digit hpi_digit_of(int64_t radix);

/* The mapping that suits a kernel's weight, given a large range and aligned rows. */
enum hpi_mapping hpi_best_mapping(const hpi_loaded *kernel);

/* After the arguments: chooses the mapping of an HP_RANGE kernel, and if that has tiles, lays them out. */
hp_status hpi_map_range(hpi_dispatch *dispatch, const hpi_launch_request *request);

/* ---- reach.c and races.c: after the arguments, for a range that is not empty ---- */

/* Refuses a range that would pass the ends of an argument, and an array that has more axes than the body indexes. */
hp_status hpi_check_reach(const hpi_dispatch *dispatch);

/* Refuses a range of elements that has too few axes. */
hp_status hpi_check_axes(const hpi_dispatch *dispatch);

/* Refuses a launch in which two cells are certain to race. */
hp_status hpi_check_races(const hpi_dispatch *dispatch);

/* The indices along one axis of an access, over the whole range. False if they are unknown, or may wrap. */
bool hpi_access_ends(const hpi_dispatch *dispatch, const hpi_access *access, int axis, int64_t *low, int64_t *high);

/* ---- scans.c ---- */

/* Says in the nest where a scan's results lie: by the shape of `buffer`, or packed if that is NULL. `room` is in
 * elements. Gives why they cannot, or NULL. */
const char *hpi_place_results(const hpi_dispatch *dispatch, const hp_buffer *buffer, size_t element_bytes, int64_t room,
                              bool is_first);

/* ---- shapes.c ---- */

static inline const hp_arg *hpi_argument_for(const hpi_dispatch *dispatch, const hpi_parameter *p)
{
    return &dispatch->args[dispatch->kernel->labels[p - dispatch->kernel->parameters].argument];
}

/* Whether a pointer is the list of an HP_SELECT, which its count follows. */
static inline bool hpi_is_selected(const hpi_loaded *kernel, const hpi_parameter *p)
{
    return kernel->signature->form == HPI_FORM_SELECT && hpi_is_array(kernel, p) &&
           p + 2 < kernel->parameters + kernel->signature->parameter_count && (p[2].flags & HPI_ONE_RESULT);
}

/* The shape that the kernel gets for the pointer `array`, whose argument is a buffer. */
hpi_long_shape hpi_shape_for(const hpi_dispatch *dispatch, const hpi_parameter *array);

/* Writes it to the block, in the kernel's own layout. Gives why that cannot hold it, or NULL. */
const char *hpi_shape_store(const hpi_dispatch *dispatch, const hpi_parameter *array, const hpi_long_shape *shape);

/* ---- results.c ---- */

/* Submits a dispatch with results for the host, ends its turn, and waits if an argument asks for that. */
hp_status hpi_launch_end_with_results(hp_queue *queue, const hpi_turn *turn, hpi_dispatch *dispatch,
                                      const hp_arg *args);

/* ---- written.c ---- */

/* After the arguments, for a backend that has carries_atomics(). */
void hpi_tag_written_memory(hpi_dispatch *dispatch, const hpi_launch_request *request);

/* ---- arguments.c, segments.c and number.c ---- */

/* Of those that the caller passes. */
hp_status hpi_check_argument_count(const hpi_loaded *kernel, const hp_arg *args, size_t count);

static inline unsigned hpi_binding_flags(const hpi_parameter *parameter)
{
    return parameter->flags & ((1u << HPI_RESULT_LENGTH_SHIFT) - 1);
}

/* Fills the rest of the block, the bindings and the local bytes of a planned dispatch. */
hp_status hpi_bind_arguments(hpi_dispatch *dispatch, const hp_arg *args, size_t count);
hp_status hpi_bind_uses(hpi_dispatch *dispatch, const hp_buffer_use *uses, size_t count);

/* Writes the dispatch's hpi_segments to `out`, and adds the arrays to its bindings. */
hp_status hpi_bind_segments(hpi_dispatch *dispatch, const hpi_parameter *parameter, void *out);

/* Converts a number for a parameter. False if it is no number, or does not fit. */
bool hpi_number_convert(const hp_arg *arg, const hpi_parameter *parameter, void *out);

/* Of an HPI_ARG_BYTES. A number that is passed so counts as a struct. */
static inline hp_type hpi_type_of_struct(const hp_arg *arg)
{
    const int kind = (int)(arg->hpi_hints & ~HPI_ARG_RAW);
    return (hp_type){arg->hpi_bytes, kind >= HPI_COMPLEX ? kind : HPI_NOT_A_NUMBER};
}

/* hpi_number_convert(), for a number or a struct. */
bool hpi_value_convert(const hp_arg *arg, const hpi_parameter *parameter, void *out);

#endif
