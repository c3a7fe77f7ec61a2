/* Nests over grids of two sizes, over several fields in one array, and through indices. */

NEST(restriction, 3, ODD, OUT(double, GRID3(1), coarse),
     IN(double, (ARRAY, -1, 2 * nx + 1, -1, 2 * ny + 1, -1, 2 * nz + 1), fine))
{
    double sum = 0;
    for (int corner = 0; corner < 8; corner++)
        sum += AT(fine, 2 * x + corner % 2, 2 * y + corner / 2 % 2, 2 * z + corner / 4);
    AT(coarse, x, y, z) = sum / 8;
}

NEST(interpolation, 2, ODD, INOUT(float, GRID2(1), fine), IN(float, (ARRAY, -1, nx / 2 + 2, -1, ny / 2 + 2), coarse))
{
    const position left = x / 2, right = (x + 1) / 2, low = y / 2, high = (y + 1) / 2;
    AT(fine, x, y) +=
        (AT(coarse, left, low) + AT(coarse, right, low) + AT(coarse, left, high) + AT(coarse, right, high)) / 4;
}

#define FIELDS_FIRST (ARRAY, 0, 5, -1, nx + 1, -1, ny + 1, -1, nz + 1)
#define FIELDS_LAST(count) (ARRAY, -1, nx + 1, -1, ny + 1, -1, nz + 1, 0, count)

NEST(fields_first, 3, ODD, OUT(double, FIELDS_FIRST, out), IN(double, FIELDS_FIRST, q))
{
    for (int f = 0; f < 5; f++)
        AT(out, f, x, y, z) = AT(q, f, x + 1, y, z) - AT(q, f, x - 1, y, z) + AT(q, f, x, y + 1, z) -
                              AT(q, f, x, y - 1, z) + AT(q, f, x, y, z + 1) - AT(q, f, x, y, z - 1);
}

NEST(fields_last, 3, ODD, OUT(double, FIELDS_LAST(5), flux), IN(double, FIELDS_LAST(5), q))
{
    const double speed = AT(q, x, y, z, 1) / AT(q, x, y, z, 0);
    for (int f = 0; f < 5; f++)
        AT(flux, x, y, z, f) = speed * (AT(q, x, y, z, f) + AT(q, x - 1, y, z, f));
}

NEST(tracers, 3, ODD, INOUT(float, FIELDS_LAST(6), q), IN(float, GRID3(1), rate), VALUE(int, count, 6))
{
    for (int f = 0; f < count; f++)
        AT(q, x, y, z, f) = 0.5F * AT(q, x, y, z, f) + AT(rate, x, y, z);
}

#define NINE_SPEEDS (ARRAY, -1, nx + 1, -1, ny + 1, 0, 9)

NEST(lattice9, 2, ODD, OUT(float, NINE_SPEEDS, next), IN(float, NINE_SPEEDS, now))
{
    float f[9], density = 0, u = 0, v = 0;
    for (int q = 0; q < 9; q++) {
        f[q] = AT(now, x - (q % 3 - 1), y - (q / 3 - 1), q);
        density += f[q];
        u += (float)(q % 3 - 1) * f[q];
        v += (float)(q / 3 - 1) * f[q];
    }
    u /= density;
    v /= density;
    for (int q = 0; q < 9; q++) {
        const float along = (float)(q % 3 - 1) * u + (float)(q / 3 - 1) * v;
        const float weight = q == 4 ? 4.0F / 9 : q % 2 ? 1.0F / 9 : 1.0F / 36;
        AT(next, x, y, q) =
            1.5F * weight * density * (1 + 3 * along + 4.5F * along * along - 1.5F * (u * u + v * v)) - 0.5F * f[q];
    }
}

NEST(four_axes, 4, ROUND, OUT(float, GRID4(1), out), IN(float, GRID4(1), u))
{
    AT(out, x, y, z, w) = AT(u, x - 1, y, z, w) + AT(u, x + 1, y, z, w) + AT(u, x, y - 1, z, w) +
                          AT(u, x, y + 1, z, w) + AT(u, x, y, z - 1, w) + AT(u, x, y, z + 1, w) +
                          AT(u, x, y, z, w - 1) + AT(u, x, y, z, w + 1);
}

#define BLOCKS (ARRAY, -2, nx + 2, -2, ny + 2, -2, nz + 2, 0, nw, 0, nv)

NEST(five_axes, 5, ODD, INOUT(double, BLOCKS, u), IN(double, BLOCKS, fx, fy, fz), IN(double, FLAT(nv), spacing))
{
    AT(u, x, y, z, w, v) -=
        spacing[v] * (AT(fx, x + 1, y, z, w, v) - AT(fx, x, y, z, w, v) + AT(fy, x, y + 1, z, w, v) -
                      AT(fy, x, y, z, w, v) + AT(fz, x, y, z + 1, w, v) - AT(fz, x, y, z, w, v));
}

NEST(gather_anywhere, 1, ODD, OUT(double, FLAT(nx), out), IN(double, FLAT(nx), in), INDICES(FLAT(nx), nx, nx, from))
{
    out[x] = in[from[x]];
}

NEST(gather_corners, 1, ODD, OUT(float, FLAT(nx), centre), IN(float, FLAT(nx), nodes),
     INDICES(FLAT(4 * nx), nx, 500, corners))
{
    float sum = 0;
    for (int k = 0; k < 4; k++)
        sum += nodes[corners[4 * x + k]];
    centre[x] = sum / 4;
}

NEST(material_table, 2, ODD, OUT(double, GRID2(1), heat), IN(double, GRID2(1), warmth),
     INDICES(GRID2(1), 50, 50, material), IN(double, FLAT(50), capacity))
{
    AT(heat, x, y) = capacity[AT(material, x, y)] * AT(warmth, x, y);
}

NEST(trace_back, 2, ODD, OUT(float, GRID2(4), next), IN(float, GRID2(4), q, east, north))
{
    const float dx = 4 * AT(east, x, y), dy = 4 * AT(north, x, y);
    const float s = dx - (float)(int)dx, t = dy - (float)(int)dy;
    const position i = x + (int)dx - 4, j = y + (int)dy - 4;
    AT(next, x, y) = (1 - t) * ((1 - s) * AT(q, i, j) + s * AT(q, i + 1, j)) +
                     t * ((1 - s) * AT(q, i, j + 1) + s * AT(q, i + 1, j + 1));
}
