/* Launching ghost fills. One field's plan is an argument. Those of many lie in a buffer, which the queue keeps. */
#include "ghosts.h"

#include <stdlib.h>

enum { KEPT_PLANS = 32, MOST_FIELDS = 4096, FACES = 2 * HP_MAX_RANK + 1 };
_Static_assert((int)HPI_FIELDS_IN_A_LAUNCH == HP_FIELDS_IN_A_LAUNCH, "kernels cannot include the host's headers");

typedef struct size_of_work {
    int64_t items, most_items, most_slabs;
} size_of_work;

static int run_on(const hp_queue *queue)
{
    return queue->device->info.kind == HP_DEVICE_HOST ? HPI_CPU_GHOST_RUN : 1;
}

static void add_work(size_of_work *size, const hpi_ghost_plan *plan)
{
    size->most_slabs = hpi_max(size->most_slabs, plan->slab_count);
    for (const hpi_ghost_slab *slab = plan->slabs; slab < plan->slabs + plan->slab_count; slab++) {
        size->most_items = hpi_max(size->most_items, slab->items);
        size->items +=
            slab->along < 0 ? slab->items : slab->items / slab->digits[slab->along].radix * slab->cells_along;
    }
}

static hp_range shares_of(const hp_queue *queue, const size_of_work *size)
{
    return hp_groups(size->items < HPI_CPU_FEW_GHOSTS ? size->items != 0 : queue->device->info.compute_units);
}

/* ---- One field ---- */

hp_status hp_ghosts_check(const hp_buffer *field, hp_box interior, const hp_faces *faces)
{
    if (!faces)
        return hpi_fail_null(__func__, "faces");
    const hp_field one = {(hp_buffer *)(uintptr_t)field, 0, *faces};
    return hpi_ghosts_plan(__func__, &one, interior, &(hp_ghost_options){0}, 1, NULL);
}

static hp_status fill_one(const char *call, hp_queue *queue, const hp_field *field, hp_box cells,
                          const hp_ghost_options *options)
{
    const int run = run_on(queue);
    hpi_ghost_plan plan;
    size_of_work size = {0};
    HPI_TRY(hpi_ghosts_plan(call, field, cells, options, run, &plan));
    add_work(&size, &plan);
    const hp_arg raw = hp_arg_raw(field->buffer), planned = hp_arg_struct(plan);
    if (run > 1)
        return hp_call(queue, hpi_fill_ghost_runs, shares_of(queue, &size), raw, planned, run);
    return hp_call(queue, hpi_fill_ghosts, hp_groups(size.most_slabs, hpi_divide_up(size.most_items, HPI_GHOST_ITEMS)),
                   raw, planned);
}

hp_status hp_ghosts_fill(hp_queue *queue, hp_buffer *field, hp_box interior, const hp_faces *faces)
{
    HPI_TRY(hpi_queue_enter(__func__, queue, NULL));
    HPI_TRY(hpi_buffer_check(__func__, field, queue->device));
    if (!faces)
        return hpi_fail_null(__func__, "faces");
    return fill_one(__func__, queue, &(hp_field){field, 0, *faces}, interior, &(hp_ghost_options){0});
}

/* ---- What the plans of one launch depend on ---- */

typedef struct request {
    const char *call;
    const hp_field *all, *fields;
    size_t count;
    hp_box cells;
    hp_ghost_options options;
} request;

enum {
    SHAPE_WORDS = offsetof(hp_shape, rank) / 8,
    BOX_WORDS = offsetof(hp_box, rank) / 8,
    KEY_WORDS = BOX_WORDS + 2 + HP_FIELDS_IN_A_LAUNCH * (SHAPE_WORDS + 2 + FACES * 4)
};

typedef struct key {
    size_t count;
    uint64_t words[KEY_WORDS];
} key;

static void add_words(key *k, const void *words, size_t count)
{
    memcpy(k->words + k->count, words, 8 * count);
    k->count += count;
}

