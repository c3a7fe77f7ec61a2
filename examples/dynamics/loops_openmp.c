#include "dynamics.h"

#include <stdlib.h>

int start_loops(void)
{
    return 8;
}

void stop_loops(void)
{
}

void *new_data(size_t count, size_t bytes)
{
    void *data = calloc(count, bytes);
    if (!data)
        abort();
    return data;
}

void free_data(void *data)
{
    free(data);
}

void list_all_neighbours(System *s)
{
#pragma omp parallel for
    for (int i = 0; i < s->count; i++)
        list_neighbours(s, i);
}

double find_all_forces(System *s, double virial[6])
{
    double energy = 0;
    for (int term = 0; term < 6; term++)
        virial[term] = 0;
#pragma omp parallel for reduction(+ : energy, virial[:6])
    for (int i = 0; i < s->count; i++)
        energy += find_force(s, i, virial);
    return energy;
}

void kick_all(System *s, double dt)
{
#pragma omp parallel for
    for (int i = 0; i < s->count; i++)
        kick(s, i, dt);
}

void drift_all(System *s, double dt)
{
#pragma omp parallel for
    for (int i = 0; i < s->count; i++)
        drift(s, i, dt);
}

double total_kinetic_energy(System *s)
{
    double energy = 0;
#pragma omp parallel for reduction(+ : energy)
    for (int i = 0; i < s->count; i++)
        energy += kinetic_energy(s, i);
    return energy;
}

void ready_for_output(void)
{
}
