/* Finds from the facts how a run of loops depend on each other. Whatever they cannot prove ends a chain. */
#include "chain.h"

/* Within this, no index that a body computes in 32 bits wraps. */
enum { MOST_INDEX = 1 << 30, MOST_REACH = 16, MOST_FIELDS = 64 };

static const hpi_span nothing = {INT64_MAX, INT64_MIN};

static hpi_span hull(hpi_span a, hpi_span b)
{
    return (hpi_span){hpi_min(a.low, b.low), hpi_max(a.high, b.high)};
}

static bool has_source(const hpi_module *module)
{
    for (hpi_u32 i = 0; module && i < module->image_count; i++)
        if (module->images[i].kind == HPI_IMAGE_SOURCE)
            return true;
    return false;
}

const char *hpi_why_never_fused(const hpi_held *step)
{
    const hpi_loaded *kernel = step->kernel;
    if (!kernel)
        return "is a copy or a fill";
    if (kernel->signature->form != HPI_FORM_RANGE || kernel->tally_count || !(kernel->signature->traits & HPI_HAS_NEST))
        return "is no plain loop nest";
    if (hpi_was_found(kernel, HPI_FOUND_QUICK))
        return "has quick maths";
    if (!has_source(kernel->module))
        return "has no source in its object; build it with --embed-source";
    if (!hpi_was_found(kernel, HPI_FOUND_SEEN))
        return "was not seen by the lint";
    if (hpi_was_found(kernel, HPI_FOUND_PRINTS | HPI_FOUND_STORES | HPI_FOUND_INNER_LOOP))
        return hpi_was_found(kernel, HPI_FOUND_PRINTS)   ? "prints"
               : hpi_was_found(kernel, HPI_FOUND_STORES) ? "stores through a pointer that is no argument"
                                                         : "has an inner loop of unknown length";
    const hpi_bounds *range = &step->step.launch.range.hpi_axes;
    for (int d = 0; d < HP_MAX_RANK; d++)
        if (!range->count[d] || range->first[d] < -MOST_INDEX || range->first[d] > MOST_INDEX - range->count[d])
            return "has an empty range, or a very large one";
    for (size_t i = 0; i < kernel->argument_count; i++)
        if (hpi_result_length(hpi_parameter_of(kernel, i)) > 1)
            return "has an HP_REDUCE_EACH";
    return NULL;
}

/* ---- Arrays ---- */

static bool is_a_row(const hp_shape *s)
{
    const hpi_bounds bounds = hpi_bounds_of_shape(s);
    for (int d = 1; d < HP_MAX_RANK; d++)
        if (bounds.count[d] != 1 || bounds.first[d])
            return false;
    return true;
}

static hp_shape shape_for(const hpi_loaded *kernel, const hpi_parameter *p, const hp_buffer *buffer)
{
    if (hpi_is_array(kernel, p) && buffer->shaped)
        return buffer->shape;
    const int64_t count = (int64_t)(hpi_buffer_bytes(buffer) / p->size), bytes = count * p->size;
    return (hp_shape){count, 1, 1, bytes, bytes, {1, 1, 1}, {bytes, bytes, bytes}, {0}, 3};
}

static const char *type_of(const hpi_chain *chain, int loop, int argument)
{
    const hpi_loaded *kernel = chain->loops[loop].step->kernel;
    return kernel->labels[kernel->takers[argument]].type;
}

static bool are_one_array(const hpi_chain *chain, const hpi_array *a, const hpi_array *b)
{
    return a->view->handle.storage == b->view->handle.storage && a->view->handle.address == b->view->handle.address &&
           a->element_bytes == b->element_bytes && a->shape.rank == b->shape.rank &&
           memcmp(&a->shape, &b->shape, offsetof(hp_shape, rank)) == 0 &&
           strcmp(type_of(chain, a->loop, a->argument), type_of(chain, b->loop, b->argument)) == 0;
}

