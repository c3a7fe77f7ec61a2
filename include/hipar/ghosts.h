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
    HP_GHOSTS_NEGATED = 4,   /* -c -b -a, for a buffer of reals */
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

enum { HP_NODES_X = 1, HP_NODES_Y = 2, HP_NODES_Z = 4 };

/** One of a grid's fields. Bit d of `nodes` says that along axis d it lies on the nodes between the cells, so that its
 *  interior has one more index at the high end. A wall then mirrors about its own node, and on a periodic axis the last
 *  node takes the value of the first. */
typedef struct hp_field {
    hp_buffer *buffer;
    unsigned nodes;
    hp_faces faces;
} hp_field;

typedef struct hp_ghost_options {
    size_t size;
    int depth;      /* the most layers to fill, or zero for all */
    int faces_only; /* edges and corners are not needed, and may be left as they are */
} hp_ghost_options;

enum { HP_FIELDS_IN_A_LAUNCH = 20 };

/** hp_ghosts_fill() for fields that do not overlap, and whose grid has the interior `cells`. It makes one launch for
 *  each HP_FIELDS_IN_A_LAUNCH, and none if it refuses a field. The first call with new shapes or rules may wait. */
HP_API hp_status hp_ghosts_fill_fields(hp_queue *queue, const hp_field *fields, size_t count, hp_box cells,
                                       const hp_ghost_options *options);

/** Refuses what hp_ghosts_fill_fields() would, and touches nothing. */
HP_API hp_status hp_ghosts_check_fields(const hp_field *fields, size_t count, hp_box cells,
                                        const hp_ghost_options *options);

#endif
