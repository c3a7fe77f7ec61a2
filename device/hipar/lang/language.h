/* The public forms. Each is written once, over macros that cpu/, simt/ and lint/ each give a meaning. */
#ifndef HIPAR_LANG_LANGUAGE_H
#define HIPAR_LANG_LANGUAGE_H

#include <hipar/lang/arrays.h>
#include <hipar/lang/atomics.h>
#include <hipar/lang/collectives.h>
#include <hipar/lang/definition.h>
#include <hipar/lang/group.h>
#include <hipar/lang/matrices.h>
#include <hipar/lang/phases.h>
#include <hipar/lang/print.h>
#include <hipar/lang/sorts.h>
#include <hipar/lang/teams.h>
#include <hipar/lang/tiles.h>

#endif
