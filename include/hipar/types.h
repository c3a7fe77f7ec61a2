/* The type of a buffer's elements, or of a result. */
#ifndef HIPAR_TYPES_H
#define HIPAR_TYPES_H

#include <hipar/numbers.h>
#include <hipar/status.h>

/** Make it with hp_type_of(). hipar tells its own structs apart; any other matches every struct of its size. */
typedef struct hp_type {
    size_t bytes; /* zero: unknown */
    int hpi_kind; /* an hpi_number_kind */
} hp_type;

static inline hp_type hpi_type(size_t bytes, int kind)
{
    const hp_type type = {bytes, kind};
    return type;
}

/** hp_type_of(T), as in hp_type_of(double). */
#define hp_type_of(T) hpi_type(sizeof(T), HPI_KIND_AT(HPI_NO_OBJECT(T)))

/* clang-format off */
#ifdef __cplusplus
extern "C++" {
#define HPI_KIND_OVERLOAD(T, suffix, kind, unused) static inline int hpi_kind_at(const T *) { return kind; }
HPI_EACH_NUMBER(HPI_KIND_OVERLOAD, ~)
HPI_EACH_SMALL(HPI_KIND_OVERLOAD, ~)
HPI_KIND_OVERLOAD(bool, b, HPI_BOOLEAN, ~)
#define HPI_STRUCT_OVERLOAD(tag, kind) static inline int hpi_kind_at(const struct tag *) { return kind; }
HPI_EACH_STRUCT(HPI_STRUCT_OVERLOAD)
static inline int hpi_kind_at(const void *) { return HPI_NOT_A_NUMBER; }
}
#define HPI_KIND_AT(pointer) hpi_kind_at(false ? (pointer) : nullptr)
#define HPI_NO_OBJECT(T) static_cast<T *>(nullptr)
#else
#define HPI_KIND_AT HPI_KIND_IN_C
#define HPI_NO_OBJECT(T) (T *)0
#endif
/* clang-format on */

#endif
