/* Follows the pointers that a kernel may follow, from its arguments through mirrors.
 *
 * Nothing says how many elements a pointer leads to. So every element of that mirror counts, which can only translate
 * more than is needed: a word that points into no mirror stays as it is. */
#define _GNU_SOURCE
#include "links.h"

#include <search.h>
#include <stdlib.h>

typedef struct reached {
    hpi_mirror *mirror;
    const char *name;
    unsigned flags;
    bool is_followed, is_scanned, is_stored;
    hpi_slot *slots;
    size_t slot_count, slot_room;
    struct reached *next;
} reached;

/* The elements of one row that start from `first` on, and before `end`, as offsets in a mirror. */
typedef struct span {
    reached *in;
    int row;
    size_t first, end;
    struct span *next;
} span;

typedef struct row_state {
    const char *path;
    int first_inner;  /* the first row of the memory that it leads to, or -1 */
    const span *last; /* that was found for it */
    uintptr_t stray;
} row_state;

typedef struct walk {
    hp_queue *queue;
    const hpi_loaded *kernel;
    row_state *rows;
    void *mirror_tree, *span_tree;
    reached *all, *last;
    size_t mirror_count;
    span *pending;
} walk;

static int compare_words(uintptr_t a, uintptr_t b)
{
    return (a > b) - (a < b);
}

static int compare_reached(const void *a, const void *b)
{
    return compare_words((uintptr_t)((const reached *)a)->mirror, (uintptr_t)((const reached *)b)->mirror);
}

static int compare_spans(const void *first, const void *second)
{
    const span *a = first, *b = second;
    return a->in != b->in     ? compare_words((uintptr_t)a->in, (uintptr_t)b->in)
           : a->row != b->row ? a->row - b->row
                              : compare_words(a->first, b->first);
}

/* Gives the tree's copy of `key`, or NULL for want of memory. */
static void *intern(void **tree, const void *key, size_t bytes, int (*compare)(const void *, const void *),
                    bool *is_new)
{
    void *const *found = tfind(key, tree, compare);
    *is_new = !found;
    if (found)
        return *found;
    void *copy = malloc(bytes);
    if (copy && tsearch(memcpy(copy, key, bytes), tree, compare))
        return copy;
    free(copy);
    return NULL;
}

static hp_status reach(walk *w, hpi_mirror *mirror, const char *name, reached **out)
{
    bool is_new = false;
    if (mirror->whole.device != w->queue->device)
        return hpi_fail(HP_ERROR_INVALID, "%s: %s points into a mirror on %s, but the queue is on %s", w->kernel->name,
                        name, mirror->whole.device->info.name, w->queue->device->info.name);
    HPI_TRY(hpi_run_held(mirror->whole.storage->history.held_by));
    *out = w->last && w->last->mirror == mirror
               ? w->last
               : intern(&w->mirror_tree, &(reached){.mirror = mirror, .name = name, .next = w->all}, sizeof **out,
                        compare_reached, &is_new);
    if (!*out)
        return hpi_fail_memory(w->kernel->name);
    w->last = *out;
    w->all = is_new ? *out : w->all;
    w->mirror_count += is_new;
    return HP_OK;
}

static int first_row_from(const hpi_loaded *kernel, int memory)
{
    for (int row = 0; row < kernel->facts.link_count; row++)
        if (kernel->links[row].from == memory)
            return row;
    return -1;
}

#define EACH_ROW_WITH(kernel, first, row) \
    for (int row = (first); \
         row >= 0 && row < (kernel)->facts.link_count && (kernel)->links[row].from == (kernel)->links[first].from; \
         row++)

static hp_status add_span(walk *w, span key)
{
    const span *last = w->rows[key.row].last;
    bool is_new;
    if (last && last->in == key.in && last->first == key.first && last->end >= key.end)
        return HP_OK;
    span *kept = intern(&w->span_tree, &key, sizeof key, compare_spans, &is_new);
    if (!kept)
        return hpi_fail_memory(w->kernel->name);
    w->rows[key.row].last = kept;
    kept->end = key.end > kept->end ? key.end : kept->end;
    if (is_new)
        kept->next = w->pending, w->pending = kept;
    return HP_OK;
}

