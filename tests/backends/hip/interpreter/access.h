/* What a memory instruction's `access` holds. Its operands are put in this order. */
#ifndef INTERPRETER_ACCESS_H
#define INTERPRETER_ACCESS_H

#include "machine.h"

enum { RESULT, ADDRESS, DATA, MORE_DATA, BASE, SCALAR_OFFSET };

enum space { GLOBAL, FLAT, SCRATCH, BUFFER, LOCAL, CONSTANT };

/* An exchange with a comparison has its new value first, but for gfx9's in local memory. */
enum action {
    LOAD = 1,
    STORE,
    SWAP,
    SWAP_IF,
    IF_SWAP,
    ADD,
    SUBTRACT,
    MINIMUM,
    MAXIMUM,
    AND,
    OR,
    XOR,
    INCREASE,
    DECREASE
};
enum number { UNSIGNED, SIGNED, REAL };
enum half { WHOLE, LOW_HALF, HIGH_HALF };

void run_access(wave *w, const instruction *in);
void run_scalar_load(wave *w, const instruction *in);

#endif
