/* The kernel language as plain C, in which a phase is a loop. */
#ifndef HIPAR_CPU_LANGUAGE_H
#define HIPAR_CPU_LANGUAGE_H

/* Each needs those before it. */
/* clang-format off */
#include <hipar/cpu/primitives.h>
#include <hipar/lang/language.h>
#include <hipar/cpu/phases.h>
#include <hipar/cpu/folds.h>
#include <hipar/cpu/parts.h>
#include <hipar/cpu/collectives.h>
#include <hipar/cpu/spans.h>
#include <hipar/cpu/teams.h>
#include <hipar/cpu/tiles.h>
#include <hipar/cpu/atomics.h>
#include <hipar/cpu/sorts.h>
#include <hipar/cpu/tallies.h>
#include <hipar/cpu/matrices.h>
#include <hipar/cpu/print.h>
#include <hipar/algorithms/partition.h>
#include <hipar/algorithms/prefetch.h>
#include <hipar/algorithms/solvers.h>
#include <hipar/cpu/entry.h>
/* clang-format on */

/* The lint names, by their lines, the phases whose items gcc may take to be apart. */
#if !defined(__clang__) && __GNUC__ >= 12
#undef HPI_IF_APART
#define HPI_IF_APART HPI_3RD(HPI_JOIN(HPI_APART_AT_, __LINE__), HPI_ARE_APART, HPI_NOTHING)()
#define HPI_ARE_APART() _Pragma("GCC ivdep")
#endif

#endif