/* In an array of larger structs, a pointer leads to a part of one of them. */
static hp_status add_spans(walk *w, reached *in, int first_row, size_t offset)
{
    const size_t element = in->mirror->whole.element_bytes, bytes = hpi_buffer_bytes(&in->mirror->whole);
    EACH_ROW_WITH(w->kernel, first_row, row) {
        const size_t size = (size_t)w->kernel->links[row].element_bytes;
        const size_t begin = element > size && element % size ? offset - offset % element : 0;
        if (w->kernel->links[row].count)
            HPI_TRY(add_span(w, (span){in, row, begin + (offset - begin) % size,
                                       element > size && element % size ? begin + element : bytes, NULL}));
    }
    return HP_OK;
}

static hpi_mirror *mirror_at(const walk *w, uintptr_t address)
{
    const hpi_region *last = w->last ? &w->last->mirror->host_region : NULL;
    if (last && !hpi_region_has_gaps(last) && last->begin <= address && address < last->end)
        return w->last->mirror;
    return address ? hpi_mirror_meeting((hpi_region){.begin = address, .end = address + 1}) : NULL;
}

/* A pointer that is only compared may mark the end of an array. Where another starts there, the word before it tells.
 */
static hpi_mirror *mirror_ending_at(const walk *w, uintptr_t address)
{
    hpi_mirror *mirror = address > 1 ? mirror_at(w, address - 1) : NULL;
    return mirror && mirror->host_region.end == address ? mirror : NULL;
}

static bool is_ambiguous(const walk *w, int row, uintptr_t host)
{
    return !(w->kernel->links[row].flags & (HPI_READS | HPI_WRITES)) && mirror_ending_at(w, host) && mirror_at(w, host);
}

static hp_status follow(walk *w, int row, uintptr_t host, uintptr_t word_before, uintptr_t *given)
{
    const hpi_link_row *link = &w->kernel->links[row];
    const unsigned flags = (unsigned)link->flags & (HPI_READS | HPI_WRITES);
    hpi_mirror *mirror = mirror_at(w, host), *ending = flags ? NULL : mirror_ending_at(w, host);
    if (ending && (!mirror || (ending->host_region.begin <= word_before && word_before < host)))
        mirror = ending;
    *given = host;
    if (!mirror && flags && !w->rows[row].stray)
        w->rows[row].stray = host;
    if (!mirror || (!flags && mirror->whole.device != w->queue->device))
        return HP_OK;
    *given = host - hpi_mirror_shift(mirror);
    if (!flags)
        return HP_OK;
    reached *target;
    HPI_TRY(reach(w, mirror, w->rows[row].path, &target));
    if (!target->is_followed || (flags & ~target->flags & HPI_WRITES))
        target->name = w->rows[row].path;
    target->is_followed = true;
    target->flags |= flags;
    return add_spans(w, target, w->rows[row].first_inner, host - mirror->host_region.begin);
}

static hp_status scan_slot(walk *w, reached *in, int row, size_t offset)
{
    hpi_mirror *mirror = in->mirror;
    hpi_slot slot = {offset, 0, 0};
    uintptr_t word_before = 0;
    HPI_TRY(hpi_pointers_read(w->queue, mirror, w->kernel->name, offset, &slot.host));
    if (offset >= sizeof word_before && is_ambiguous(w, row, slot.host))
        HPI_TRY(hpi_pointers_read(w->queue, mirror, w->kernel->name, offset - sizeof word_before, &word_before));
    HPI_TRY(follow(w, row, slot.host, word_before, &slot.given));
    if (in->slot_count == in->slot_room) {
        hpi_slot *slots = realloc(in->slots, (2 * in->slot_room + 4) * sizeof slot);
        if (!slots)
            return hpi_fail_memory(w->kernel->name);
        in->slots = slots, in->slot_room = 2 * in->slot_room + 4;
    }
    in->slots[in->slot_count++] = slot;
    return HP_OK;
}

