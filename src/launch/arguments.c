/* Checking a launch's arguments against its kernel's parameters, and laying them out. */
#include "launch.h"
#include "memory/buffer.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* One argument on its way into the block. */
typedef struct slot {
    hpi_dispatch *dispatch;
    const hp_arg *arg;
    size_t position; /* from 1 */
    const hpi_parameter *parameter;
    const hpi_label *label;
    char *out;
} slot;

__attribute__((format(printf, 2, 3), cold)) static hp_status refuse(const slot *s, const char *format, ...)
{
    char reason[HPI_MESSAGE_BYTES / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return hpi_fail(HP_ERROR_INVALID, "%s: argument %zu (%s) %s", s->dispatch->name, s->position, s->label->name,
                    reason);
}

static bool is_result(const hp_arg *arg)
{
    return arg->hpi_kind == HPI_ARG_RESULT || arg->hpi_kind == HPI_ARG_LATER_RESULT;
}

__attribute__((cold)) static hp_status refuse_type(const slot *s)
{
    const hp_arg *arg = s->arg;
    char passed[64];
    switch (arg->hpi_kind) {
    case HPI_ARG_SIGNED:
        snprintf(passed, sizeof passed, "%" PRId64, arg->hpi_value.integer);
        break;
    case HPI_ARG_UNSIGNED:
        snprintf(passed, sizeof passed, "%" PRIu64, arg->hpi_value.natural);
        break;
    case HPI_ARG_REAL:
        hpi_set_message("%.17g", arg->hpi_value.real); /* in the "C" locale */
        snprintf(passed, sizeof passed, "%s", hp_last_error());
        break;
    case HPI_ARG_BYTES:
        snprintf(passed, sizeof passed, "%s%s", hpi_name_of_type(hpi_type_of_struct(arg)).text,
                 arg->hpi_value.pointer ? "" : " at NULL");
        break;
    default:
        snprintf(passed, sizeof passed, "%s",
                 arg->hpi_kind == HPI_ARG_BUFFER    ? "a buffer"
                 : arg->hpi_kind == HPI_ARG_POINTER ? "a pointer"
                 : arg->hpi_kind == HPI_ARG_LOCAL   ? "a local array"
                 : is_result(arg)                   ? "hp_arg_result(), which is only for an HP_REDUCE"
                                                    : "no hp_arg");
    }
    const char *type = s->label->type;
    if (s->parameter->kind == HPI_POINTER)
        return refuse(s, "is a buffer of %s, but the launch passed %s", type, passed);
    if (s->parameter->kind == HPI_LOCAL)
        return refuse(s, "is a local array of %s, but the launch passed %s; use hp_arg_local()", type, passed);
    if (!hpi_is_plain_number((hp_type){s->parameter->size, (int)s->parameter->number}))
        return refuse(s, "is %s, of %u bytes, but the launch passed %s", type, s->parameter->size, passed);
    return refuse(s, "is %s, but the launch passed %s", type, passed);
}

static void add_binding(const slot *s, enum hpi_binding_kind kind, const hpi_region *region, hpi_history *history)
{
    s->dispatch->bindings[s->dispatch->binding_count++] =
        (hpi_binding){s->label->name, kind, hpi_binding_flags(s->parameter), s->parameter->size, *region, history};
}

static hp_status bind_local(const slot *s)
{
    if (s->arg->hpi_kind != HPI_ARG_LOCAL)
        return refuse_type(s);
    const int64_t count = s->arg->hpi_value.integer;
    if (count == HPI_NOT_WHOLE)
        return refuse(s, "is a local array, but its length is not a whole number");
    if (count < 0)
        return refuse(s, "is a local array, but the launch asked for %" PRId64 " elements", count);
    const size_t begin = hpi_align_up(s->dispatch->local_bytes, HPI_MAX_ALIGNMENT);
    /* The kernel moves an array up to its type's alignment. */
    const size_t alignment = s->parameter->alignment,
                 slack = count && alignment > HPI_MAX_ALIGNMENT ? alignment - HPI_MAX_ALIGNMENT : 0;
    int64_t bytes, end;
    if (__builtin_mul_overflow(count, s->parameter->size, &bytes) || __builtin_add_overflow(begin + slack, bytes, &end))
        return hpi_fail(HP_ERROR_LIMIT, "%s: argument %zu (%s): %" PRId64 " elements of %u bytes overflow a size",
                        s->dispatch->name, s->position, s->label->name, count, s->parameter->size);
    const hpi_u32 offset = (hpi_u32)begin;
    memcpy(s->out, &offset, sizeof offset);
    if (bytes) /* an atomic on sixteen bits takes their whole word */
        s->dispatch->local_bytes = hpi_align_up((size_t)end, s->parameter->size == 2 ? 4 : 1);
    add_binding(s, HPI_BINDING_LOCAL, &(hpi_region){.begin = begin, .end = (uintptr_t)end}, NULL);
    return HP_OK;
}

static int64_t results_needed(const slot *s)
{
    const unsigned flags = s->parameter->flags;
    return flags & HPI_ONE_RESULT    ? (int64_t)hpi_result_length(s->parameter)
           : flags & HPI_EACH_RESULT ? s->dispatch->results
                                     : 0;
}

static hp_status bind_address(const slot *s, const void *address, size_t pitches)
{
    const size_t alignment = s->parameter->alignment;
    if (alignment && (((uintptr_t)address | pitches) & (alignment - 1)))
        return refuse(s, "holds %s, but its address or pitch is not a multiple of %zu bytes", s->label->type,
                      alignment);
    const size_t required = s->arg->hpi_bytes;
    if (required && ((uintptr_t)address % required || pitches % required))
        return refuse(s, "is required to be aligned to %zu, but its address or pitch is not", required);
    memcpy(s->out, &address, sizeof address);
    return HP_OK;
}

/* Where index zero is, or would be. */
static void bind_origin(const slot *s, const hp_buffer *buffer)
{
    const uintptr_t address = (uintptr_t)hpi_buffer_for_kernels(buffer) - (uintptr_t)hpi_origin_bytes(buffer);
    memcpy(s->out, &address, sizeof address);
}

static hp_status place_results(const slot *s, const hp_buffer *buffer)
{
    bool is_first = true;
    for (const hpi_parameter *p = s->dispatch->kernel->parameters; p < s->parameter; p++)
        is_first &= !(p->flags & HPI_EACH_RESULT);
    const int64_t room = buffer ? (int64_t)(hpi_buffer_bytes(buffer) / s->parameter->size) : INT64_MAX;
    const hp_buffer *shaped = buffer && !(s->arg->hpi_hints & HPI_ARG_RAW) ? buffer : NULL;
    const char *why = hpi_place_results(s->dispatch, shaped, s->parameter->size, room, is_first);
    if (why)
        return refuse(s, "receives a result for each index, but %s", why);
    if (shaped && shaped->has_origin)
        bind_origin(s, shaped);
    return HP_OK;
}

static hp_status bind_pointer(const slot *s)
{
    const void *pointer = s->arg->hpi_value.pointer;
    if (!pointer && results_needed(s))
        return refuse(s, "receives a result, but the launch passed NULL");
    if (pointer) {
        const hpi_region first_byte = hpi_region_of_bytes(pointer, 1);
        add_binding(s, HPI_BINDING_POINTER, &first_byte, NULL);
    }
    HPI_TRY(bind_address(s, pointer, 0));
    return s->parameter->flags & HPI_EACH_RESULT ? place_results(s, NULL) : HP_OK;
}

/* results.c gives it its place. */
static hp_status bind_result(const slot *s)
{
    const hp_type type = {s->arg->hpi_bytes, (int)(s->arg->hpi_hints & ~HPI_ARG_RAW)};
    if (!(s->parameter->flags & HPI_ONE_RESULT))
        return refuse_type(s);
    if (!s->arg->hpi_value.pointer)
        return refuse(s, "receives a result, but the launch passed NULL");
    const size_t length = hpi_result_length(s->parameter);
    if (length > 1 && (type.bytes != length * s->parameter->size || hpi_is_plain_number(type)))
        return refuse(s, "gives %zu x %s, but the variable has %zu bytes; pass the address of a whole array", length,
                      s->label->type, s->arg->hpi_bytes);
    if (length == 1 && (!type.bytes || hpi_type_differs(type, s->parameter->size, (int)s->parameter->number)))
        return refuse(s, "gives %s, but the variable is %s", s->label->type, hpi_name_of_type(type).text);
    if (s->parameter->alignment > HPI_MAX_ALIGNMENT)
        return refuse(s, "gives %s, which is aligned to more than %d; pass a buffer", s->label->type,
                      HPI_MAX_ALIGNMENT);
    s->dispatch->result_count++;
    s->dispatch->result_bytes += hpi_align_up(type.bytes, HPI_MAX_ALIGNMENT);
    return HP_OK;
}

/* A launch has one cache policy. It goes to the first argument that is to be kept, else to the first that streams. */
static void note_hints(hpi_hints *hints, unsigned keys, const hp_buffer *buffer)
{
    if (!buffer->address || buffer->storage->memory.kind != HP_MEMORY_DEVICE)
        return;
    const unsigned keep = keys & HPI_HINTS_KEEP;
    if (!hints->data_keys || (keep && !(hints->data_keys & HPI_HINTS_KEEP))) {
        hints->data_keys = keep ? keep : keys & HPI_HINTS_DATA;
        hints->data_begin = buffer->region.begin;
        hints->data_end = buffer->region.end;
    }
}

static bool has_other_elements(const hp_buffer *buffer, const hpi_parameter *parameter)
{
    return buffer->shaped && buffer->element_bytes != parameter->size;
}

static bool has_other_type(const hp_buffer *buffer, const hpi_parameter *parameter)
{
    return hpi_type_differs(buffer->type, parameter->size, (int)parameter->number);
}

/* A plain pointer cannot know of a buffer's shape. bind_shape() checks an array's. */
static hp_status check_plain_use(const slot *s, const hp_buffer *buffer)
{
    if ((s->arg->hpi_hints & HPI_ARG_RAW) || hpi_is_array(s->dispatch->kernel, s->parameter))
        return HP_OK;
    if (has_other_elements(buffer, s->parameter))
        return refuse(s,
                      "holds %s, of %u bytes, but the buffer's elements have %zu; to read its bytes as that type, pass "
                      "hp_arg_raw(buffer)",
                      s->label->type, s->parameter->size, buffer->element_bytes);
    if (s->parameter->flags & HPI_EACH_RESULT)
        return HP_OK;
    if (buffer->has_origin && !(s->parameter->flags & HPI_ONE_RESULT))
        return refuse(
            s, "is a plain pointer, but the buffer's indices do not start at zero; declare it as an _ARRAY, such "
               "as HP_IN_ARRAY, and use hp_at(), or pass hp_arg_raw(buffer) to count from its first element");
    if (hpi_region_has_gaps(&buffer->region))
        return refuse(s,
                      "is a plain pointer, but the buffer has gaps between its rows; declare it as an _ARRAY and use "
                      "hp_at(), or pass hp_arg_raw(buffer) if the kernel indexes by the pitch itself");
    return HP_OK;
}

static hp_status bind_buffer(const slot *s)
{
    const hp_buffer *buffer = s->arg->hpi_value.buffer;
    const hp_device *device = s->dispatch->kernel->device;
    if (!buffer)
        return refuse(s, "is a NULL buffer; to pass none, use hp_arg_pointer(NULL)");
    if (buffer->device != device)
        return refuse(s, "is a buffer on %s, but the queue is on %s", buffer->device->info.name, device->info.name);
    if (hpi_buffer_is_mapped(buffer))
        return refuse(s, "is mapped; call hp_buffer_unmap() first");
    const int64_t results = results_needed(s);
    const bool follows_shape = (s->parameter->flags & HPI_EACH_RESULT) && !(s->arg->hpi_hints & HPI_ARG_RAW);
    if (((results && !follows_shape) || hpi_is_selected(s->dispatch->kernel, s->parameter)) &&
        hpi_region_has_gaps(&buffer->region))
        return refuse(s, "receives results, so it may not have gaps between its rows");
    if (results && hpi_buffer_bytes(buffer) / s->parameter->size < (size_t)results)
        return refuse(s, "receives %" PRId64 " x %s, but the buffer has %zu bytes", results, s->label->type,
                      hpi_buffer_bytes(buffer));
    if (has_other_type(buffer, s->parameter) && !(s->arg->hpi_hints & HPI_ARG_RAW))
        return refuse(s, "holds %s, but the buffer holds %s; to read its bytes as that type, pass hp_arg_raw(buffer)",
                      s->label->type, hpi_name_of_type(buffer->type).text);
    HPI_TRY(check_plain_use(s, buffer));
    const unsigned keys = s->arg->hpi_hints & ~HPI_ARG_RAW;
    if (keys || buffer->storage->hints)
        note_hints(&s->dispatch->hints, keys ? keys : buffer->storage->hints, buffer);
    if (buffer->shaped && !(s->arg->hpi_hints & HPI_ARG_RAW))
        s->dispatch->shaped[s->dispatch->shaped_count++] = (hpi_shaped){s->dispatch->binding_count, &buffer->shape};
    add_binding(s, HPI_BINDING_BUFFER, &buffer->region, &buffer->storage->history);
    HPI_TRY(bind_address(s, hpi_buffer_for_kernels(buffer),
                         hpi_region_has_gaps(&buffer->region) ? (size_t)buffer->shape.row_bytes : 0));
    return s->parameter->flags & HPI_EACH_RESULT ? place_results(s, buffer) : HP_OK;
}

/* `s` is the pointer's slot. */
static hp_status bind_shape(const slot *s)
{
    if (s->arg->hpi_kind != HPI_ARG_BUFFER)
        return refuse(s, "has a shape, which a plain pointer lacks; pass a buffer");
    const hp_buffer *buffer = s->arg->hpi_value.buffer;
    if (has_other_elements(buffer, s->parameter))
        return refuse(s, "holds %s, of %u bytes, but the buffer's elements have %zu", s->label->type,
                      s->parameter->size, buffer->element_bytes);
    const hpi_long_shape shape = hpi_shape_for(s->dispatch, s->parameter);
    const char *why = hpi_shape_store(s->dispatch, s->parameter, &shape);
    if (why)
        return refuse(s, "%s", why);
    if (buffer->has_origin && !hpi_is_selected(s->dispatch->kernel, s->parameter))
        bind_origin(s, buffer);
    return HP_OK;
}

static slot slot_of(hpi_dispatch *dispatch, const hp_arg *arg, size_t position, hpi_u32 index)
{
    const hpi_parameter *parameter = &dispatch->kernel->parameters[index];
    return (slot){dispatch,
                  arg,
                  position,
                  parameter,
                  &dispatch->kernel->labels[index],
                  (char *)dispatch->block + parameter->offset};
}

static hp_status bind_argument(const slot *s)
{
    if (s->parameter->kind == HPI_VALUE)
        return hpi_value_convert(s->arg, s->parameter, s->out) ? HP_OK : refuse_type(s);
    if (s->parameter->kind == HPI_LOCAL)
        return bind_local(s);
    if (s->arg->hpi_kind == HPI_ARG_BUFFER)
        return bind_buffer(s);
    if (is_result(s->arg))
        return bind_result(s);
    return s->arg->hpi_kind == HPI_ARG_POINTER ? bind_pointer(s) : refuse_type(s);
}

static hp_status check_overlaps(const hpi_dispatch *dispatch)
{
    for (const hpi_binding *b = dispatch->bindings; b < dispatch->bindings + dispatch->binding_count; b++) {
        for (const hpi_binding *a = dispatch->bindings; a < b; a++) {
            if (a->region.begin >= b->region.end || b->region.begin >= a->region.end ||
                !((a->flags | b->flags) & HPI_WRITES) || (a->flags & b->flags & HPI_ALIASED) ||
                a->kind == HPI_BINDING_LOCAL || b->kind == HPI_BINDING_LOCAL ||
                !hpi_stripes_meet(&a->region, &b->region))
                continue;
            return hpi_fail(HP_ERROR_INVALID, "%s: %s and %s overlap, and the kernel writes %s", dispatch->name,
                            a->name, b->name, a->flags & HPI_WRITES ? a->name : b->name);
        }
    }
    return HP_OK;
}

__attribute__((cold)) static hp_status refuse_local_bytes(const hpi_dispatch *dispatch)
{
    const hpi_loaded *kernel = dispatch->kernel;
    const hp_device_info *device = &kernel->device->info;
    const size_t fixed = kernel->entries[0].limits.static_local_bytes;
    char parts[HPI_MESSAGE_BYTES / 2] = "";
    for (const hpi_binding *b = dispatch->bindings; b < dispatch->bindings + dispatch->binding_count; b++) {
        const size_t used = strlen(parts);
        if (b->kind == HPI_BINDING_LOCAL)
            snprintf(parts + used, sizeof parts - used, " + %s %zu", b->name, b->region.end - b->region.begin);
    }
    return hpi_fail(HP_ERROR_LIMIT, "%s: needs %zu bytes of local memory (static %zu%s); %s has %zu", kernel->name,
                    fixed + dispatch->local_bytes, fixed, parts, device->name, device->local_bytes);
}

hp_status hpi_check_argument_count(const hpi_loaded *kernel, const hp_arg *args, size_t count)
{
    const size_t taken = kernel->argument_count - kernel->global_count;
    if (count != taken)
        return hpi_fail(HP_ERROR_INVALID, "%s: takes %zu argument%s, but the launch passed %zu", kernel->name, taken,
                        taken == 1 ? "" : "s", count);
    return count && !args ? hpi_fail_null(kernel->name, "the array of arguments") : HP_OK;
}

hp_status hpi_bind_arguments(hpi_dispatch *dispatch, const hp_arg *args, size_t count)
{
    const hpi_loaded *kernel = dispatch->kernel;
    HPI_TRY(hpi_check_argument_count(kernel, args, count - kernel->global_count));
    dispatch->args = args;
    dispatch->binding_count = dispatch->shaped_count = 0;
    dispatch->local_bytes = dispatch->result_count = dispatch->result_bytes = 0;
    const hpi_parameter *const parameters = kernel->parameters;
    size_t taken = 0;
    for (hpi_u32 i = 0, end = kernel->signature->parameter_count; i < end; i++) {
        const hpi_u32 kind = parameters[i].kind;
        if (kind == HPI_SEGMENTS) {
            HPI_TRY(hpi_bind_segments(dispatch, &parameters[i], (char *)dispatch->block + parameters[i].offset));
        } else if (kind < HPI_SHAPE) {
            const hp_arg *arg = &args[taken++];
            const slot s = slot_of(dispatch, arg, taken, i);
            HPI_TRY(bind_argument(&s));
        } else if (kind == HPI_SHAPE && taken) {
            const slot pointer = slot_of(dispatch, &args[taken - 1], taken, i - 1);
            HPI_TRY(bind_shape(&pointer));
        }
    }
    if (kernel->entries[0].limits.static_local_bytes + dispatch->local_bytes > kernel->device->info.local_bytes)
        return refuse_local_bytes(dispatch);
    return check_overlaps(dispatch);
}

hp_status hpi_bind_uses(hpi_dispatch *dispatch, const hp_buffer_use *uses, size_t count)
{
    const char *name = dispatch->name;
    if (count > HP_MAX_USES)
        return hpi_fail(HP_ERROR_LIMIT, "%s: the launch names %zu uses, and the limit is %d", name, count, HP_MAX_USES);
    if (count && !uses)
        return hpi_fail_null(name, "the array of uses");
    for (size_t i = 0; i < count; i++) {
        const hp_buffer_use *use = &uses[i];
        HPI_TRY(hpi_buffer_check(name, use->buffer, dispatch->kernel->device));
        HPI_TRY(hpi_access_check(name, use->access));
        dispatch->bindings[dispatch->binding_count++] =
            hpi_buffer_binding(use->buffer, "a named use", use->access | HPI_ALIASED);
    }
    return HP_OK;
}
