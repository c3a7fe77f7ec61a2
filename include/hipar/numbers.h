/* The one list of number types. Each list gives each(type, suffix, kind, extra) for its types. Private, like abi.h. */
#ifndef HIPAR_NUMBERS_H
#define HIPAR_NUMBERS_H

#include <hipar/abi.h>

/* The kind of a plain char. */
enum { HPI_CHARACTER = '\xff' < 0 ? HPI_SIGNED : HPI_UNSIGNED };

/* clang-format off */
/* These can be passed and stored, and become an int in arithmetic. */
#define HPI_EACH_NARROW(each, extra) each(_Bool, b, HPI_BOOLEAN, extra) HPI_EACH_SMALL(each, extra)
#define HPI_EACH_SMALL(each, extra) \
    each(char, c, HPI_CHARACTER, extra) \
    each(signed char, sc, HPI_SIGNED, extra) each(unsigned char, uc, HPI_UNSIGNED, extra) \
    each(short, s, HPI_SIGNED, extra) each(unsigned short, us, HPI_UNSIGNED, extra)

#define HPI_EACH_INTEGER(each, extra) \
    each(int, i, HPI_SIGNED, extra) each(unsigned, u, HPI_UNSIGNED, extra) \
    each(long, l, HPI_SIGNED, extra) each(unsigned long, ul, HPI_UNSIGNED, extra) \
    each(long long, ll, HPI_SIGNED, extra) each(unsigned long long, ull, HPI_UNSIGNED, extra)

#define HPI_EACH_REAL(each, extra) each(float, f, HPI_REAL, extra) each(double, d, HPI_REAL, extra)

#define HPI_EACH_NUMBER(each, extra) HPI_EACH_INTEGER(each, extra) HPI_EACH_REAL(each, extra)

/* The structs of <hipar/shared.h>, which a host program may never see in full. Each gives each(tag, kind). */
#define HPI_EACH_STRUCT(each) \
    each(hp_complex_float, HPI_COMPLEX) each(hp_complex_double, HPI_COMPLEX) \
    each(hp_indexed_int, HPI_INDEXED_INT) each(hp_indexed_int64, HPI_INDEXED_INT64) \
    each(hp_indexed_float, HPI_INDEXED_FLOAT) each(hp_indexed_double, HPI_INDEXED_DOUBLE) \
    each(hp_half, HPI_HALF) each(hp_bfloat16, HPI_BFLOAT16)
#define HPI_DECLARE_STRUCT(tag, kind) struct tag;
HPI_EACH_STRUCT(HPI_DECLARE_STRUCT)

/* In C, the hpi_number_kind of what a pointer points to. */
#define HPI_NUMBER_CASE(T, suffix, kind, unused) T: kind,
#define HPI_STRUCT_CASE(tag, kind) struct tag *: kind, const struct tag *: kind,
#define HPI_KIND_IN_C(pointer) \
    (__extension__ _Generic(*(pointer), HPI_EACH_NARROW(HPI_NUMBER_CASE, ~) HPI_EACH_NUMBER(HPI_NUMBER_CASE, ~) \
                            float _Complex: HPI_COMPLEX, double _Complex: HPI_COMPLEX, \
                            default: _Generic((pointer), HPI_EACH_STRUCT(HPI_STRUCT_CASE) default: HPI_NOT_A_NUMBER)))

/* For _Generic: the case of a type, which gives `name` and its suffix. */
#define HPI_SUFFIXED(T, suffix, kind, name) , T: name##_##suffix
/* clang-format on */

#endif
