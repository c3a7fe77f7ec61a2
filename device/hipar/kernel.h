/* The kernel language. Include this in a file that hipar-cc compiles, or in a .hip file.
 *
 * lang/ holds the public forms and their contracts. Each forwards to cpu/, plain C in which a phase is a loop; to
 * simt/, C++ in which an item is a thread; or to lint/, markers for hipar-lint. Each of those is written over the few
 * primitives of one file in target/. */
#ifndef HIPAR_KERNEL_H
#define HIPAR_KERNEL_H

#include <hipar/shared.h>

#include <hipar/lang/arrays.h>
#include <hipar/lang/atomics.h>
#include <hipar/lang/collectives.h>
#include <hipar/lang/definition.h>
#include <hipar/lang/group.h>
#include <hipar/lang/phases.h>
#include <hipar/lang/print.h>
#include <hipar/lang/teams.h>
#include <hipar/lang/tiles.h>

#if HPI_SIMT
#include <hipar/simt/atomics.h>
#include <hipar/simt/entry.h>
#include <hipar/simt/teams.h>
#include <hipar/simt/tiles.h>
#elif defined(HPI_LINT)
#include <hipar/lint/entry.h>
#include <hipar/lint/memory.h>
#else
#include <hipar/cpu/atomics.h>
#include <hipar/cpu/entry.h>
#include <hipar/cpu/teams.h>
#include <hipar/cpu/tiles.h>
#endif

#if HPI_SIMT && defined(HPI_IMAGE)
/* C's spellings, so that a kernel file needs no #ifdef. */
#define restrict HP_RESTRICT
#define _Alignas(bytes) alignas(bytes)
#define _Alignof(type) alignof(type)
#define _Static_assert static_assert
#ifndef _Bool
#define _Bool bool
#endif
#ifndef HPI_TARGET_CHECK
/* The vendors' own printf knows fewer formats than C's, and drops lines without a word. */
#define printf(...) hpi_print(__VA_ARGS__)
#endif
#endif

#endif
