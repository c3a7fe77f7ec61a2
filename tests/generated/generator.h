/* Writes a random kernel, and beside it a serial function in plain C that computes the same.
 *
 * Each kernel takes (in, out, counters, total), or as many of them as its form can, and computes in uint32_t, so that
 * its results are exact. Its reference is void NAME(in, out, counters, total, offsets). */
#ifndef GENERATED_GENERATOR_H
#define GENERATED_GENERATOR_H

#include "test.h"

/* `in` is an array of IN_X by IN_Y, and the offsets share those entries among SEGMENTS. */
enum { IN_X = 77, IN_Y = 40, IN = IN_X * IN_Y, OUT = IN, COUNTERS = 8, SEGMENTS = 300 };

typedef struct writer {
    uint64_t random;
    const char *kernel, *plain; /* the two texts of the function in hand */
    const char *helpers, *plain_helpers;
    int names; /* handed out so far */
} writer;

typedef struct generated {
    enum { GROUP_KERNEL, RANGE_KERNEL, SCAN_KERNEL, SEGMENTS_KERNEL } form;
    int range[3];
    int group[3]; /* for the launch; zeros if the kernel has its own */
} generated;

/* ---- writer.c ---- */

/** From `low` to `high`, both included. */
int pick(writer *w, int low, int high);
#define PICK_TEXT(w, ...) pick_text(w, (const char *const[]){__VA_ARGS__, NULL})
const char *pick_text(writer *w, const char *const *texts);

/** An expression of uint32_t in some of `terms`, a list that ends in NULL. */
#define EXPRESSION(w, ...) expression(w, (const char *const[]){__VA_ARGS__, NULL}, 2)
const char *expression(writer *w, const char *const *terms, int depth);

/** A commutative operator, its identity, and the arguments that name it: with the identity, if it is not known. */
typedef struct fold {
    const char *name, *identity, *given;
} fold;
fold pick_fold(writer *w);

/** Each adds a line: to the kernel, to its reference, or to both. */
#define PRINTF_LIKE __attribute__((format(printf, 2, 3)))
PRINTF_LIKE void in_kernel(writer *w, const char *format, ...);
PRINTF_LIKE void in_plain(writer *w, const char *format, ...);
PRINTF_LIKE void in_both(writer *w, const char *format, ...);

/** What each file starts with. */
extern const char kernel_prelude[], plain_prelude[];

/* ---- slips.c ---- */

/** A wrong step for a group with the arrays a and b of N, and the scalars s. `said` is a part of the message. */
typedef struct slip {
    const char *step, *said;
    bool is_refused; /* else the check device reports it */
} slip;
extern const slip slips[];
extern const int slip_count;

/* ---- groups.c, launches.c ---- */

/** `planted` may be NULL. */
generated write_group_kernel(writer *w, const char *name, const slip *planted);
generated write_launch_kernel(writer *w, const char *name);

#endif
