#include "model.h"

real large_table[1000];
struct settings settings;
curve curves[3] = {add_one, twice, negate};
static const int table[] = {1, 2};

static int pick(int i)
{
    return table[i % 2];
}

real from_tables(int i)
{
    return pick(i);
}

real from_globals(int i)
{
    return settings.last(settings.scale * large_table[i] + (settings.weights ? settings.weights[i] : 0));
}

real sum_of(Span span)
{
    real sum = 0;
    for (const real *x = span.begin; x != span.end; x++)
        sum += *x;
    return sum;
}

void score(real *tally, int bin)
{
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#endif
#pragma omp atomic
    tally[bin] += 1;
}

int take_ticket(int *counter)
{
    int ticket;
#pragma omp atomic capture
    ticket = (*counter)++;
    return ticket;
}
