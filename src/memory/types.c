/* What a buffer knows of its elements. */
#include "buffer.h"

#include <stdio.h>

hpi_type_name hpi_name_of_type(hp_type type)
{
    static const char *const values[] = {"int", "int64", "float", "double"};
    hpi_type_name name;
    if (type.hpi_kind == HPI_SIGNED || type.hpi_kind == HPI_UNSIGNED)
        snprintf(name.text, sizeof name.text, "%sint%zu_t", type.hpi_kind == HPI_SIGNED ? "" : "u", 8 * type.bytes);
    else if (type.hpi_kind == HPI_REAL || type.hpi_kind == HPI_BOOLEAN)
        snprintf(name.text, sizeof name.text, "%s",
                 type.hpi_kind == HPI_BOOLEAN ? "bool"
                 : type.bytes == 4            ? "float"
                                              : "double");
    else if (hpi_is_sixteen_bit_real(type))
        snprintf(name.text, sizeof name.text, "%s", type.hpi_kind == HPI_HALF ? "hp_half" : "hp_bfloat16");
    else if (type.hpi_kind == HPI_COMPLEX)
        snprintf(name.text, sizeof name.text, "hp_complex_%s", type.bytes == 8 ? "float" : "double");
    else if (type.hpi_kind >= HPI_INDEXED_INT && type.hpi_kind <= HPI_INDEXED_DOUBLE)
        snprintf(name.text, sizeof name.text, "hp_indexed_%s", values[type.hpi_kind - HPI_INDEXED_INT]);
    else
        snprintf(name.text, sizeof name.text, "a struct of %zu bytes", type.bytes);
    return name;
}

hp_type hp_buffer_type(const hp_buffer *buffer)
{
    return buffer ? buffer->type : (hp_type){0};
}

void hpi_buffer_get_type(const hp_buffer *buffer, hp_type *out)
{
    *out = hp_buffer_type(buffer);
}

int64_t hp_buffer_count(const hp_buffer *buffer)
{
    if (!buffer || !buffer->address)
        return 0;
    const hp_shape *shape = &buffer->shape;
    const int64_t rows = shape->ny * shape->nz * shape->outer[0] * shape->outer[1] * shape->outer[2];
    return rows * (buffer->shaped || !buffer->type.bytes ? shape->nx : shape->nx / (int64_t)buffer->type.bytes);
}
