/* Nests with inner loops, reductions, or much arithmetic. */

NEST(sparse_rows, 1, ODD, OUT(double, FLAT(nx), out), IN(double, FLAT(nx), in), IN(double, FLAT(9 * nx), values),
     INDICES(FLAT(9 * nx), nx, 2000, columns), VALUE(int, width, 9))
{
    double sum = 0;
    for (int k = 0; k < width; k++)
        sum += values[x * width + k] * in[columns[x * width + k]];
    out[x] = sum;
}

/* Each tracer has its own number of events, and each kind of event changes other fields. */
NEST(track_structs, 1, COSTLY, INOUT(tracer, FLAT(nx), all), INDICES(FLAT(nx), 48, 48, events),
     IN(double, FLAT(64), drag))
{
    tracer *const own = &all[x];
    own->age += own->weight;
    for (int event = events[x]; event > 0; event--) {
        const double step = 0.01 * drag[event];
        if (event % 5 == 0) {
            own->weight *= 1 - step;
        } else if (event % 3 == 0) {
            const double u = own->u;
            own->u = u - step * own->v;
            own->v += step * u;
        } else {
            own->x += step * own->u;
            own->y += step * own->v;
        }
    }
}

#define LEVELS (ARRAY, 0, nx, 0, ny, 0, 40)

NEST(hydrostatic, 2, ODD, OUT(double, LEVELS, pressure), IN(double, LEVELS, density), VALUE(int, levels, 40))
{
    double weight = 0;
    for (int k = 0; k < levels; k++) {
        weight += 9.8 * AT(density, x, y, k);
        AT(pressure, x, y, k) = weight;
    }
}

NEST(potential, 2, COSTLY, OUT(float, GRID2(0), out), IN(quad, FLAT(40), atoms), VALUE(int, count, 40))
{
    float sum = 0;
    for (int k = 0; k < count; k++) {
        const float dx = 0.001F * (float)x - atoms[k].x, dy = 0.001F * (float)y - atoms[k].y;
        sum += atoms[k].w / hp_sqrt(dx * dx + dy * dy + atoms[k].z);
    }
    AT(out, x, y) = sum;
}

/* A slot a thread. Each cell of a plane has room for 16 atoms, and holds from none to all. */
#define SLOTS (ARRAY, -16, nx + 32, -1, ny + 1)

NEST(cell_pairs, 2, COSTLY, OUT(float, SLOTS, energy), IN(quad, SLOTS, atoms),
     INDICES((ARRAY, -1, nx / 16 + 2, -1, ny + 1), 17, 17, held))
{
    const position cell = x / 16;
    if (x % 16 >= AT(held, cell, y))
        return;
    const quad own = AT(atoms, x, y);
    float sum = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++)
            for (int k = 0; k < AT(held, cell + i, y + j); k++) {
                const quad other = AT(atoms, 16 * (cell + i) + k, y + j);
                const float dx = other.x + (float)i - own.x, dy = other.y + (float)j - own.y, dz = other.z - own.z;
                const float square = dx * dx + dy * dy + dz * dz;
                if (square < 1)
                    sum += other.w * (1 - square) / (0.1F + square);
            }
    AT(energy, x, y) = sum;
}

/* A cell a thread, in a box. */
#define ROOMS (ARRAY, 0, 6, -1, nx + 1, -1, ny + 1, -1, nz + 1)

NEST(cell_pairs_box, 3, COSTLY, OUT(double, GRID3(1), energy), IN(double, ROOMS, place), INDICES(GRID3(1), 7, 7, held))
{
    double sum = 0;
    for (int a = 0; a < AT(held, x, y, z); a++)
        for (int next = 0; next < 8; next++) {
            const position i = x + next % 2, j = y + next / 2 % 2, k = z + next / 4;
            for (int b = 0; b < AT(held, i, j, k); b++) {
                const double gap = AT(place, b, i, j, k) - AT(place, a, x, y, z);
                sum += (1 - gap * gap) * (1 - gap * gap);
            }
        }
    AT(energy, x, y, z) = sum;
}

NEST(neighbour_list, 1, ODD, OUT(float, FLAT(nx), force), IN(quad, FLAT(nx), atoms),
     INDICES(FLAT(24 * nx), nx, 300, list), INDICES(FLAT(nx), 25, 25, length))
{
    float sum = 0;
    for (int k = 0; k < length[x]; k++) {
        const quad other = atoms[list[24 * x + k]];
        const float dx = other.x - atoms[x].x, dy = other.y - atoms[x].y, dz = other.z - atoms[x].z;
        const float inverse = 1 / (1 + dx * dx + dy * dy + dz * dz), sixth = inverse * inverse * inverse;
        sum += dx * sixth * (sixth - 0.5F) * inverse;
    }
    force[x] = sum;
}

NEST(reaction_rates, 3, COSTLY, OUT(double, GRID3(1), burnt, heat), IN(double, GRID3(1), warmth, fuel, air))
{
    const double t = AT(warmth, x, y, z);
    const double rate = hp_pow(t, 1.7) * hp_exp(-2 / t) * AT(fuel, x, y, z) * hp_sqrt(AT(air, x, y, z));
    AT(burnt, x, y, z) = rate;
    AT(heat, x, y, z) = rate * (3 + hp_log(t));
}

