#include "linked.h"

#include <stdlib.h>

enum { MOST_KEPT = 128 };

/* What the library holds for one argument. */
typedef struct holding {
    char *bytes;       /* a struct's or a global's, as the kernel gets them */
    hp_buffer *buffer; /* for a large global; it has `bytes` unless `is_behind` */
    bool is_behind;
    uint64_t mirror; /* the number of the handle, where the argument is a mirror */
} holding;

struct hpi_linked {
    hpi_linked *next;
    uint64_t kernel, hash;
    hpi_links links;
    hpi_root *roots; /* in the order of their arguments and offsets */
    size_t root_count, count;
    holding *held;
    hp_arg *args;
};

static bool is_large_global(const hpi_parameter *p)
{
    return (p->flags & HPI_IS_GLOBAL) && p->kind == HPI_POINTER;
}

/* Whether the kernel gets a copy of the argument's bytes that the library makes. */
static bool has_own_bytes(const hpi_parameter *p)
{
    return is_large_global(p) || (p->kind == HPI_VALUE && !hpi_is_plain_number((hp_type){p->size, (int)p->number}));
}

void hpi_add_globals(const hpi_loaded *kernel, const hp_arg *args, hp_arg out[HPI_MAX_PARAMETERS])
{
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const hpi_parameter *p = hpi_parameter_of(kernel, i);
        const void *global = (const void *)kernel->labels[kernel->takers[i]].global;
        out[i] = !global ? args[i]
                 : is_large_global(p)
                     ? hp_arg_pointer(global)
                     : (hp_arg){.hpi_kind = HPI_ARG_BYTES, .hpi_bytes = p->size, .hpi_value.pointer = global};
    }
}

static int compare_roots(const void *first, const void *second)
{
    const hpi_root *a = first, *b = second;
    return a->argument != b->argument ? (a->argument > b->argument) - (a->argument < b->argument)
                                      : (a->offset > b->offset) - (a->offset < b->offset);
}

/* Gives their count. `out` may be NULL. */
static size_t list_roots(const hpi_loaded *kernel, hpi_root *out)
{
    size_t count = 0;
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const hpi_parameter *p = hpi_parameter_of(kernel, i);
        if (p->kind == HPI_POINTER && (count++, out))
            out[count - 1] = (hpi_root){.argument = i, .row = -1};
        for (int row = 0; row < kernel->facts.link_count && has_own_bytes(p); row++) {
            const hpi_link_row *link = &kernel->links[row];
            for (int k = 0; link->from == (int)i && link->to >= 0 && k < link->count; k++)
                if (count++, out)
                    out[count - 1] = (hpi_root){
                        .argument = i, .offset = (size_t)link->offset + (size_t)k * (size_t)link->stride, .row = row};
        }
    }
    return count;
}

void hpi_linked_destroy(hpi_linked *linked)
{
    if (!linked)
        return;
    for (size_t i = 0; linked->held && i < linked->count; i++) {
        hp_buffer_destroy(linked->held[i].buffer);
        free(linked->held[i].bytes);
    }
    hpi_links_clear(&linked->links);
    free(linked->roots);
    free(linked->held);
    free(linked->args);
    free(linked);
}

hp_status hpi_linked_create(const hpi_loaded *kernel, hpi_linked **out)
{
    const size_t count = kernel->argument_count, root_count = list_roots(kernel, NULL);
    hpi_linked *linked = *out = calloc(1, sizeof *linked);
    if (linked)
        *linked = (hpi_linked){.kernel = kernel->number,
                               .roots = calloc(root_count + 1, sizeof *linked->roots),
                               .root_count = root_count,
                               .count = count,
                               .held = calloc(count + 1, sizeof *linked->held),
                               .args = calloc(count + 1, sizeof *linked->args)};
    if (linked && linked->roots && linked->held && linked->args) {
        qsort(linked->roots, list_roots(kernel, linked->roots), sizeof *linked->roots, compare_roots);
        return HP_OK;
    }
    hpi_linked_destroy(linked);
    *out = NULL;
    return hpi_fail_memory(kernel->name);
}