static const char *add_argument(hpi_chain *chain, int j, int argument)
{
    hpi_loop *loop = &chain->loops[j];
    const hpi_loaded *kernel = loop->step->kernel;
    const hpi_parameter *p = hpi_parameter_of(kernel, (size_t)argument);
    const hpi_u32 kind = chain->batch->args.items[loop->step->first + (size_t)argument].hpi_kind;
    loop->arrays[argument] = -1;
    if (kind == HPI_ARG_POINTER)
        return "one is given NULL";
    if (kind != HPI_ARG_BUFFER)
        return NULL;
    const hpi_view *view = hpi_view_of(chain->batch, loop->step, (size_t)argument);
    const hpi_array added = {view,        shape_for(kernel, p, &view->handle), j, argument, p->size, .is_regular = true,
                             .writer = -1};
    int n = 0;
    while (n < chain->array_count && !are_one_array(chain, &chain->arrays[n], &added))
        n++;
    if (n == HPI_MOST_ARRAYS)
        return "they have too many arrays";
    if (n == chain->array_count)
        chain->arrays[chain->array_count++] = added;
    else if ((chain->arrays[n].flags | p->flags) & HPI_ONE_RESULT)
        return "one uses the result of a reduction";
    chain->arrays[n].flags |= p->flags & (HPI_READS | HPI_WRITES | HPI_ONE_RESULT);
    loop->arrays[argument] = (short)n;
    return NULL;
}

static const char *check_overlaps(const hpi_chain *chain)
{
    for (const hpi_array *a = chain->arrays; a < chain->arrays + chain->array_count; a++)
        for (const hpi_array *b = chain->arrays; b < a; b++)
            if (((a->flags | b->flags) & HPI_WRITES) &&
                hpi_regions_overlap(&a->view->handle.region, &b->view->handle.region))
                return (a->flags | b->flags) & HPI_ONE_RESULT ? "one uses the result of a reduction"
                                                              : "they see the same memory with different indices";
    return NULL;
}

/* ---- Touches ---- */

static hpi_offsets along(const hpi_access *access, int axis)
{
    return axis < hpi_max(access->indices, 1) ? access->along[axis] : (hpi_offsets){HPI_AT_CONSTANT, 0, 0};
}

static void add_access(hpi_chain *chain, hpi_loop *loop, const hpi_access *access)
{
    const hpi_loaded *kernel = loop->step->kernel;
    hpi_array *array = &chain->arrays[loop->arrays[access->argument]];
    hpi_touch *touch = &loop->touches[loop->arrays[access->argument]];
    const bool is_array = hpi_is_array(kernel, hpi_parameter_of(kernel, (size_t)access->argument));
    touch->flags |= (unsigned)access->flags & (HPI_READS | HPI_WRITES);
    touch->is_fixed |= !hpi_was_found(kernel, HPI_FOUND_MOVABLE) || access->indices == HP_MAX_RANK ||
                       (access->flags & (HPI_ACCESS_SKIPS_Y | HPI_ACCESS_SKIPS_Z));
    array->is_regular &= !(access->flags & HPI_ACCESS_ATOMIC) && (access->indices ? is_array : is_a_row(&array->shape));
    for (int a = 0; a < HP_MAX_RANK; a++) {
        const hpi_offsets at = along(access, a);
        const hpi_span span = {at.low, at.high};
        array->is_regular &= at.index != HPI_AT_ANYWHERE && at.index < chain->axes &&
                             (!array->is_touched || array->index[a] == at.index);
        array->index[a] = at.index;
        array->fields[a] = array->is_touched ? hull(array->fields[a], span) : span;
        if (at.index < 0)
            continue;
        touch->reach[at.index] = hull(touch->reach[at.index], span);
        touch->writes_at_offset |= (access->flags & HPI_WRITES) && (at.low || at.high);
    }
    array->is_touched = true;
}

/* Each cell must have elements of its own. */
static bool has_each_axis_once(const hpi_chain *chain, const hpi_array *array)
{
    for (int d = 0; d < chain->axes; d++) {
        int count = 0;
        for (int a = 0; a < HP_MAX_RANK; a++)
            count += array->index[a] == d;
        if (count != 1)
            return false;
    }
    return true;
}