/* False if a face has an element that is too large for a key. */
static bool add_face(key *k, uint64_t place, const hp_face *face, size_t element_bytes)
{
    if (!face->rule && face->value == 0 && !face->element && !face->negated_fields)
        return true;
    uint64_t words[4] = {place << 56 | (uint64_t)!face->element << 48 | face->negated_fields, (unsigned)face->rule};
    const bool fits = !face->element || (element_bytes <= 16 && face->value == 0);
    if (fits)
        memcpy(&words[2], face->element ? face->element : &face->value, face->element ? element_bytes : 8);
    add_words(k, words, 4);
    return fits;
}

static bool make_key(const request *r, key *k)
{
    bool is_whole = true;
    k->count = 0;
    add_words(k, &r->cells, BOX_WORDS);
    add_words(k, (uint64_t[]){(uint64_t)r->cells.rank, 2 * (uint64_t)r->options.depth + !r->options.faces_only}, 2);
    for (const hp_field *field = r->fields; field < r->fields + r->count; field++) {
        const hp_buffer *b = field->buffer;
        const uint64_t alignment = (uintptr_t)hpi_buffer_for_kernels(b) % 8;
        add_words(
            k,
            (uint64_t[]){alignment << 48 | (uint64_t)b->shaped << 40 | (uint64_t)b->type.hpi_kind << 32 | field->nodes,
                         b->element_bytes},
            2);
        add_words(k, &b->shape, SHAPE_WORDS);
        is_whole &= add_face(k, 1, &field->faces.all, b->element_bytes);
        for (uint64_t d = 0; d < HP_MAX_RANK; d++) {
            is_whole &= add_face(k, 2 + 2 * d, &field->faces.low[d], b->element_bytes);
            is_whole &= add_face(k, 3 + 2 * d, &field->faces.high[d], b->element_bytes);
        }
    }
    return is_whole;
}

/* ---- Kept plans, the latest first ---- */

typedef struct hpi_ghost_plans {
    struct hpi_ghost_plans *next;
    hp_buffer *buffer;
    size_of_work size;
    size_t key_words;
    uint64_t key[];
} hpi_ghost_plans;

static void forget_from(hpi_ghost_plans **link)
{
    for (hpi_ghost_plans *plans; (plans = *link); free(plans)) {
        *link = plans->next;
        hp_buffer_destroy(plans->buffer);
    }
}

void hpi_ghost_plans_forget(hp_queue *queue)
{
    forget_from(&queue->ghost_plans);
}

static hp_status plan_field(const request *r, size_t index, int run, hpi_ghost_plan *out)
{
    char call[64];
    snprintf(call, sizeof call, "%s: field %td", r->call, r->fields + index - r->all);
    return hpi_ghosts_plan(call, &r->fields[index], r->cells, &r->options, run, out);
}

/* Another queue writes them, since this one may be recording, or be busy. */
static hp_status send_plans(const request *r, hp_queue *queue, hpi_ghost_plan *plans, hpi_ghost_plans *out)
{
    for (size_t f = 0; f < r->count; f++) {
        HPI_TRY(plan_field(r, f, run_on(queue), &plans[f]));
        add_work(&out->size, &plans[f]);
    }
    hp_queue *writer;
    const hp_queue_options options = {.size = sizeof options, .device = queue->device};
    HPI_TRY(hp_queue_create(&options, &writer));
    const hp_status status = hp_buffer_create_from(writer, r->count * sizeof *plans, plans, NULL, &out->buffer);
    hp_queue_destroy(writer);
    return status;
}

/* Leaves them first in the list. */
static hp_status find_plans(const request *r, hp_queue *queue)
{
    key k;
    const bool has_key = make_key(r, &k);
    hpi_ghost_plans **link = &queue->ghost_plans, *found;
    for (int age = 0; (found = *link); link = &found->next, age++) {
        if (has_key && found->key_words == k.count && memcmp(found->key, k.words, 8 * k.count) == 0)
            break;
        if (age == KEPT_PLANS - 1) {
            forget_from(link);
            found = NULL;
            break;
        }
    }
    if (found) {
        *link = found->next;
    } else {
        hpi_ghost_plan *plans = malloc(r->count * sizeof *plans);
        found = calloc(1, sizeof *found + 8 * k.count);
        const hp_status status = plans && found ? send_plans(r, queue, plans, found) : hpi_fail_memory(r->call);
        free(plans);
        if (status != HP_OK) {
            free(found);
            return status;
        }
        found->key_words = has_key ? k.count : 0;
        memcpy(found->key, k.words, 8 * k.count);
    }
    found->next = queue->ghost_plans;
    queue->ghost_plans = found;
    return HP_OK;
}

