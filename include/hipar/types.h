/* The type of a buffer's elements, or of a result. */
#ifndef HIPAR_TYPES_H
#define HIPAR_TYPES_H

#include <hipar/numbers.h>
#include <hipar/status.h>

/** Make it with hp_type_of(). Two structs of one size are the same type to hipar. */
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
static inline int hpi_kind_at(const void *) { return HPI_NOT_A_NUMBER; }
}
#define HPI_KIND_AT(pointer) hpi_kind_at(false ? (pointer) : nullptr)
#define HPI_NO_OBJECT(T) static_cast<T *>(nullptr)
#else
#define HPI_KIND_OF_CASE(T, suffix, kind, unused) T: kind,
#define HPI_KIND_AT(pointer) \
    (__extension__ _Generic(*(pointer), HPI_EACH_NARROW(HPI_KIND_OF_CASE, ~) HPI_EACH_NUMBER(HPI_KIND_OF_CASE, ~) \
                            default: HPI_NOT_A_NUMBER))
#define HPI_NO_OBJECT(T) (T *)0
#endif
/* clang-format on */

#endif