/* With the mirror's lock. */
static hp_status scan(walk *w, const span *s)
{
    const hpi_link_row *link = &w->kernel->links[s->row];
    const hpi_region *whole = &s->in->mirror->whole.region;
    if (!s->in->is_scanned) {
        HPI_TRY(hpi_mirror_check_array(s->in->mirror, w->kernel->name, s->in->name, true));
        HPI_TRY(hpi_pointers_refresh(w->queue, s->in->mirror, w->kernel->name));
    }
    s->in->is_scanned = true;
    s->in->is_stored |= link->flags & HPI_LINK_STORED;
    for (size_t element = s->first; element + (size_t)link->element_bytes <= s->end;
         element += (size_t)link->element_bytes)
        for (int i = 0; i < link->count; i++) {
            const size_t offset = element + (size_t)link->offset + (size_t)i * (size_t)link->stride;
            if (!hpi_region_has_gaps(whole) ||
                hpi_regions_overlap(whole,
                                    &(hpi_region){.begin = whole->begin + offset, .end = whole->begin + offset + 1}))
                HPI_TRY(scan_slot(w, s->in, s->row, offset));
        }
    return HP_OK;
}

static hp_status start_at_pointer(walk *w, hpi_root *root)
{
    const hpi_loaded *kernel = w->kernel;
    hpi_mirror *mirror = mirror_at(w, root->host);
    reached *target;
    root->given = root->host;
    if (!mirror)
        return HP_OK;
    HPI_TRY(reach(w, mirror, kernel->labels[kernel->takers[root->argument]].name, &target));
    target->flags |= hpi_parameter_of(kernel, root->argument)->flags & (HPI_READS | HPI_WRITES);
    root->given -= hpi_mirror_shift(mirror);
    return add_spans(w, target, first_row_from(kernel, (int)root->argument), root->host - mirror->host_region.begin);
}

static hpi_mirror *mirror_of(const walk *w, const hp_arg *arg)
{
    const hp_buffer *buffer = arg->hpi_kind == HPI_ARG_BUFFER ? arg->hpi_value.buffer : NULL;
    return buffer && buffer->address && buffer->device == w->queue->device ? buffer->storage->mirror : NULL;
}

static hp_status start_at_buffer(walk *w, size_t argument, const hp_buffer *buffer)
{
    const hpi_loaded *kernel = w->kernel;
    hpi_mirror *mirror = buffer->storage->mirror;
    const int first_row = first_row_from(kernel, (int)argument);
    reached *target;
    if (first_row < 0)
        return HP_OK;
    HPI_TRY(reach(w, mirror, kernel->labels[kernel->takers[argument]].name, &target));
    return add_spans(w, target, first_row, buffer->region.begin - mirror->whole.region.begin);
}

/* ---- Pointers that are always followed ---- */

static bool is_within_reach(const hp_device *device, uintptr_t address)
{
    hpi_adopted adopted = {0};
    if (device->info.kind == HP_DEVICE_HOST || hpi_reachable_holds(device, address))
        return true;
    hp_status status = HP_ERROR_INVALID;
    if (hpi_device_is_gpu(device))
        HPI_KEEPING_MESSAGE(status =
                                device->backend->adopt(device->index, HP_MEMORY_DEVICE, (void *)address, 1, &adopted));
    return status == HP_OK;
}

static hp_status check_element(walk *w, int first_row, uintptr_t host, hpi_links *out);

static hp_status check_certain(walk *w, int row, uintptr_t host, hpi_links *out)
{
    if (!(w->kernel->links[row].flags & HPI_LINK_ALWAYS) || out->dead_path)
        return HP_OK;
    if (mirror_at(w, host))
        return check_element(w, w->rows[row].first_inner, host, out);
    if (!host || !is_within_reach(w->queue->device, host))
        out->dead_path = w->rows[row].path, out->dead_value = host;
    return HP_OK;
}