/* A large global that is a mirror's array is read as that mirror. Any other is copied from the host's side. */
static hp_status ready_global(hp_queue *queue, const hpi_loaded *kernel, const hpi_parameter *p, hp_arg *arg)
{
    const hpi_region all = hpi_region_of_bytes(arg->hpi_value.pointer, p->size);
    for (hpi_region rest = all; rest.begin < rest.end && hpi_mirror_count;) {
        hpi_mirror *mirror = hpi_mirror_meeting(rest);
        if (!mirror)
            break;
        if (is_large_global(p) && mirror->whole.device == queue->device &&
            hpi_region_covers(&mirror->host_region, &all))
            return HP_OK;
        HPI_TRY(hpi_mirror_fetch(queue, mirror, kernel->name));
        rest.begin = hpi_region_has_gaps(&mirror->host_region) ? rest.begin + 1 : mirror->host_region.end;
    }
    *arg = (hp_arg){.hpi_kind = HPI_ARG_BYTES, .hpi_bytes = p->size, .hpi_value.pointer = arg->hpi_value.pointer};
    return HP_OK;
}

/* An argument that does not fit its parameter is left for the launch to refuse. */
static bool has_bytes(const hpi_parameter *p, const hp_arg *arg)
{
    return has_own_bytes(p) && arg->hpi_kind == HPI_ARG_BYTES && arg->hpi_bytes == p->size && arg->hpi_value.pointer;
}

static uintptr_t root_in(const hpi_loaded *kernel, const hp_arg *args, const hpi_root *root)
{
    const hp_arg *arg = &args[root->argument];
    uintptr_t value = root->row < 0 && arg->hpi_kind == HPI_ARG_POINTER ? (uintptr_t)arg->hpi_value.pointer : 0;
    if (root->row >= 0 && has_bytes(hpi_parameter_of(kernel, root->argument), arg))
        memcpy(&value, (const char *)arg->hpi_value.pointer + root->offset, sizeof value);
    return value;
}

static uint64_t mirror_number(const hp_arg *arg)
{
    const hp_buffer *buffer = arg->hpi_kind == HPI_ARG_BUFFER ? arg->hpi_value.buffer : NULL;
    return buffer && buffer->storage->mirror ? buffer->number : 0;
}

/* Gives whether they are as they were. */
static bool take_roots(hpi_linked *linked, const hpi_loaded *kernel, const hp_arg *args)
{
    bool is_same = true;
    for (hpi_root *root = linked->roots; root < linked->roots + linked->root_count; root++) {
        const uintptr_t host = root_in(kernel, args, root);
        is_same &= host == root->host;
        root->host = host;
    }
    for (size_t i = 0; i < kernel->argument_count; i++) {
        is_same &= linked->held[i].mirror == mirror_number(&args[i]);
        linked->held[i].mirror = mirror_number(&args[i]);
    }
    return is_same;
}

/* Gives whether that changed them. */
static bool update_bytes(char *to, const void *from, size_t bytes)
{
    if (memcmp(to, from, bytes) == 0)
        return false;
    memcpy(to, from, bytes);
    return true;
}

static bool copy_with_roots(holding *held, const char *from, size_t bytes, const hpi_root *root, const hpi_root *end)
{
    bool differs = false;
    size_t done = 0;
    for (; root < end; root++) {
        if (root->row < 0 || root->offset < done)
            continue;
        differs |= update_bytes(held->bytes + done, from + done, root->offset - done);
        differs |= update_bytes(held->bytes + root->offset, &root->given, sizeof root->given);
        done = root->offset + sizeof root->given;
    }
    return update_bytes(held->bytes + done, from + done, bytes - done) || differs;
}

static hp_status send_global(hp_queue *queue, const hpi_loaded *kernel, holding *held, size_t bytes)
{
    if (!held->buffer)
        HPI_TRY(hpi_buffer_create_on(kernel->name, queue, bytes, NULL, &held->buffer));
    if (held->is_behind)
        HPI_TRY(hp_buffer_write(queue, held->buffer, 0, bytes, held->bytes));
    held->is_behind = false;
    return HP_OK;
}

