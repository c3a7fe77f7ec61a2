/* Holding copies, fills and views to what a buffer knows of its elements. */
#include "agreement.h"

#include <stdio.h>

static size_t element_bytes_of(const hp_buffer *buffer)
{
    return buffer->type.bytes ? buffer->type.bytes : buffer->element_bytes;
}

static hpi_type_name contents_of(const hp_buffer *buffer)
{
    hpi_type_name name;
    if (buffer->type.bytes)
        return hpi_name_of_type(buffer->type);
    snprintf(name.text, sizeof name.text, "elements of %zu bytes", buffer->element_bytes);
    return name;
}

static bool is_integer(hp_type type)
{
    return hpi_is_plain_number(type) && !hpi_is_any_real(type);
}

static bool is_all(const unsigned char *bytes, size_t count, unsigned char value)
{
    while (count && bytes[count - 1] == value)
        count--;
    return !count;
}

hp_status hpi_check_whole_elements(const char *call, const hpi_patch *patch)
{
    const hp_buffer *buffer = patch->buffer;
    const size_t size = buffer->type.bytes;
    /* A box of a shaped buffer counts elements, and its pitch may be anything. */
    if (size <= 1 || !patch->address || hpi_region_has_gaps(&buffer->region))
        return HP_OK;
    const size_t offset = (size_t)(patch->address - buffer->address);
    if (offset % size == 0 && patch->layout.width % size == 0)
        return HP_OK;
    return hpi_fail(HP_ERROR_INVALID,
                    "%s: %zu bytes at offset %zu cut an element of a buffer that holds %s; both count bytes, so "
                    "multiply by %zu, or to reach part of an element use hp_buffer_view_typed()",
                    call, patch->layout.width, offset, contents_of(buffer).text, size);
}

hp_status hpi_check_host_pitch(const char *call, const hp_buffer *buffer, const hpi_layout *host)
{
    if (hpi_is_plain_number(buffer->type) && host->width && host->pitch[0] % buffer->type.bytes)
        return hpi_fail(HP_ERROR_INVALID, "%s: the row pitch is %zu bytes, which is no whole number of %s", call,
                        host->pitch[0], contents_of(buffer).text);
    return HP_OK;
}

/* With no bit set, or every bit, a pattern is the same at any length. */
hp_status hpi_check_pattern(const char *call, const hp_buffer *buffer, const void *pattern, size_t pattern_bytes)
{
    if (!buffer->type.bytes || pattern_bytes % buffer->type.bytes == 0 || is_all(pattern, pattern_bytes, 0) ||
        is_all(pattern, pattern_bytes, 0xff))
        return HP_OK;
    return hpi_fail(HP_ERROR_INVALID,
                    "%s: the pattern has %zu byte%s, but the buffer holds %s; give a pattern of whole elements", call,
                    pattern_bytes, pattern_bytes == 1 ? "" : "s", contents_of(buffer).text);
}

static hp_type parts_of(hp_type type)
{
    return type.hpi_kind == HPI_COMPLEX ? hpi_type(type.bytes / 2, HPI_REAL) : type;
}

/* Integers of one width agree, as they do for C's own pointers, and so do complex numbers with their parts. A program's
 * own struct may have any fields that fit. */
static bool host_agrees(hp_type host, hp_type own)
{
    if (!host.bytes)
        return true;
    if (own.hpi_kind == HPI_NOT_A_NUMBER)
        return own.bytes % host.bytes == 0;
    host = parts_of(host), own = parts_of(own);
    return own.bytes == host.bytes && (own.hpi_kind == host.hpi_kind || (is_integer(own) && is_integer(host)));
}

/* Every bit set is a mask or a poison, but for a signed -1, which reals would take for a NaN. */
static bool suits_any_type(const hp_buffer *buffer, hp_type host, const void *pattern, size_t pattern_bytes)
{
    if (!pattern || pattern_bytes > HP_MAX_PATTERN_BYTES)
        return false;
    return is_all(pattern, pattern_bytes, 0) ||
           ((host.hpi_kind != HPI_SIGNED || is_integer(buffer->type)) && is_all(pattern, pattern_bytes, 0xff));
}

static hp_status check_host_data(const char *call, hp_type host, const hp_buffer *buffer, const void *pattern,
                                 size_t pattern_bytes)
{
    /* The first half of many a double is zeros. */
    if (pattern && pattern_bytes && pattern_bytes < host.bytes && is_all(pattern, pattern_bytes, 0) &&
        !is_all(pattern, host.bytes, 0))
        return hpi_fail(HP_ERROR_INVALID, "%s: the pattern is %s, but its size is given as %zu; give %zu", call,
                        hpi_name_of_type(host).text, pattern_bytes, host.bytes);
    if (host_agrees(host, buffer->type) || suits_any_type(buffer, host, pattern, pattern_bytes))
        return HP_OK;
    return hpi_fail(HP_ERROR_INVALID,
                    "%s: the %s %s, but the buffer holds %s, and nothing is converted; to move the bytes as they are, "
                    "cast the pointer to void *",
                    call, pattern ? "pattern is" : "host memory holds", hpi_name_of_type(host).text,
                    contents_of(buffer).text);
}

