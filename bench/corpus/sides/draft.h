/* The bodies as first drafts for hipar, with no hints. */
#ifndef BENCH_CORPUS_DRAFT_H
#define BENCH_CORPUS_DRAFT_H

#include <hipar/kernel.h>

#include "../notation.h"

#ifdef HP_ALL_MAPPINGS
#define DRAFT(name, ...) HP_KERNEL(forced_##name, __VA_ARGS__)
#else
#define DRAFT(name, ...) HP_KERNEL(draft_##name, __VA_ARGS__)
#endif

typedef int64_t position;

#define RANGE_1 HP_RANGE(x)
#define RANGE_2 HP_RANGE(x, y)
#define RANGE_3 HP_RANGE(x, y, z)
#define RANGE_4 HP_RANGE(x, y, z, w)
#define RANGE_5 HP_RANGE(x, y, z, w, v)
#define COVERS_1(x, y) HP_COVERS(x)
#define COVERS_2(x, y) HP_COVERS(x, y)

#define HEAD(left, name, access, T, limit, spread, form, ...) HEAD_##access##_##form(T, name)
#define HEAD_READ_ARRAY HP_IN_ARRAY
#define HEAD_WRITE_ARRAY HP_OUT_ARRAY
#define HEAD_UPDATE_ARRAY HP_INOUT_ARRAY
#define HEAD_READ_POINTER HP_IN
#define HEAD_WRITE_POINTER HP_OUT
#define HEAD_UPDATE_POINTER HP_INOUT
#define HEAD_READ_NUMBER HP_VALUE

#define NEST(name, axes, sizing, ...) DRAFT(name, RANGE_##axes, ARGUMENTS(HEAD, __VA_ARGS__))
#define REDUCTION(name, axes, sizing, op, T, ...) \
    DRAFT(name, RANGE_##axes, ARGUMENTS(HEAD, __VA_ARGS__), HP_REDUCE(hp_##op, T, result))
#define GROUP(name, axes, sizing, items, cover_x, cover_y, ...) \
    DRAFT(name, HP_GROUP(g, items), COVERS_##axes(cover_x, cover_y), ARGUMENTS(HEAD, __VA_ARGS__))

#define AT hp_at
#define SHORT_LOOP
#define GIVE(op, value) GIVE_##op(value)
#define GIVE_sum(value) hp_part(result) += (value)
#define GIVE_max(value) hp_part(result) = hp_max(hp_part(result), value)

#define FIRST(axis) hp_group_first(g, axis)
#define EXTENT(axis) hp_group_extent(g, axis)
#define EACH hp_for_each
#define EACH_IN_TURN hp_for_each
#define ALL hp_for_each
#define UPTO(g, i, n, limit) hp_for_each(g, i, n)
#define ALL_2D hp_for_each_2d
#define UPTO_2D(g, x, y, nx, ny, limit_x, limit_y) hp_for_each_2d(g, x, y, nx, ny)
#define ONCE hp_once
#define TEAMS(team, width, index, n) hp_for_teams(g, team, width, index, n)
#define FOLD(g, op, variable, i, n) \
    hp_reduce(g, hp_##op, variable) \
        hp_for_each(g, i, n)
#define FOLD_UPTO(g, op, variable, i, n, limit) FOLD(g, op, variable, i, n)
#define PART hp_part
#define PRIVATE hp_private
#define MINE(name, i) hp_mine(name)
#define COUNT_ONE(pointer) hp_atomic_add(pointer, 1)
#define SYNC(g) (void)0

#endif