static bool always_stores(const hpi_chain *chain, const hpi_loop *loop, int n, int64_t field)
{
    const hpi_array *array = &chain->arrays[n];
    HPI_EACH_ACCESS(loop->step->kernel, access) {
        const int wanted = HPI_WRITES | HPI_ACCESS_ALWAYS;
        bool does = loop->arrays[access->argument] == n && (access->flags & (wanted | HPI_ACCESS_PART)) == wanted;
        int64_t rest = field;
        for (int a = 0; a < HP_MAX_RANK && does; a++) {
            const int64_t length = array->index[a] >= 0 ? 1 : array->fields[a].high - array->fields[a].low + 1;
            const int64_t at = array->index[a] >= 0 ? 0 : array->fields[a].low + rest % length;
            does = along(access, a).low == at && along(access, a).high == at;
            rest /= length;
        }
        if (does)
            return true;
    }
    return false;
}

static bool has_few_fields(const hpi_array *array)
{
    for (int a = 0; a < HP_MAX_RANK; a++)
        if (array->index[a] < 0 && array->fields[a].high - array->fields[a].low >= MOST_FIELDS)
            return false;
    return hpi_field_count(array) <= MOST_FIELDS;
}

static void find_writer(hpi_chain *chain, int n)
{
    hpi_array *array = &chain->arrays[n];
    bool can_move = array->is_regular && chain->axes <= HPI_TILE_AXES && has_few_fields(array);
    int first = -1;
    for (int j = 0; j < chain->loop_count && can_move; j++) {
        const hpi_touch *touch = &chain->loops[j].touches[n];
        if (!touch->flags)
            continue;
        can_move = !touch->is_fixed &&
                   (first < 0 ? touch->flags == HPI_WRITES && !touch->writes_at_offset : touch->flags == HPI_READS);
        first = first < 0 ? j : first;
    }
    if (!can_move || first < 0)
        return;
    array->is_covered = true;
    for (int64_t field = 0; field < hpi_field_count(array); field++)
        array->is_covered &= always_stores(chain, &chain->loops[first], n, field);
    array->writer = array->is_covered || array->is_dead ? first : -1;
}

/* Whether the next use of its memory, from this step on, is a discard of all that is `written`. */
static bool is_dead_from(const hpi_batch *batch, const hpi_view *view, const hpi_region *written, size_t from)
{
    for (const hpi_held *step = batch->steps.items + from; step < batch->steps.items + batch->steps.count; step++)
        for (size_t i = 0; i < step->count; i++) {
            const hpi_view *other =
                batch->args.items[step->first + i].hpi_kind == HPI_ARG_BUFFER ? hpi_view_of(batch, step, i) : NULL;
            if (other && step->kind == HPI_HELD_DISCARD &&
                (hpi_region_covers(&other->handle.region, &view->handle.region) ||
                 hpi_region_covers(&other->handle.region, written)))
                return true;
            if (other && step->kind != HPI_HELD_DISCARD &&
                hpi_regions_overlap(&other->handle.region, &view->handle.region))
                return false;
        }
    return view->is_orphan;
}

/* The box that the chain's one writer stores, where that can be told; else all of the array. */
static hpi_region region_written(const hpi_chain *chain, int n)
{
    const hpi_array *array = &chain->arrays[n];
    const hp_buffer *buffer = &array->view->handle;
    hpi_bounds bounds = hpi_bounds_of_shape(&array->shape);
    int writers = 0;
    for (const hpi_loop *loop = chain->loops; loop < chain->loops + chain->loop_count; loop++) {
        if (!(loop->touches[n].flags & HPI_WRITES))
            continue;
        writers += 1 + loop->touches[n].writes_at_offset;
        for (int a = 0; a < HP_MAX_RANK && array->is_regular; a++)
            if (array->index[a] >= 0)
                bounds.first[a] = hpi_range_of(loop)->first[array->index[a]],
                bounds.count[a] = hpi_range_of(loop)->count[array->index[a]];
    }
    hpi_patch patch;
    hp_status status = HP_ERROR_INVALID;
    if (writers == 1 && array->is_regular && buffer->shaped &&
        memcmp(&buffer->shape, &array->shape, offsetof(hp_shape, rank)) == 0)
        HPI_KEEPING_MESSAGE(status = hpi_patch_of_box("", buffer, hpi_box_with_bounds(bounds), &patch));
    return status == HP_OK ? hpi_patch_region(&patch) : buffer->region;
}

