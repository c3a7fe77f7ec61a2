/* The kernel language as markers for hipar-lint. */
#ifndef HIPAR_LINT_LANGUAGE_H
#define HIPAR_LINT_LANGUAGE_H

/* Each needs those before it. */
/* clang-format off */
#include <hipar/lint/primitives.h>
#include <hipar/lang/language.h>
#include <hipar/lint/phases.h>
#include <hipar/lint/folds.h>
#include <hipar/lint/parts.h>
#include <hipar/lint/collectives.h>
#include <hipar/lint/spans.h>
#include <hipar/lint/teams.h>
#include <hipar/lint/tiles.h>
#include <hipar/lint/atomics.h>
#include <hipar/lint/sorts.h>
#include <hipar/lint/tallies.h>
#include <hipar/lint/matrices.h>
#include <hipar/lint/print.h>
#include <hipar/lint/entry.h>
/* clang-format on */

#endif
