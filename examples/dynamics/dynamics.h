/* Molecular dynamics of a Lennard-Jones crystal in a periodic cube, in the usual C style. Only the files whose names
 * start with "loops", and kernels.c, know how it runs in parallel. */
#ifndef DYNAMICS_H
#define DYNAMICS_H

#include <stddef.h>

enum { MOST_NEIGHBOURS = 96 };

typedef double vector[3];

typedef struct Atoms {
    vector *position, *velocity, *force;
    int *neighbour_count;
    int **neighbours;
} Atoms;

typedef struct System {
    int count;
    double side;
    Atoms *atoms;
    /** Gives a pair's energy at a squared distance, and stores its force over the distance. */
    double (*pair)(double distance2, double *scale);
} System;

/* ---- potential.c ---- */

extern double cutoff, skin;
double lennard_jones(double distance2, double *scale);

/* ---- atoms.c: the work for one atom ---- */

void list_neighbours(const System *s, int i);

/** Gives the atom's share of the potential energy, and adds its share to the virial's xx, yy, zz, xy, xz and yz. */
double find_force(const System *s, int i, double virial[6]);
void kick(const System *s, int i, double dt);
void drift(const System *s, int i, double dt);
double kinetic_energy(const System *s, int i);

/* ---- loops_openmp.c or loops_hipar.c ---- */

/** Gives the lattice cells along a side that suit the machine. */
int start_loops(void);
void stop_loops(void);

/** All the program's data comes from here, zeroed. */
void *new_data(size_t count, size_t bytes);
void free_data(void *data);

void list_all_neighbours(System *s);
double find_all_forces(System *s, double virial[6]);
void kick_all(System *s, double dt);
void drift_all(System *s, double dt);
double total_kinetic_energy(System *s);

/** Comes before the program's own code reads its data. */
void ready_for_output(void);

#endif
