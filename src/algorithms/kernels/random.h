#ifndef HIPAR_ALGORITHMS_RANDOM_H
#define HIPAR_ALGORITHMS_RANDOM_H

#include <hipar/shared.h>
#include <hipar/tuning/gpu.h>

enum hpi_draw { HPI_BITS, HPI_BITS_64, HPI_UNIFORM_FLOAT, HPI_UNIFORM_DOUBLE, HPI_NORMAL_FLOAT, HPI_NORMAL_DOUBLE };

typedef struct hpi_draws {
    uint64_t seed, stream, first_block;
    int64_t count;
    int lead, kind; /* the draws of the first block that are left out; an hpi_draw */
    int64_t stored; /* the buffer's hpi_number_kind */
} hpi_draws;

/* Each runs over the blocks of four words. The first is for kinds that are not normal. */
HP_DECLARE_KERNEL(hpi_draw_uniform, HP_GROUP(g, 256), HP_COVERS(HPI_DRAW_BLOCKS), HP_OUT(char, out),
                  HP_VALUE(hpi_draws, draws));
HP_DECLARE_KERNEL(hpi_draw_normal, HP_GROUP(g, 256), HP_COVERS(HPI_DRAW_BLOCKS), HP_OUT(char, out),
                  HP_VALUE(hpi_draws, draws));

#endif