static hp_status give_argument(hp_queue *queue, hpi_linked *linked, const hpi_loaded *kernel, size_t i, hp_arg arg,
                               const hpi_root *root, const hpi_root *end, bool *has_changed)
{
    const hpi_parameter *p = hpi_parameter_of(kernel, i);
    holding *held = &linked->held[i];
    for (const hpi_root *r = root; r < end && arg.hpi_kind == HPI_ARG_POINTER; r++)
        arg.hpi_value.pointer = r->row < 0 ? (void *)r->given : arg.hpi_value.pointer;
    if (has_bytes(p, &arg)) {
        held->is_behind |= !held->bytes;
        if (!held->bytes && !(held->bytes = calloc(1, p->size)))
            return hpi_fail_memory(kernel->name);
        const bool differs = copy_with_roots(held, arg.hpi_value.pointer, p->size, root, end);
        held->is_behind |= differs;
        *has_changed |= differs && !is_large_global(p);
        arg.hpi_value.pointer = held->bytes;
        if (is_large_global(p)) {
            HPI_TRY(send_global(queue, kernel, held, p->size));
            arg = (hp_arg){.hpi_kind = HPI_ARG_BUFFER, .hpi_value.buffer = held->buffer};
        }
    }
    *has_changed |=
        arg.hpi_kind != linked->args[i].hpi_kind || arg.hpi_value.natural != linked->args[i].hpi_value.natural;
    linked->args[i] = arg;
    return HP_OK;
}

hp_status hpi_linked_resolve(hp_queue *queue, hpi_linked *linked, const hpi_loaded *kernel, hpi_launch_request *request,
                             bool *has_changed)
{
    hp_arg args[HPI_MAX_PARAMETERS];
    bool unwanted, holds = false;
    has_changed = has_changed ? has_changed : (unwanted = false, &unwanted);
    hpi_add_globals(kernel, request->args, args);
    for (size_t i = request->count; i < linked->count; i++)
        HPI_TRY(ready_global(queue, kernel, hpi_parameter_of(kernel, i), &args[i]));
    if (take_roots(linked, kernel, args) && linked->links.bindings)
        HPI_TRY(hpi_links_confirm(queue, &linked->links, kernel->name, &holds));
    if (!holds) {
        *has_changed = true;
        hpi_links_clear(&linked->links);
        HPI_TRY(hpi_links_walk(queue, kernel, args, linked->roots, linked->root_count, &linked->links));
    }
    const hpi_root *root = linked->roots, *end = root;
    for (size_t i = 0; i < linked->count; i++, root = end) {
        while (end < linked->roots + linked->root_count && end->argument == i)
            end++;
        HPI_TRY(give_argument(queue, linked, kernel, i, args[i], root, end, has_changed));
    }
    request->args = linked->args;
    request->count = linked->count;
    request->links = &linked->links;
    return HP_OK;
}

/* ---- Those that a queue keeps ---- */

/* It tells apart the launches of one kernel that take turns, as on two buffers that are swapped. */
static uint64_t hash_of(const hpi_loaded *kernel, const hp_arg *args)
{
    uint64_t hash = 0;
    const size_t count = kernel->argument_count - kernel->global_count;
    for (size_t i = 0; i < count; i++)
        hash = hash * 31 + (args[i].hpi_kind == HPI_ARG_POINTER ? args[i].hpi_value.natural : mirror_number(&args[i]));
    for (int row = 0; row < kernel->facts.link_count; row++) {
        const hpi_link_row *link = &kernel->links[row];
        if (link->from < (int)count && link->count)
            hash = hash * 31 +
                   root_in(kernel, args,
                           &(hpi_root){.argument = (size_t)link->from, .offset = (size_t)link->offset, .row = row});
    }
    return hash;
}

hp_status hpi_linked_take(hp_queue *queue, const hpi_loaded *kernel, const hp_arg *args, hpi_linked **out)
{
    const uint64_t hash = hash_of(kernel, args);
    hpi_linked **place = &queue->linked, *evicted = NULL;
    pthread_mutex_lock(&queue->linked_lock);
    for (int passed = 1; *place && ((*place)->kernel != kernel->number || (*place)->hash != hash); passed++) {
        if (passed >= MOST_KEPT && !(*place)->next)
            evicted = *place, *place = NULL;
        else
            place = &(*place)->next;
    }
    if ((*out = *place))
        *place = (*out)->next;
    pthread_mutex_unlock(&queue->linked_lock);
    hpi_linked_destroy(evicted);
    if (!*out)
        HPI_TRY(hpi_linked_create(kernel, out));
    (*out)->hash = hash;
    return HP_OK;
}

void hpi_linked_put_back(hp_queue *queue, hpi_linked *linked)
{
    pthread_mutex_lock(&queue->linked_lock);
    linked->next = queue->linked;
    queue->linked = linked;
    pthread_mutex_unlock(&queue->linked_lock);
}

void hpi_linked_forget(hp_queue *queue)
{
    for (hpi_linked *linked; (linked = queue->linked); hpi_linked_destroy(linked))
        queue->linked = linked->next;
}