static void find_fate(hpi_chain *chain, int n)
{
    const hpi_held *last = NULL;
    for (const hpi_loop *loop = chain->loops; loop < chain->loops + chain->loop_count; loop++)
        for (size_t i = 0; i < loop->step->count; i++)
            last = loop->arrays[i] == n ? loop->step : last;
    const hpi_region written = region_written(chain, n);
    chain->arrays[n].is_dead =
        is_dead_from(chain->batch, chain->arrays[n].view, &written, (size_t)(last - chain->batch->steps.items) + 1);
}

/* ---- Halos ---- */

static bool is_zero(const hpi_span *spans, int count)
{
    for (int d = 0; d < count; d++)
        if (spans[d].low < 0 || spans[d].high > 0)
            return false;
    return true;
}

static bool is_written(const hpi_chain *chain, int n)
{
    for (int j = 0; j < chain->loop_count; j++)
        if (chain->loops[j].touches[n].flags & HPI_WRITES)
            return true;
    return false;
}

static bool reads_at_offset_from(const hpi_chain *chain, const hpi_loop *reader, const hpi_loop *writer)
{
    for (int n = 0; n < chain->array_count; n++)
        if ((writer->touches[n].flags & HPI_WRITES) && reader->touches[n].flags &&
            !is_zero(reader->touches[n].reach, chain->axes))
            return true;
    return false;
}

static bool can_join(const hpi_chain *chain, int j, int later)
{
    return is_zero(chain->loops[j].halo, HPI_TILE_AXES) == is_zero(chain->loops[later].halo, HPI_TILE_AXES) &&
           !reads_at_offset_from(chain, &chain->loops[later], &chain->loops[j]) &&
           (!chain->is_for_cpu || hpi_have_one_range(&chain->loops[j], &chain->loops[later]));
}

/* Loops that share a phase share their loads, and their halo. */
static void join_phase(hpi_chain *chain, int j)
{
    int end = j + 1;
    for (; end < chain->loop_count && (end == j + 1 || chain->loops[end].joins_phase); end++)
        if (!can_join(chain, j, end))
            return;
    for (int later = j + 1; later < end; later++)
        for (int d = 0; d < HPI_TILE_AXES; d++)
            chain->loops[j].halo[d] = chain->loops[later].halo[d] =
                hull(chain->loops[j].halo[d], chain->loops[later].halo[d]);
    if (end > j + 1)
        chain->loops[j + 1].joins_phase = true;
}

static void find_halo(hpi_chain *chain, int j)
{
    hpi_loop *loop = &chain->loops[j];
    for (int n = 0; n < chain->array_count; n++)
        for (int r = j + 1; r < chain->loop_count && chain->arrays[n].writer == j; r++)
            for (int d = 0; d < chain->axes && chain->loops[r].touches[n].flags; d++) {
                const hpi_span reach = chain->loops[r].touches[n].reach[d], halo = chain->loops[r].halo[d];
                loop->halo[d] = hull(loop->halo[d], (hpi_span){halo.low + reach.low, halo.high + reach.high});
            }
    join_phase(chain, j);
}

static const char *check_halo(const hpi_chain *chain, const hpi_loop *loop)
{
    if (is_zero(loop->halo, HPI_TILE_AXES))
        return NULL;
    for (int d = 0; d < HPI_TILE_AXES; d++)
        if (loop->halo[d].low < -MOST_REACH || loop->halo[d].high > MOST_REACH)
            return "one reads another's results from far away";
    for (int n = 0; n < chain->array_count; n++)
        if ((loop->touches[n].flags & HPI_WRITES) && chain->arrays[n].writer < 0)
            return "a loop that updates in place, uses atomics or stores under a condition would run twice for a halo";
    return loop->step->kernel->signature->partial_bytes ? "a loop that folds would run twice for a halo" : NULL;
}

