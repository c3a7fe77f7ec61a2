/* Nests that share few loads or none: many arrays, updates in place, staggered grids, and structs. */

NEST(set_field, 3, ODD, OUT(double, GRID3(2), u), VALUE(double, level, 3))
{
    AT(u, x, y, z) = level;
}

NEST(saxpy, 1, ODD, INOUT(float, FLAT(nx), sum), IN(float, FLAT(nx), term), VALUE(float, a, 0.25F))
{
    sum[x] += a * term[x];
}

NEST(blend_bytes, 2, ROUND, OUT(uint8_t, GRID2(0), out), IN(uint8_t, GRID2(0), front, back, cover))
{
    const int share = AT(cover, x, y);
    AT(out, x, y) = (uint8_t)((AT(front, x, y) * share + AT(back, x, y) * (255 - share)) >> 8);
}

NEST(mix_ints, 1, ROUND, OUT(int, FLAT(nx), out), IN(int, FLAT(nx), a, b))
{
    unsigned bits = (unsigned)a[x] * 2654435761U ^ (unsigned)b[x];
    bits = (bits ^ bits >> 15) * 2246822519U;
    out[x] = (int)(bits >> 1) % 1000;
}

NEST(conjugate_update, 1, ODD, INOUT(double, FLAT(nx), guess, rest), IN(double, FLAT(nx), way, image),
     VALUE(double, step, 0.01))
{
    guess[x] += step * way[x];
    rest[x] -= step * image[x];
}

NEST(runge_kutta, 3, ROUND, INOUT(float, GRID3(0), u), IN(float, GRID3(0), k1, k2, k3, k4), VALUE(float, dt, 0.01F))
{
    AT(u, x, y, z) += dt * (AT(k1, x, y, z) + 2 * (AT(k2, x, y, z) + AT(k3, x, y, z)) + AT(k4, x, y, z));
}

NEST(ideal_gas, 2, ODD, OUT(double, GRID2(2), pressure, sound), IN(double, GRID2(2), density, energy))
{
    const double p = 0.4 * AT(density, x, y) * AT(energy, x, y);
    AT(pressure, x, y) = p;
    AT(sound, x, y) = hp_sqrt(1.4 * p / AT(density, x, y));
}

/* Faces have one more cell along their own axis. */
#define X_FACES (ARRAY, -2, nx + 3, -2, ny + 2)
#define Y_FACES (ARRAY, -2, nx + 2, -2, ny + 3)
#define CORNERS (ARRAY, -2, nx + 3, -2, ny + 3)

NEST(face_fluxes, 2, ODD, OUT(double, X_FACES, east), OUT(double, Y_FACES, north), IN(double, X_FACES, side),
     IN(double, Y_FACES, lid), IN(double, CORNERS, u, v), VALUE(double, dt, 0.1))
{
    AT(east, x, y) = dt * AT(side, x, y) * (AT(u, x, y) + AT(u, x, y + 1));
    AT(north, x, y) = dt * AT(lid, x, y) * (AT(v, x, y) + AT(v, x + 1, y));
}

NEST(advect_mass, 2, ODD, INOUT(double, GRID2(2), density), IN(double, GRID2(2), before, after),
     IN(double, X_FACES, flux))
{
    AT(density, x, y) =
        (AT(density, x, y) * AT(before, x, y) + AT(flux, x, y) - AT(flux, x + 1, y)) / (2 + AT(after, x, y));
}

