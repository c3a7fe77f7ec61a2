/* The kernel language as C++, in which an item is a thread. A file of target/ comes first. */
#ifndef HIPAR_SIMT_LANGUAGE_H
#define HIPAR_SIMT_LANGUAGE_H

/* Each needs those before it. */
/* clang-format off */
#include <hipar/simt/primitives.h>
#include <hipar/lang/language.h>
#include <hipar/simt/phases.h>
#include <hipar/simt/private_arrays.h>
#include <hipar/simt/folds.h>
#include <hipar/simt/parts.h>
#include <hipar/simt/collectives.h>
#include <hipar/simt/spans.h>
#include <hipar/simt/teams.h>
#include <hipar/simt/tiles.h>
#include <hipar/simt/atomics.h>
#include <hipar/simt/sorts.h>
#include <hipar/simt/tallies.h>
#include <hipar/simt/matrices.h>
#include <hipar/simt/print.h>
#include <hipar/algorithms/partition.h>
#include <hipar/algorithms/prefetch.h>
#include <hipar/algorithms/solvers.h>
#include <hipar/simt/entry.h>
/* clang-format on */

#ifdef HPI_IMAGE
/* C's spellings, so that a kernel file needs no #ifdef. */
#define restrict HP_RESTRICT
#define _Alignas(bytes) alignas(bytes)
#define _Alignof(type) alignof(type)
#define _Static_assert static_assert
#ifndef _Bool
#define _Bool bool
#endif
#if !HPI_CHECKS
/* The vendors' own printf knows fewer formats than C's, and drops lines without a word. */
#define printf(...) hpi_print(__VA_ARGS__)
#endif
#endif

#endif
