/* The plan by which one launch fills a field's ghost cells. Indices count from the interior's first cell. */
#ifndef HIPAR_ALGORITHMS_GHOSTS_H
#define HIPAR_ALGORITHMS_GHOSTS_H

#include <hipar/shared.h>
#include <hipar/tuning/cpu.h>
#include <hipar/tuning/gpu.h>

enum { HPI_CONSTANT_WORDS = 64 };
enum hpi_ghost_rule { HPI_PERIODIC = 1, HPI_CLAMPED, HPI_REFLECTED, HPI_NEGATED, HPI_CONSTANT, HPI_KEPT };

/* What each face has lies in one word, with the low face's in its low half. To choose between two words, clang would
 * copy the whole plan to scratch memory. */
typedef struct hpi_ghost_axis {
    int64_t step, interior;   /* in bytes, and in cells */
    hpi_u32 rules, constants; /* the second is where they lie, in bytes */
} hpi_ghost_axis;

/* The ghost cells of one axis, but for those of the axes before it. Along its own axis it leaves out the interior. An
 * item takes a run of cells along one other axis, and its number's digits say which. */
typedef struct hpi_ghost_slab {
    hpi_u32 items;
    int axis, along, cells_along;
    int first[HP_MAX_RANK];
    hpi_digit digits[HP_MAX_RANK];
} hpi_ghost_slab;

typedef struct hpi_ghost_plan {
    int64_t start; /* of the interior, in bytes */
    int rank, word_bytes, words, slab_count;
    int field_axis; /* or -1, if every field is treated alike */
    hpi_u32 nodes;  /* a bit for each axis whose walls lie on the interior's first and last index */
    hpi_ghost_axis axes[HP_MAX_RANK];
    hpi_ghost_slab slabs[HP_MAX_RANK];
    uint64_t negated[HP_MAX_RANK]; /* a bit for each field that a face negates, or all bits */
    uint64_t constants[HPI_CONSTANT_WORDS];
} hpi_ghost_plan;

/* The first is for a GPU: its runs are one cell, and its range is hp_groups(slabs, groups for the largest). The second
 * takes any number of groups. */
HP_DECLARE_KERNEL(hpi_fill_ghosts, HP_GROUP(g, HPI_GHOST_ITEMS), HP_INOUT(char, field), HP_VALUE(hpi_ghost_plan, plan));
HP_DECLARE_KERNEL(hpi_fill_ghost_runs, HP_GROUP(g, 1), HP_INOUT(char, field), HP_VALUE(hpi_ghost_plan, plan),
                  HP_VALUE(int, run));

/* The same for many fields, each with its plan. The first's range is hp_groups(groups for the largest slab, most slabs,
 * fields). */
#define HPI_FIVE_FIELDS(each, a) each(a##0), each(a##1), each(a##2), each(a##3), each(a##4)
#define HPI_EACH_FIELD(each) \
    HPI_FIVE_FIELDS(each, a), HPI_FIVE_FIELDS(each, b), HPI_FIVE_FIELDS(each, c), HPI_FIVE_FIELDS(each, d)
#define HPI_FIELD_ITEM(name) HP_INOUT_ALIASED(char, name)
enum { HPI_FIELDS_IN_A_LAUNCH = 20 };
HP_DECLARE_KERNEL(hpi_fill_fields);
HP_DECLARE_KERNEL(hpi_fill_field_runs);

#endif
