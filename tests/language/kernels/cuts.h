#ifndef LANGUAGE_CUTS_H
#define LANGUAGE_CUTS_H

/* Each result has a row of CELLS. A kernel with any call that has no vector form would be scalar throughout, so those
 * have a kernel of their own. */
enum { CELLS = 4000, MOST_ROWS = 24 };

/* clang-format off */
#define VECTOR_FUNCTIONS(one, two) \
    one(exp) one(expm1) one(log) one(log1p) one(sin) one(cos) one(tan) one(asin) one(acos) one(atan) one(sinh) \
    one(cosh) one(tanh) one(erf) one(erfc) one(sqrt) one(rint) two(pow) two(atan2) two(copysign)
#define SCALAR_FUNCTIONS(one, two) \
    one(cbrt) one(exp2) one(log2) one(log10) one(floor) one(ceil) one(trunc) one(round) two(hypot) two(fmod)
/* clang-format on */

#endif
