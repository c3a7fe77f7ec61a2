/* One rank's share of the box, and the time step that exchanges halos while it computes. */
#ifndef SLAB_H
#define SLAB_H

#include "example.h"

HP_DECLARE_KERNEL(advance);

#define RATE 0.125

enum { BELOW, ABOVE, INTERIOR };

/* One of the two copies of a slab, with a layer of cells around it: the cold walls, or a neighbour's plane. */
typedef struct field {
    hp_buffer *whole;
    hp_buffer *sources[3], *cells[3]; /* of the lowest plane, the highest, and those between */
    hp_buffer *edges[2], *halos[2];   /* the planes that go to each neighbour, and those that come from it */
} field;

typedef struct slab {
    int nx, ny, nz;
    int first, planes; /* a rank may have no planes */
    int neighbours[2];
    hp_queue *bulk, *urgent;
    field fields[2];
    hp_buffer *outboxes[2], *inboxes[2]; /* pinned; NULL if MPI is given device pointers */
} slab;

/** Takes this rank's planes of a box. Both fields start as zeros. */
slab slab_create(hp_queue *queue, const int size[3], bool gpu_aware);
void slab_destroy(slab *s);

/** Computes fields[(step + 1) % 2] from fields[step % 2]. */
void slab_step(const slab *s, int step);

#endif
