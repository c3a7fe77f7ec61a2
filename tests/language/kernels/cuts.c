/* For the host alone: loops that become vector code with scalar ends. */
#include "cuts.h"

#include <hipar/kernel.h>

#define PUT(value) out[row++ * CELLS + i] = (value);
#define BY_HIPAR_1(name) PUT(hp_##name(x))
#define BY_HIPAR_2(name) PUT(hp_##name(x, y))
#define BY_C_1(name) PUT(name(x))
#define BY_C_2(name) PUT(name(x, y))

#define ROWS_KERNEL(name, T, rows) \
    HP_KERNEL(name, HP_RANGE(i), HP_IN(T, in), HP_OUT(T, out)) \
    { \
        const T x = in[i], y = in[CELLS + i]; \
        int row = 0; \
        rows \
    }

#define COMPOSED \
    PUT(hp_cmul(hp_complex(x, y), hp_complex(y + 1, x + 2)).re) \
    PUT(hp_cmul(hp_complex(x, y), hp_complex(y + 1, x + 2)).im) \
    PUT(hp_cnorm(hp_complex(x, y))) \
    PUT(hp_cexp(hp_complex(x, y)).re) \
    PUT(hp_cexp(hp_complex(x, y)).im) \
    PUT(hp_rsqrt(x)) \
    PUT(hp_fma(x, y, x))

/* clang-format off */
ROWS_KERNEL(vector_floats, float, VECTOR_FUNCTIONS(BY_HIPAR_1, BY_HIPAR_2))
ROWS_KERNEL(vector_doubles, double, VECTOR_FUNCTIONS(BY_C_1, BY_C_2))
ROWS_KERNEL(scalar_floats, float, SCALAR_FUNCTIONS(BY_HIPAR_1, BY_HIPAR_2))
ROWS_KERNEL(scalar_doubles, double, SCALAR_FUNCTIONS(BY_C_1, BY_C_2))
ROWS_KERNEL(composed_floats, float, COMPOSED)
ROWS_KERNEL(composed_doubles, double, COMPOSED)
/* clang-format on */

HP_KERNEL(draws, HP_RANGE(i), HP_IN(double, in), HP_OUT(double, out))
{
    hp_random random = hp_random_at(7, (uint64_t)i, 0);
    int row = 0;
    PUT(hp_random_normal_double(&random))
    PUT(hp_random_normal_float(&random))
    PUT(hp_random_double(&random))
    PUT(hp_random_float(&random))
}
