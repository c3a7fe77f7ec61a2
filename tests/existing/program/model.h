/* An application's header, with much in it that C++ would refuse. */
#ifndef MODEL_H
#define MODEL_H

#include <stdio.h>
#include <stdlib.h>

typedef double real;
typedef real (*curve)(real);
enum phase { SOLID, LIQUID, GAS };

typedef struct Cells {
    int count;
    real *density, *pressure;
} Cells;

typedef struct Model {
    FILE *log;
    int class;
    Cells *cells;
    curve eos;
    real **rows;
} Model;

typedef struct Span {
    const real *begin, *end;
} Span;

struct settings {
    real scale;
    const real *weights;
    curve last;
};

extern real gamma_law;
extern real large_table[1000];
extern struct settings settings;
extern curve curves[3];

static inline real *never_called(size_t count)
{
    return malloc(count * sizeof(real));
}

real pressure(Model *model, int i);
real add_one(real x), twice(real x), negate(real x);
real from_eos(int i), from_tables(int i);
real from_globals(int i);
real sum_of(Span span);
void score(real *tally, int bin);
int take_ticket(int *counter);
void add_virial(real *virial, real x);

enum { DIALECT_CASES = 16 };
real dialect_case(int which, void *data);

#endif
