/* Calls a function of the type that its operands have. Each operand appears once in the expansion, so the text of
 * nested calls grows with their number. */
#ifndef HIPAR_DETAIL_GENERIC_H
#define HIPAR_DETAIL_GENERIC_H

#include <hipar/detail/dialect.h>

/* clang-format off */
#define HPI_DEFINE_FOR(T, suffix, kind, define) define(T, suffix)
#define HPI_FOR_INTEGERS(define) HPI_EACH_INTEGER(HPI_DEFINE_FOR, define)
#define HPI_FOR_REALS(define) HPI_EACH_REAL(HPI_DEFINE_FOR, define)
#define HPI_FOR_NUMBERS(define) HPI_EACH_NUMBER(HPI_DEFINE_FOR, define)

#ifdef __cplusplus
HPI_SHARED float hpi_as_real(float x) { return x; }
template <class Type> HPI_SHARED double hpi_as_real(Type x) { return static_cast<double>(x); }

#define HPI_DEFINE_GENERIC(types, define) template <class Type> define(Type, )

/* Defines `name`, which converts its operands to the type of `like`, an expression in them, and calls `function`. */
#define HPI_DEFINE_MIXED(name, function, like) \
    template <class Left, class Right> HPI_SHARED auto name(Left a, Right b) \
    { \
        return function(static_cast<decltype(like)>(a), static_cast<decltype(like)>(b)); \
    }

#define HPI_APPLY_1(choose, name, x) name(x)
#define HPI_APPLY_2(choose, name, x, y) name(x, y)
#define HPI_MIX_2(choose, name, x, y) name##_mixed(+(x), +(y))
#define HPI_MIX_3(choose, name, x, y, z) name##_mixed(+(x), +(y), +(z))
#define HPI_REAL_1(name, x) (::name)(hpi_as_real(x))
#define HPI_REAL_2(name, x, y) hpi_##name##_mixed(+(x), +(y))
#else
#pragma GCC system_header /* nested calls shadow each other's operands */

#define HPI_DEFINE_GENERIC(types, define) types(define)
#define HPI_DEFINE_MIXED(name, function, like)

/* Each gives the function called `name` for the type of `x`. */
#define HPI_FOR_INTEGER(name, x) _Generic((x) HPI_EACH_INTEGER(HPI_SUFFIXED, name))
#define HPI_FOR_NUMBER(name, x) _Generic((x) HPI_EACH_NUMBER(HPI_SUFFIXED, name))
#define HPI_FOR_REAL(name, x) _Generic((x), float: name##_f, default: name##_d)
#define HPI_FROM_LIBM(name, x) _Generic((x), float: name##f, default: name)

/* APPLY chooses by the first operand, and MIX by the sum of all. The lint knows the operands by these names. */
#define HPI_APPLY_1(choose, name, x) __extension__({ __auto_type hpi_1 = (x); choose(name, hpi_1)(hpi_1); })
#define HPI_APPLY_2(choose, name, x, y) \
    __extension__({ __auto_type hpi_1 = (x); __auto_type hpi_2 = (y); choose(name, hpi_1)(hpi_1, hpi_2); })
#define HPI_MIX_2(choose, name, x, y) \
    __extension__({ __auto_type hpi_1 = +(x); __auto_type hpi_2 = +(y); choose(name, hpi_1 + hpi_2)(hpi_1, hpi_2); })
#define HPI_MIX_3(choose, name, x, y, z) \
    __extension__({ __auto_type hpi_1 = +(x); __auto_type hpi_2 = +(y); __auto_type hpi_3 = +(z); \
                    choose(name, hpi_1 + hpi_2 + hpi_3)(hpi_1, hpi_2, hpi_3); })
#define HPI_REAL_1(name, x) HPI_APPLY_1(HPI_FROM_LIBM, name, +(x))
#define HPI_REAL_2(name, x, y) HPI_MIX_2(HPI_FROM_LIBM, name, x, y)
#endif
/* clang-format on */

#endif
