/* Stands for the kernel language while hipar-cc expands a file's own macros, so that hipar's stay as they are written.
 * It has only what a file may test or paste. */
#ifndef HIPAR_DETAIL_GATHERING_H
#define HIPAR_DETAIL_GATHERING_H

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HP_INSTANCE(name) HPI_PASTED(name, HP_SUFFIX)
#define HPI_PASTED(a, b) HPI_PASTED_(a, b)
#define HPI_PASTED_(a, b) a##b

#endif