static hp_status check_element(walk *w, int first_row, uintptr_t host, hpi_links *out)
{
    hpi_mirror *mirror = mirror_at(w, host);
    EACH_ROW_WITH(w->kernel, first_row, row) {
        const hpi_link_row *link = &w->kernel->links[row];
        uintptr_t inner;
        if (!mirror || !(link->flags & HPI_LINK_ALWAYS) || host + (size_t)link->element_bytes > mirror->host_region.end)
            continue;
        pthread_mutex_lock(&mirror->lock);
        const hp_status status = hpi_pointers_read(w->queue, mirror, w->kernel->name,
                                                   host - mirror->host_region.begin + (size_t)link->offset, &inner);
        pthread_mutex_unlock(&mirror->lock);
        HPI_TRY(status);
        HPI_TRY(check_certain(w, row, inner, out));
    }
    return HP_OK;
}

static hp_status check_all_certain(walk *w, const hp_arg *args, const hpi_root *roots, size_t root_count,
                                   hpi_links *out)
{
    for (const hpi_root *root = roots; root < roots + root_count; root++)
        HPI_TRY(root->row >= 0 ? check_certain(w, root->row, root->host, out)
                               : check_element(w, first_row_from(w->kernel, (int)root->argument), root->host, out));
    for (size_t i = 0; i < w->kernel->argument_count; i++)
        if (mirror_of(w, &args[i]) && !args[i].hpi_value.buffer->has_origin)
            HPI_TRY(check_element(w, first_row_from(w->kernel, (int)i),
                                  args[i].hpi_value.buffer->region.begin + hpi_mirror_shift(mirror_of(w, &args[i])),
                                  out));
    return HP_OK;
}

/* ---- The results ---- */

static int compare_bindings(const void *a, const void *b)
{
    return compare_words((uintptr_t)((const hpi_binding *)a)->history, (uintptr_t)((const hpi_binding *)b)->history);
}

static hp_status keep_mirror(walk *w, reached *r, hpi_links *out)
{
    hpi_mirror *mirror = r->mirror;
    pthread_mutex_lock(&mirror->lock);
    hp_status status = hpi_pointers_refresh(w->queue, mirror, w->kernel->name);
    if (status == HP_OK && r->slot_count)
        status = hpi_pointers_merge(w->queue, mirror, w->kernel->name, r->slots, r->slot_count);
    if (mirror->pointers.count)
        out->holders[out->holder_count++] = (hpi_holder){mirror, r->is_stored};
    pthread_mutex_unlock(&mirror->lock);
    hpi_binding *binding = &out->bindings[HPI_MAX_BINDINGS + out->mirror_count++];
    *binding =
        hpi_buffer_binding(&mirror->whole, r->name, r->flags | HPI_KEEPS_POINTERS | (r->is_followed ? 0 : HPI_ALIASED));
    binding->kind = HPI_BINDING_LINK;
    return status;
}

/* Every address of a mirror that the kernel can come by. */
static hp_status make_map(walk *w, const hp_arg *args, const hpi_root *roots, size_t root_count, hpi_links *out)
{
    bool is_made = true;
    for (size_t i = 0; i < w->kernel->argument_count && is_made; i++)
        is_made = hpi_address_map_add(&out->map, mirror_of(w, &args[i]));
    for (size_t i = 0; i < root_count && is_made; i++)
        is_made = hpi_address_map_add_pointer(&out->map, roots[i].host, roots[i].given);
    for (const reached *r = w->all; r && is_made; r = r->next) {
        const hpi_pointers *pointers = &r->mirror->pointers;
        is_made = hpi_address_map_add(&out->map, r->mirror);
        pthread_mutex_lock(&r->mirror->lock);
        for (size_t i = 0; i < pointers->count && is_made; i++)
            is_made = hpi_address_map_add_pointer(&out->map, pointers->slots[i].host, pointers->slots[i].given);
        pthread_mutex_unlock(&r->mirror->lock);
    }
    hpi_address_map_sort(out->map);
    return is_made ? HP_OK : hpi_fail_memory(w->kernel->name);
}