NEST(activation, 1, ROUND, OUT(float, FLAT(nx), out), IN(float, FLAT(nx), in))
{
    out[x] = 0.5F * in[x] * (1 + hp_tanh(0.8F * (in[x] + 0.045F * in[x] * in[x] * in[x])));
}

NEST(turn_phase, 2, ROUND, INOUT(float, GRID2(0), real, imaginary), IN(float, GRID2(0), angle))
{
    const float c = hp_cos(AT(angle, x, y)), s = hp_sin(AT(angle, x, y)), a = AT(real, x, y), b = AT(imaginary, x, y);
    AT(real, x, y) = c * a - s * b;
    AT(imaginary, x, y) = s * a + c * b;
}

HP_FUNCTION double roughness(double curve, double slope)
{
    const double measure = 1e-2 + 13.0 / 12 * curve * curve + 0.25 * slope * slope;
    return measure * measure;
}

HP_FUNCTION double weno_face(double a, double b, double c, double d, double e)
{
    const double left = 0.1 / roughness(a - 2 * b + c, a - 4 * b + 3 * c),
                 middle = 0.6 / roughness(b - 2 * c + d, b - d);
    const double right = 0.3 / roughness(c - 2 * d + e, 3 * c - 4 * d + e);
    return (left * (2 * a - 7 * b + 11 * c) + middle * (5 * c - b + 2 * d) + right * (2 * c + 5 * d - e)) /
           (6 * (left + middle + right));
}

NEST(weno, 3, ODD, OUT(double, GRID3(3), east, north), IN(double, GRID3(3), q))
{
    AT(east, x, y, z) =
        weno_face(AT(q, x - 2, y, z), AT(q, x - 1, y, z), AT(q, x, y, z), AT(q, x + 1, y, z), AT(q, x + 2, y, z));
    AT(north, x, y, z) =
        weno_face(AT(q, x, y - 2, z), AT(q, x, y - 1, z), AT(q, x, y, z), AT(q, x, y + 1, z), AT(q, x, y + 2, z));
}

typedef struct water {
    double mass, momentum;
} water;

HP_FUNCTION water water_flux(double h0, double m0, double h1, double m1)
{
    const double fast0 = hp_abs(m0 / h0) + hp_sqrt(9.8 * h0), fast1 = hp_abs(m1 / h1) + hp_sqrt(9.8 * h1);
    const double fastest = hp_max(fast0, fast1);
    const water flux = {m0 + m1 - fastest * (h1 - h0),
                        m0 * m0 / h0 + m1 * m1 / h1 + 4.9 * (h0 * h0 + h1 * h1) - fastest * (m1 - m0)};
    return flux;
}

NEST(shallow_water, 2, ODD, OUT(double, GRID2(1), next_h, next_m), IN(double, GRID2(1), h, m))
{
    const water west = water_flux(AT(h, x - 1, y), AT(m, x - 1, y), AT(h, x, y), AT(m, x, y));
    const water east = water_flux(AT(h, x, y), AT(m, x, y), AT(h, x + 1, y), AT(m, x + 1, y));
    AT(next_h, x, y) = AT(h, x, y) - 0.01 * (east.mass - west.mass);
    AT(next_m, x, y) = AT(m, x, y) - 0.01 * (east.momentum - west.momentum);
}

REDUCTION(residual_norm, 3, ODD, sum, double, IN(double, GRID3(1), u, source))
{
    const double rest = AT(source, x, y, z) + AT(u, x - 1, y, z) + AT(u, x + 1, y, z) + AT(u, x, y - 1, z) +
                        AT(u, x, y + 1, z) + AT(u, x, y, z - 1) + AT(u, x, y, z + 1) - 6 * AT(u, x, y, z);
    GIVE(sum, rest * rest);
}

REDUCTION(fastest_wave, 2, ODD, max, float, IN(float, GRID2(2), u, v, pressure, density))
{
    const float sound = hp_sqrt(1.4F * AT(pressure, x, y) / AT(density, x, y));
    GIVE(max, sound + hp_abs(AT(u, x, y)) + hp_abs(AT(v, x, y)));
}

REDUCTION(product_and_dot, 2, ODD, sum, double, OUT(double, GRID2(2), image), IN(double, GRID2(2), p, kx, ky))
{
    const double own = AT(p, x, y);
    const double product = own + AT(kx, x + 1, y) * (own - AT(p, x + 1, y)) + AT(kx, x, y) * (own - AT(p, x - 1, y)) +
                           AT(ky, x, y + 1) * (own - AT(p, x, y + 1)) + AT(ky, x, y) * (own - AT(p, x, y - 1));
    AT(image, x, y) = product;
    GIVE(sum, own * product);
}

REDUCTION(count_above, 1, ROUND, sum, int, IN(int, FLAT(nx), values), VALUE(int, level, 20000))
{
    GIVE(sum, values[x] > level);
}
