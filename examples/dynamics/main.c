/* Runs the crystal at constant energy, and checks that it keeps its energy and its momentum. */
#include "dynamics.h"

#include <math.h>
#include <stdio.h>

enum { STEPS_FOR_A_LIST = 10 };
static const double dt = 0.004, spacing = 1.68;

static System *new_crystal(int cells)
{
    System *s = new_data(1, sizeof *s);
    const size_t n = 4 * (size_t)cells * cells * cells;
    *s = (System){(int)n, cells * spacing, new_data(1, sizeof(Atoms)), lennard_jones};
    Atoms *atoms = s->atoms;
    *atoms = (Atoms){new_data(n, sizeof(vector)), new_data(n, sizeof(vector)), new_data(n, sizeof(vector)),
                     new_data(n, sizeof(int)), new_data(n, sizeof(int *))};
    int *lists = new_data(n * MOST_NEIGHBOURS, sizeof *lists);
    for (size_t i = 0; i < n; i++) {
        atoms->neighbours[i] = lists + i * MOST_NEIGHBOURS;
        for (size_t d = 0, cell = i / 4; d < 3; d++, cell /= (size_t)cells) {
            atoms->position[i][d] = spacing * ((double)(cell % (size_t)cells) + (i % 4 && i % 4 != d + 1 ? 0.5 : 0));
            atoms->velocity[i][d] = i % 2 ? -atoms->velocity[i - 1][d] : sin((double)(7 * i + 3 * d * i + d));
        }
    }
    return s;
}

static void free_crystal(System *s)
{
    const Atoms a = *s->atoms;
    void *const all[] = {a.neighbours[0], a.neighbours, a.neighbour_count, a.force,
                         a.velocity,      a.position,   s->atoms,          s};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        free_data(all[i]);
}

int main(void)
{
    const int cells = start_loops(), steps = cells < 4 ? 4 : 100;
    System *s = new_crystal(cells);
    const int n = s->count;
    double virial[6], momentum = 0;
    list_all_neighbours(s);
    double potential = find_all_forces(s, virial);
    const double before = (potential + total_kinetic_energy(s)) / n;
    for (int step = 1; step <= steps; step++) {
        kick_all(s, dt / 2);
        drift_all(s, dt);
        if (step % STEPS_FOR_A_LIST == 0)
            list_all_neighbours(s);
        potential = find_all_forces(s, virial);
        kick_all(s, dt / 2);
    }
    const double kinetic = total_kinetic_energy(s), after = (potential + kinetic) / n;
    ready_for_output();
    for (int i = 0; i < n; i++)
        momentum += s->atoms->velocity[i][0];
    printf("%d atoms, %d steps: energy %.6f to %.6f an atom, pressure %.6f\n", n, steps, before, after,
           (2 * kinetic + virial[0] + virial[1] + virial[2]) / (3 * pow(s->side, 3)));
    const int right = fabs(after - before) < 1e-3 && fabs(momentum) < 1e-9 * n && kinetic > 0;
    puts(right ? "energy and momentum are kept" : "WRONG");
    free_crystal(s);
    stop_loops();
    return !right;
}