static const char *check_array(hpi_chain *chain, int n)
{
    hpi_array *array = &chain->arrays[n];
    int users = 0;
    bool has_offsets = false, has_halo = false;
    for (const hpi_loop *loop = chain->loops; loop < chain->loops + chain->loop_count; loop++) {
        if (!loop->touches[n].flags)
            continue;
        users++;
        has_offsets |= !is_zero(loop->touches[n].reach, chain->axes);
        has_halo |= !is_zero(loop->halo, HPI_TILE_AXES);
    }
    if (!is_written(chain, n) || (users == 1 && !has_halo))
        return NULL;
    if (!array->is_regular)
        return "an array that one writes is reached by indices that are not the cell's own plus a constant";
    array->needs_window = has_offsets || has_halo;
    return array->needs_window && array->writer < 0 ? "one reads a neighbour in an array that another updates in "
                                                      "place, writes later, or stores under a condition"
                                                    : NULL;
}

/* ---- A whole chain ---- */

static const char *add_loop(hpi_chain *chain, const hpi_held *step)
{
    const hpi_bounds *range = &step->step.launch.range.hpi_axes;
    if (chain->loop_count == HPI_MOST_LOOPS)
        return "the chain is at its longest";
    if (!chain->loop_count)
        chain->axes = step->kernel->signature->dimensions, chain->range = *range;
    else if (step->kernel->module != chain->loops[0].step->kernel->module)
        return "they are from different files";
    else if (step->kernel->signature->dimensions != chain->axes)
        return "their nests have different numbers of indices";
    hpi_loop *loop = &chain->loops[chain->loop_count++];
    memset(loop, 0, sizeof *loop);
    loop->step = step;
    for (int d = 0; d < HP_MAX_RANK; d++) {
        const int64_t end = hpi_max(chain->range.first[d] + chain->range.count[d], range->first[d] + range->count[d]);
        chain->range.first[d] = hpi_min(chain->range.first[d], range->first[d]);
        chain->range.count[d] = end - chain->range.first[d];
        for (int n = 0; n < HPI_MOST_ARRAYS; n++)
            loop->touches[n].reach[d] = nothing;
    }
    chain->range.rank = chain->axes;
    const char *why = NULL;
    for (size_t i = 0; i < step->count && !why; i++)
        why = add_argument(chain, chain->loop_count - 1, (int)i);
    HPI_EACH_ACCESS(step->kernel, access)
        if (!why && loop->arrays[access->argument] >= 0)
            add_access(chain, loop, access);
    return why;
}

static int argument_count(const hpi_chain *chain)
{
    int count = chain->array_count;
    for (const hpi_loop *loop = chain->loops; loop < chain->loops + chain->loop_count; loop++)
        for (size_t i = 0; i < loop->step->count; i++)
            count += loop->arrays[i] < 0;
    return count;
}

const char *hpi_chain_read(const hpi_batch *batch, size_t first, size_t end, hpi_chain *out)
{
    const char *why = NULL;
    out->batch = batch;
    out->is_for_cpu = batch->queue->device->info.kind == HP_DEVICE_HOST;
    out->loop_count = out->array_count = 0;
    memset(out->tile, 0, sizeof out->tile);
    for (const hpi_held *step = batch->steps.items + first; step < batch->steps.items + end && !why; step++)
        why = step->kind == HPI_HELD_DISCARD ? NULL : add_loop(out, step);
    why = why                                              ? why
          : argument_count(out) > HPI_MOST_FUSED_ARGUMENTS ? "they have too many arguments"
                                                           : check_overlaps(out);
    for (int n = 0; n < out->array_count && !why; n++) {
        out->arrays[n].is_regular &= out->arrays[n].is_touched && has_each_axis_once(out, &out->arrays[n]);
        find_fate(out, n);
        find_writer(out, n);
    }
    for (int j = out->loop_count; j-- && !why;)
        find_halo(out, j);
    for (int j = 0; j < out->loop_count && !why; j++)
        why = check_halo(out, &out->loops[j]);
    for (int n = 0; n < out->array_count && !why; n++)
        why = check_array(out, n);
    return why;
}
