/* Ghost cells: those of a shaped buffer that lie outside its interior. */
#ifndef HIPAR_GHOSTS_H
#define HIPAR_GHOSTS_H

#include <hipar/buffer.h>

enum { HP_MAX_CONSTANT_BYTES = 512 }; /* in the different constants of one hp_faces */

/** For an interior of a b c, the comments give the three cells before it. Wider ghosts go on in the same way. */
typedef enum hp_ghost_rule {
    HP_GHOSTS_PERIODIC = 1,  /* a b c */
    HP_GHOSTS_CLAMPED = 2,   /* a a a */
    HP_GHOSTS_REFLECTED = 3, /* c b a */
    HP_GHOSTS_NEGATED = 4,   /* -c -b -a, for a buffer whose type is float or double */
    HP_GHOSTS_CONSTANT = 5,
    HP_GHOSTS_KEPT = 6 /* the program's own, which it writes first; other faces' rules take them for interior */
} hp_ghost_rule;

/** A constant is `value` in the buffer's type, which it must fit; or else what `element` points to. */
typedef struct hp_face {
    hp_ghost_rule rule;
    double value;
    const void *element;
    /** For HP_GHOSTS_REFLECTED, where the buffer's last axis counts up to 32 fields of reals and has no ghosts: bit k
     *  negates the kth field, as a wall does the velocity into it. */
    unsigned negated_fields;
} hp_face;

/** The two faces of each axis, x first. One whose rule is zero takes `all`. A face that has ghost cells needs a
 *  rule, and needs its own where `all` could overwrite fields that the interior left out by mistake. */
typedef struct hp_faces {
    hp_face all, low[HP_MAX_RANK], high[HP_MAX_RANK];
} hp_faces;

/** Fills all of `field` that lies outside `interior`, as if along x, then along y and so on, each time across the whole
 *  of the other axes. This is one launch: it does not wait, and a recording can keep it. An empty interior fills
 *  nothing. One axis may have up to 2^30 ghost cells in all. */
HP_API hp_status hp_ghosts_fill(hp_queue *queue, hp_buffer *field, hp_box interior, const hp_faces *faces);

/** Refuses the interior and the rules that hp_ghosts_fill() would, and touches nothing. */
HP_API hp_status hp_ghosts_check(const hp_buffer *field, hp_box interior, const hp_faces *faces);

#endif
