/* Collectives. Each stands at the scope of the group or team that it takes, works at any size, owns its scratch, and
 * may follow any other at once. Every item gets the result, and it repeats to the bit for one device and shape. */
#ifndef HIPAR_LANG_COLLECTIVES_H
#define HIPAR_LANG_COLLECTIVES_H

#include <hipar/lang/operators.h>
#include <hipar/lang/phases.h>

/** hp_reduce(g, op, variable[, identity]) stands before a phase, or a block of phases, whose items fold values into
 *  hp_part(variable). Afterwards the group-scope `variable` is op(its old value, all of those). It may be an array's
 *  element, which hp_part() then spells in the same way. Several may be stacked. */
#define hp_reduce(g, op, ...) \
    HPI_REDUCE(g, op, HPI_1ST(__VA_ARGS__), \
               HPI_OPTIONAL(HPI_IDENTITY(op, HPI_TYPE_OF(HPI_1ST(__VA_ARGS__))), __VA_ARGS__))

/** The running part of a reduction or scan: hp_part(sum) += x, or hp_part(low) = hp_min(hp_part(low), x). It may hold
 *  other items' values already, so use it for nothing else. */
#define hp_part(name) HPI_PART(name)

/** hp_scan_inclusive(g, op, values, n[, identity]) replaces each of the first `n` values, in an array or a private
 *  variable, with the fold of those up to it; the exclusive form, of those before it. Gives the fold of all.
 *  A phase. */
#define hp_scan_inclusive(g, op, values, ...) HPI_SCAN_WITH(g, 1, op, values, __VA_ARGS__)
#define hp_scan_exclusive(g, op, values, ...) HPI_SCAN_WITH(g, 0, op, values, __VA_ARGS__)
#define HPI_SCAN_WITH(g, inclusive, op, values, ...) \
    HPI_SCAN(g, inclusive, op, values, HPI_BOX(HPI_1ST(__VA_ARGS__), 1, 1), \
             HPI_OPTIONAL(HPI_IDENTITY(op, HPI_ELEMENT_OF(values)), __VA_ARGS__))

/** The value that logical item `item` holds in a private variable. Of an array it gives one element, as
 *  hp_broadcast(g, name, item)[i]. An item past the capacity is a fault. */
#define hp_broadcast(g, name, item) HPI_BROADCAST(g, name, item, HPI_SITE ": '" #name "' has no such item")

/** Whether `condition`, an expression in the int `i`, holds for any, or all, i from 0 to n - 1. A phase. */
#define hp_any_of(g, i, n, condition) HPI_ANY_OF("hp_any_of", g, i, HPI_BOX(n, 1, 1), condition)
#define hp_all_of(g, i, n, condition) (!HPI_ANY_OF("hp_all_of", g, i, HPI_BOX(n, 1, 1), !(condition)))

/** A ragged phase. For each int `owner` from 0 to n - 1, `first` and `end` are evaluated once, and the statement runs
 *  for each int64_t `k` from first to end - 1. The group shares all of them evenly, however unequal the ranges.
 *  Not for teams, or with hp_mine(). */
#define hp_for_spans(g, owner, k, n, first, end) HPI_FOR_SPANS(g, owner, k, HPI_BOX(n, 1, 1), first, end)

#define HPI_SCAN_TOO_LONG "a scan has more items than its private variable has room for"

#endif
