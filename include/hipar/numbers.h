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

/* For _Generic: the case of a type, which gives `name` and its suffix. */
#define HPI_SUFFIXED(T, suffix, kind, name) , T: name##_##suffix
/* clang-format on */

#endif