hp_status hpi_host_data_check(const char *call, hp_type host, const hp_buffer *buffer, const void *pattern,
                              size_t pattern_bytes, hp_event **event)
{
    const hp_status status =
        buffer && buffer->type.bytes ? check_host_data(call, host, buffer, pattern, pattern_bytes) : HP_OK;
    if (status != HP_OK && event)
        *event = NULL;
    return status;
}

hp_status hpi_host_array_check(const char *call, hp_type host, hp_type type, hp_buffer **out)
{
    if (host_agrees(host, type))
        return HP_OK;
    if (out)
        *out = NULL;
    return hpi_fail(HP_ERROR_INVALID,
                    "%s: the array holds %s, but the type is %s; to mirror its bytes as that type, cast it to void *",
                    call, hpi_name_of_type(host).text, hpi_name_of_type(type).text);
}

/* Whether each row, slice and so on of `a` that is shorter than `bytes` is as long as one of `b`'s. */
static bool breaks_only_where(const hp_buffer *a, const hp_buffer *b, size_t bytes)
{
    const hpi_layout own = hpi_patch_of_buffer(a).layout, other = hpi_patch_of_buffer(b).layout;
    for (int d = 0; d < HP_MAX_RANK - 1; d++) {
        bool is_shared = own.count[d] == 1 || own.pitch[d] >= bytes || own.pitch[d] == a->element_bytes;
        for (int e = 0; e < HP_MAX_RANK - 1; e++)
            is_shared |= other.count[e] != 1 && other.pitch[e] == own.pitch[d];
        if (!is_shared)
            return false;
    }
    return true;
}

static hpi_list_text extents_of(const hp_buffer *buffer)
{
    const hpi_bounds bounds = hpi_bounds_of_shape(&buffer->shape);
    return hpi_say_list(bounds.count, hpi_bounds_axes(&bounds), " x ");
}

hp_status hpi_check_copy(const char *call, const hpi_patch *to, const hpi_patch *from, bool of_boxes)
{
    const hp_buffer *a = from->buffer, *b = to->buffer;
    const size_t given = element_bytes_of(a), wanted = element_bytes_of(b);
    if (a->type.bytes && b->type.bytes ? hpi_type_differs(b->type, a->type.bytes, a->type.hpi_kind)
                                       : given != wanted && given > 1 && wanted > 1)
        return hpi_fail(HP_ERROR_INVALID,
                        "%s: the source holds %s, but the destination %s, and a copy converts nothing", call,
                        contents_of(a).text, contents_of(b).text);
    /* One side may run some of the other's axes together, as a flat array does them all. */
    const size_t bytes = to->layout.width;
    if (of_boxes || breaks_only_where(a, b, bytes) || breaks_only_where(b, a, bytes))
        return HP_OK;
    return hpi_fail(HP_ERROR_INVALID,
                    "%s: the source is %s, but the destination %s, so their rows would not line up; use "
                    "hp_buffer_copy_box(), or to copy the elements in order, an hp_buffer_view() of one of them",
                    call, extents_of(a).text, extents_of(b).text);
}

hp_status hpi_check_shaped_view(const char *call, const hpi_patch *patch, size_t element_bytes, hp_type *out)
{
    const hp_type own = patch->buffer->type;
    *out = element_bytes == own.bytes ? own : (hp_type){0};
    if (own.bytes <= 1 || element_bytes == 1)
        return HP_OK;
    if (element_bytes % own.bytes == 0) {
        /* Two floats are no double. */
        if (element_bytes != own.bytes && element_bytes <= sizeof(double))
            *out = hpi_type(element_bytes, HPI_NOT_A_NUMBER);
        HPI_TRY(hpi_check_whole_elements(call, patch));
        if (patch->layout.pitch[0] % own.bytes == 0 || hpi_region_has_gaps(&patch->buffer->region))
            return HP_OK;
        return hpi_fail(HP_ERROR_INVALID, "%s: the row pitch is %zu bytes, which is no whole number of %s", call,
                        patch->layout.pitch[0], hpi_name_of_type(own).text);
    }
    /* The fields of a struct: all of them, or one in each row. */
    if (!hpi_is_plain_number(own) && (own.bytes % element_bytes == 0 || patch->layout.pitch[0] == own.bytes))
        return HP_OK;
    return hpi_fail(HP_ERROR_INVALID,
                    "%s: elements of %zu bytes would cut those of a buffer that holds %s; to read its bytes as another "
                    "type, use hp_buffer_view_typed()",
                    call, element_bytes, hpi_name_of_type(own).text);
}
