#ifndef LANGUAGE_ATOMICS_H
#define LANGUAGE_ATOMICS_H

/* The cells that items contend for. Each item keeps the old values of those before OLD_VALUES. */
enum {
    TICKET,
    SWAP,
    CLAIM,
    LOADED,
    OLD_VALUES,
    SUM = OLD_VALUES,
    LOW,
    HIGH,
    STORED,
    ALL_BITS,
    ANY_BITS,
    ODD_BITS,
    CELLS
};

enum { IN_TURN_STEPS = 12 };

#endif