static hp_status keep(walk *w, const hp_arg *args, const hpi_root *roots, size_t root_count, hpi_links *out)
{
    /* A dispatch gains bindings in its turn too. */
    out->bindings = calloc(2 * HPI_MAX_BINDINGS + w->mirror_count + HPI_MOST_STRAYS, sizeof *out->bindings);
    out->holders = calloc(w->mirror_count + 1, sizeof *out->holders);
    if (!out->bindings || !out->holders)
        return hpi_fail_memory(w->kernel->name);
    bool stores = false;
    for (reached *r = w->all; r; r = r->next) {
        HPI_TRY(keep_mirror(w, r, out));
        stores |= r->is_stored;
    }
    hpi_binding *bindings = out->bindings + HPI_MAX_BINDINGS;
    qsort(bindings, out->count = out->mirror_count, sizeof *bindings, compare_bindings);
    for (int row = 0; row < w->kernel->facts.link_count && out->count < out->mirror_count + HPI_MOST_STRAYS; row++)
        if (w->rows[row].stray && !is_within_reach(w->queue->device, w->rows[row].stray))
            bindings[out->count++] = (hpi_binding){.name = w->rows[row].path,
                                                   .kind = HPI_BINDING_STRAY,
                                                   .region = {.begin = w->rows[row].stray, .end = w->rows[row].stray}};
    return stores ? make_map(w, args, roots, root_count, out) : HP_OK;
}

static hp_status walk_all(walk *w, const hp_arg *args, hpi_root *roots, size_t root_count, hpi_links *out)
{
    const hpi_loaded *kernel = w->kernel;
    const char *path = kernel->paths;
    for (int row = 0; row < kernel->facts.link_count; row++, path += strlen(path) + 1)
        w->rows[row] = (row_state){.path = path, .first_inner = first_row_from(kernel, kernel->links[row].to)};
    for (hpi_root *root = roots; root < roots + root_count; root++) {
        const bool is_next =
            root > roots && root[-1].argument == root->argument && root[-1].offset + sizeof(void *) == root->offset;
        HPI_TRY(root->row < 0 ? start_at_pointer(w, root)
                              : follow(w, root->row, root->host, is_next ? root[-1].host : 0, &root->given));
    }
    for (size_t i = 0; i < kernel->argument_count; i++)
        if (mirror_of(w, &args[i]))
            HPI_TRY(start_at_buffer(w, i, args[i].hpi_value.buffer));
    while (w->pending) {
        const span *s = w->pending;
        w->pending = s->next;
        pthread_mutex_lock(&s->in->mirror->lock);
        const hp_status status = scan(w, s);
        pthread_mutex_unlock(&s->in->mirror->lock);
        HPI_TRY(status);
    }
    HPI_TRY(keep(w, args, roots, root_count, out));
    return check_all_certain(w, args, roots, root_count, out);
}

static void free_reached(void *r)
{
    free(((reached *)r)->slots);
    free(r);
}

hp_status hpi_links_walk(hp_queue *queue, const hpi_loaded *kernel, const hp_arg *args, hpi_root *roots,
                         size_t root_count, hpi_links *out)
{
    walk w = {.queue = queue, .kernel = kernel, .rows = calloc((size_t)kernel->facts.link_count + 1, sizeof *w.rows)};
    out->epoch = hpi_mirror_epoch;
    const hp_status status = w.rows ? walk_all(&w, args, roots, root_count, out) : hpi_fail_memory(kernel->name);
    tdestroy(w.span_tree, free);
    tdestroy(w.mirror_tree, free_reached);
    free(w.rows);
    if (status != HP_OK)
        hpi_links_clear(out);
    return status;
}
