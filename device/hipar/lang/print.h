/* Printing. A call hands the runtime its format and its values, each with its kind, so one formatter serves every
 * device. */
#ifndef HIPAR_LANG_PRINT_H
#define HIPAR_LANG_PRINT_H

#include <hipar/lang/group.h>

/** C's printf, inside a phase, for a literal format and at most 32 values. An integer conversion prints an integer of
 *  any width whole. Lines from different items come in any order, by the end of the next wait. */
#define hp_printf(...) ((void)HPI_PRINT(__VA_ARGS__))

#endif