/* ---- Many fields ---- */

static hp_status fill_some(const request *r, hp_queue *queue)
{
    HPI_TRY(find_plans(r, queue));
    const hpi_ghost_plans *plans = queue->ghost_plans;
    const int run = run_on(queue);
    hp_arg args[HP_FIELDS_IN_A_LAUNCH + 3] = {hp_arg_of(plans->buffer)}, *arg = args + 1;
    for (size_t f = 0; f < HP_FIELDS_IN_A_LAUNCH; f++)
        *arg++ = hp_arg_raw(r->fields[f < r->count ? f : 0].buffer);
    arg[0] = hp_arg_of((int)r->count), arg[1] = hp_arg_of(run);
    if (run > 1)
        return hp_launch_args(queue, &hpi_fill_field_runs, shares_of(queue, &plans->size), NULL, HP_NO_WAIT, NULL, args,
                              HP_FIELDS_IN_A_LAUNCH + 3);
    const hp_range range =
        hp_groups(hpi_divide_up(plans->size.most_items, HPI_GHOST_ITEMS), plans->size.most_slabs, r->count);
    return hp_launch_args(queue, &hpi_fill_fields, range, NULL, HP_NO_WAIT, NULL, args, HP_FIELDS_IN_A_LAUNCH + 1);
}

static hp_status read_request(request *r, const hp_device *device, const hp_ghost_options *options)
{
    HPI_TRY(hpi_options_read(r->call, options, &r->options, sizeof r->options));
    if (r->count && !r->fields)
        return hpi_fail_null(r->call, "the array of fields");
    if (r->count > MOST_FIELDS)
        return hpi_fail(HP_ERROR_LIMIT, "%s: there are %zu fields, and the limit is %d", r->call, r->count,
                        MOST_FIELDS);
    if (r->options.depth < 0)
        return hpi_fail(HP_ERROR_INVALID, "%s: the depth is negative", r->call);
    for (size_t f = 0; f < r->count; f++) {
        const hp_buffer *buffer = r->fields[f].buffer;
        HPI_TRY(hpi_buffer_check(r->call, buffer, device));
        for (size_t other = 0; other < f; other++)
            if (hpi_regions_overlap(&r->fields[other].buffer->region, &buffer->region))
                return hpi_fail(HP_ERROR_INVALID, "%s: field %zu overlaps field %zu", r->call, f, other);
    }
    return HP_OK;
}

static hp_status check_all(const request *r)
{
    hpi_ghost_plan plan;
    for (size_t f = 0; f < r->count; f++)
        HPI_TRY(plan_field(r, f, 1, &plan));
    return HP_OK;
}

hp_status hp_ghosts_check_fields(const hp_field *fields, size_t count, hp_box cells, const hp_ghost_options *options)
{
    request r = {__func__, fields, fields, count, cells, {0}};
    HPI_TRY(read_request(&r, NULL, options));
    return check_all(&r);
}

hp_status hp_ghosts_fill_fields(hp_queue *queue, const hp_field *fields, size_t count, hp_box cells,
                                const hp_ghost_options *options)
{
    request r = {__func__, fields, fields, count, cells, {0}};
    HPI_TRY(hpi_queue_enter(__func__, queue, NULL));
    HPI_TRY(read_request(&r, queue->device, options));
    if (count == 1)
        return fill_one(__func__, queue, fields, cells, &r.options);
    if (count > HP_FIELDS_IN_A_LAUNCH)
        HPI_TRY(check_all(&r));
    hp_status status = HP_OK;
    pthread_mutex_lock(&queue->ghost_lock);
    for (size_t first = 0; first < count && status == HP_OK; first += r.count) {
        r.fields = fields + first;
        r.count = count - first < HP_FIELDS_IN_A_LAUNCH ? count - first : HP_FIELDS_IN_A_LAUNCH;
        status = fill_some(&r, queue);
    }
    pthread_mutex_unlock(&queue->ghost_lock);
    return status;
}
