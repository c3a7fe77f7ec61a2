#include "dynamics.h"

#include <assert.h>
#include <math.h>

static const int axes_of_term[6][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};

static double separation(const System *s, int i, int j, vector apart)
{
    double distance2 = 0;
    for (int d = 0; d < 3; d++) {
        apart[d] = s->atoms->position[i][d] - s->atoms->position[j][d];
        apart[d] -= s->side * rint(apart[d] / s->side);
        distance2 += apart[d] * apart[d];
    }
    return distance2;
}

void list_neighbours(const System *s, int i)
{
    int found = 0;
    for (int j = 0; j < s->count; j++) {
        vector apart;
        if (j != i && separation(s, i, j, apart) < (cutoff + skin) * (cutoff + skin)) {
            assert(found < MOST_NEIGHBOURS);
            s->atoms->neighbours[i][found] = j;
            found += found + 1 < MOST_NEIGHBOURS;
        }
    }
    s->atoms->neighbour_count[i] = found;
}

double find_force(const System *s, int i, double virial[6])
{
    vector force = {0};
    double energy = 0;
    for (int k = 0; k < s->atoms->neighbour_count[i]; k++) {
        vector apart;
        double scale;
        const double distance2 = separation(s, i, s->atoms->neighbours[i][k], apart);
        if (distance2 >= cutoff * cutoff)
            continue;
        energy += 0.5 * s->pair(distance2, &scale);
        for (int d = 0; d < 3; d++)
            force[d] += scale * apart[d];
        for (int term = 0; term < 6; term++)
            virial[term] += 0.5 * scale * apart[axes_of_term[term][0]] * apart[axes_of_term[term][1]];
    }
    for (int d = 0; d < 3; d++)
        s->atoms->force[i][d] = force[d];
    return energy;
}

void kick(const System *s, int i, double dt)
{
    for (int d = 0; d < 3; d++)
        s->atoms->velocity[i][d] += dt * s->atoms->force[i][d];
}

void drift(const System *s, int i, double dt)
{
    for (int d = 0; d < 3; d++)
        s->atoms->position[i][d] += dt * s->atoms->velocity[i][d];
}

double kinetic_energy(const System *s, int i)
{
    const double *v = s->atoms->velocity[i];
    return 0.5 * (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}
