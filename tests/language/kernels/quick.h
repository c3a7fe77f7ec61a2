#ifndef LANGUAGE_QUICK_H
#define LANGUAGE_QUICK_H

enum {
    QUOTIENT,
    ROOT,
    INVERSE_ROOT,
    EXP,
    EXP2,
    LOG,
    LOG2,
    LOG10,
    POWER,
    SINE,
    COSINE,
    TANGENT,
    ORDERED_SUM,
    QUICK_FORMS
};

#endif