NEST(accelerate, 2, ODD, OUT(double, CORNERS, u1, v1), IN(double, CORNERS, u0, v0),
     IN(double, GRID2(2), density, volume, p, q), IN(double, X_FACES, side), IN(double, Y_FACES, lid))
{
    double mass = 0;
    for (int j = -1; j <= 0; j++)
        for (int i = -1; i <= 0; i++)
            mass += AT(density, x + i, y + j) * AT(volume, x + i, y + j);
    const double own = AT(p, x, y) + AT(q, x, y), west = AT(p, x - 1, y) + AT(q, x - 1, y);
    const double south = AT(p, x, y - 1) + AT(q, x, y - 1), far = AT(p, x - 1, y - 1) + AT(q, x - 1, y - 1);
    AT(u1, x, y) = AT(u0, x, y) - (AT(side, x, y) * (own - west) + AT(side, x, y - 1) * (south - far)) / mass;
    AT(v1, x, y) = AT(v0, x, y) - (AT(lid, x, y) * (own - south) + AT(lid, x - 1, y) * (west - far)) / mass;
}

NEST(maxwell, 3, ODD, INOUT(float, GRID3(1), ex, ey, ez), IN(float, GRID3(1), hx, hy, hz, medium))
{
    const float c = AT(medium, x, y, z);
    AT(ex, x, y, z) += c * (AT(hz, x, y, z) - AT(hz, x, y - 1, z) - AT(hy, x, y, z) + AT(hy, x, y, z - 1));
    AT(ey, x, y, z) += c * (AT(hx, x, y, z) - AT(hx, x, y, z - 1) - AT(hz, x, y, z) + AT(hz, x - 1, y, z));
    AT(ez, x, y, z) += c * (AT(hy, x, y, z) - AT(hy, x - 1, y, z) - AT(hx, x, y, z) + AT(hx, x, y - 1, z));
}

#define CONSERVED(out, old, now, slope) \
    AT(out, x, y, z) = 0.75 * AT(old, x, y, z) + 0.25 * AT(now, x, y, z) + AT(slope, x, y, z)

NEST(twenty_arrays, 3, ODD, OUT(double, GRID3(2), a, b, c, d, e),
     IN(double, GRID3(2), a0, b0, c0, d0, e0, a1, b1, c1, d1, e1, da, db, dc, dd, de))
{
    CONSERVED(a, a0, a1, da);
    CONSERVED(b, b0, b1, db);
    CONSERVED(c, c0, c1, dc);
    CONSERVED(d, d0, d1, dd);
    CONSERVED(e, e0, e1, de);
}

NEST(push_columns, 1, ODD, INOUT(float, FLAT(nx), px, py, pz, vx, vy, vz), IN(float, FLAT(nx), fx, fy, fz, mass),
     VALUE(float, dt, 0.01F))
{
    const float kick = dt / mass[x];
    px[x] += dt * (vx[x] += kick * fx[x]);
    py[x] += dt * (vy[x] += kick * fy[x]);
    pz[x] += dt * (vz[x] += kick * fz[x]);
}

NEST(push_structs, 1, ODD, INOUT(molecule, FLAT(nx), all), VALUE(double, dt, 0.01))
{
    for (int k = 0; k < 3; k++) {
        all[x].velocity[k] -= dt * all[x].position[k] / all[x].mass;
        all[x].position[k] += dt * all[x].velocity[k];
    }
}

NEST(blur_quads, 2, ROUND, OUT(quad, GRID2(1), out), IN(quad, GRID2(1), in))
{
    const quad a = AT(in, x, y - 1), b = AT(in, x, y), c = AT(in, x, y + 1);
    const quad sum = {a.x + 2 * b.x + c.x, a.y + 2 * b.y + c.y, a.z + 2 * b.z + c.z, b.w};
    AT(out, x, y) = sum;
}

NEST(swap_axes, 2, ODD, OUT(float, GRID2(0), out), IN(float, (ARRAY, 0, ny, 0, nx), in))
{
    AT(out, x, y) = AT(in, y, x);
}

NEST(scale_levels, 3, ODD, INOUT(double, GRID3(1), u), IN(double, GRID2(1), surface), IN(double, FLAT(nz), level))
{
    AT(u, x, y, z) = 0.5 * AT(u, x, y, z) + AT(surface, x, y) * level[z];
}
