/* The corpus's notation. A body is written once, and each header in sides/ makes its own code of it.
 *
 *   NEST(name, axes, sizing, arguments...) { body }        runs for each x, y, z, w, v, from zero to below nx, ny ...
 *   REDUCTION(name, axes, sizing, op, T, arguments...)     the same, and ends in GIVE(op, value). op is sum or max
 *   GROUP(name, axes, sizing, items, cover_x, cover_y, arguments...)       is the scope of a group, g
 *
 * AT(array, x, ...) is an element. A `position` is an index, of the type that the side's author would use.
 * SHORT_LOOP unrolls the next loop for OpenMP alone, where it would otherwise keep the nest from being vector code.
 * Reals start between 0.5 and 1.5, and integers as random bits, of which an int has 16.
 *
 * In a group, FIRST(axis) and EXTENT(axis) say what it covers. These are its phases, and a team's:
 *   EACH(g, i, n), ALL(g, i, constant), UPTO(g, i, n, limit)     all three are a plain hp_for_each in the draft
 *   ALL_2D(g, x, y, nx, ny), UPTO_2D(g, x, y, nx, ny, limit_x, limit_y), ONCE(g), TEAMS(team, width, index, n)
 *   FOLD(g, op, variable, i, n), FOLD_UPTO(..., limit)           fold PART(variable), which starts as the identity
 *   EACH_IN_TURN(g, i, n)                                        may use COUNT_ONE(pointer), an atomic addition
 * SYNC(g) stands where plain HIP needs a barrier. PRIVATE(g, T, name, capacity) declares what MINE(name, i) gives. */
#ifndef BENCH_CORPUS_NOTATION_H
#define BENCH_CORPUS_NOTATION_H

/* Sizings. ROUND makes rows a multiple of 32, or the range whole groups. COSTLY makes the range smaller. */
enum { ODD = 0, ROUND = 1, COSTLY = 2 };

/* Layouts. An ARRAY is read with AT, and has a first index and an end for each axis. */
#define GRID1(h) (ARRAY, -(h), nx + (h))
#define GRID2(h) (ARRAY, -(h), nx + (h), -(h), ny + (h))
#define GRID3(h) (ARRAY, -(h), nx + (h), -(h), ny + (h), -(h), nz + (h))
#define GRID4(h) (ARRAY, -(h), nx + (h), -(h), ny + (h), -(h), nz + (h), -(h), nw + (h))
#define FLAT(count) (POINTER, 0, count)

/* Arguments, each of which becomes (name, access, T, limit, spread, form, bounds...). */
#define IN(T, layout, ...) MAP(NAMED, (READ, T, 0, 0, OPEN layout), __VA_ARGS__)
#define OUT(T, layout, ...) MAP(NAMED, (WRITE, T, 0, 0, OPEN layout), __VA_ARGS__)
#define INOUT(T, layout, ...) MAP(NAMED, (UPDATE, T, 0, 0, OPEN layout), __VA_ARGS__)
#define VALUE(T, name, value) (name, READ, T, 0, 0, NUMBER, value)
/* Ints that climb from zero to `limit` along the array, each plus a random number below `spread`, modulo `limit`. */
#define INDICES(layout, limit, spread, name) (name, READ, int, limit, spread, OPEN layout)

typedef struct molecule {
    double position[3], velocity[3], mass;
} molecule;

typedef struct tracer {
    double x, y, u, v, weight, age;
} tracer;

typedef struct quad {
    float x, y, z, w;
} quad;

/* ---- For the sides ---- */

#define OPEN(...) __VA_ARGS__
#define JOIN(a, b) JOIN_NOW(a, b)
#define JOIN_NOW(a, b) a##b
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define NAMED(rest, left, name) (name, OPEN rest)

/* A list of m(left, name, access, ...), where `left` counts this argument and those after it. */
#define ARGUMENTS(m, ...) MAP(OPENED, m, __VA_ARGS__)
#define OPENED(m, left, argument) OPENED_NOW(m, left, OPEN argument)
#define OPENED_NOW(m, ...) m(__VA_ARGS__)

#define MAP(m, d, ...) JOIN(MAP_, LENGTH(__VA_ARGS__))(m, d, __VA_ARGS__)
#define LENGTH(...) \
    LENGTH_AT(__VA_ARGS__, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define LENGTH_AT(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, length, ...) length
#define MAP_1(m, d, a) m(d, 1, a)
#define MAP_2(m, d, a, ...) m(d, 2, a), MAP_1(m, d, __VA_ARGS__)
#define MAP_3(m, d, a, ...) m(d, 3, a), MAP_2(m, d, __VA_ARGS__)
#define MAP_4(m, d, a, ...) m(d, 4, a), MAP_3(m, d, __VA_ARGS__)
#define MAP_5(m, d, a, ...) m(d, 5, a), MAP_4(m, d, __VA_ARGS__)
#define MAP_6(m, d, a, ...) m(d, 6, a), MAP_5(m, d, __VA_ARGS__)
#define MAP_7(m, d, a, ...) m(d, 7, a), MAP_6(m, d, __VA_ARGS__)
#define MAP_8(m, d, a, ...) m(d, 8, a), MAP_7(m, d, __VA_ARGS__)
#define MAP_9(m, d, a, ...) m(d, 9, a), MAP_8(m, d, __VA_ARGS__)
#define MAP_10(m, d, a, ...) m(d, 10, a), MAP_9(m, d, __VA_ARGS__)
#define MAP_11(m, d, a, ...) m(d, 11, a), MAP_10(m, d, __VA_ARGS__)
#define MAP_12(m, d, a, ...) m(d, 12, a), MAP_11(m, d, __VA_ARGS__)
#define MAP_13(m, d, a, ...) m(d, 13, a), MAP_12(m, d, __VA_ARGS__)
#define MAP_14(m, d, a, ...) m(d, 14, a), MAP_13(m, d, __VA_ARGS__)
#define MAP_15(m, d, a, ...) m(d, 15, a), MAP_14(m, d, __VA_ARGS__)
#define MAP_16(m, d, a, ...) m(d, 16, a), MAP_15(m, d, __VA_ARGS__)
#define MAP_17(m, d, a, ...) m(d, 17, a), MAP_16(m, d, __VA_ARGS__)
#define MAP_18(m, d, a, ...) m(d, 18, a), MAP_17(m, d, __VA_ARGS__)
#define MAP_19(m, d, a, ...) m(d, 19, a), MAP_18(m, d, __VA_ARGS__)
#define MAP_20(m, d, a, ...) m(d, 20, a), MAP_19(m, d, __VA_ARGS__)
#define MAP_21(m, d, a, ...) m(d, 21, a), MAP_20(m, d, __VA_ARGS__)
#define MAP_22(m, d, a, ...) m(d, 22, a), MAP_21(m, d, __VA_ARGS__)
#define MAP_23(m, d, a, ...) m(d, 23, a), MAP_22(m, d, __VA_ARGS__)
#define MAP_24(m, d, a, ...) m(d, 24, a), MAP_23(m, d, __VA_ARGS__)

#endif
