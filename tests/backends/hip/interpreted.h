/* What the interpreter's own tests share. They compile their kernels at run time, for the first processor of
 * FAKE_HIP_PROCESSORS, and each runs in a child. */
#ifndef FAKE_HIP_INTERPRETED_H
#define FAKE_HIP_INTERPRETED_H

#include "support.h"

enum { WORDS = 4096 };

const char *interpreted_processor(void);

/** Compiles `before`, the language's header, and `kernel`, which is called k and takes two arrays of WORDS ints. They
 *  start as zeros. Gives the second after a launch of `groups`. */
const int *interpret(const char *before, const char *kernel, int groups);

#endif
