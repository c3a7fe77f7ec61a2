/* Nests that read their neighbours, with each way of treating the edges. */

NEST(jacobi5, 2, ODD, OUT(float, GRID2(1), next), IN(float, GRID2(1), u))
{
    AT(next, x, y) = (AT(u, x - 1, y) + AT(u, x + 1, y) + AT(u, x, y - 1) + AT(u, x, y + 1)) / 4;
}

NEST(filter9, 1, ODD, OUT(float, GRID1(0), out), IN(float, GRID1(4), in), IN(float, FLAT(9), taps))
{
    float sum = 0;
    for (int k = 0; k < 9; k++)
        sum += taps[k] * AT(in, x + k - 4);
    AT(out, x) = sum;
}

NEST(box27, 3, ODD, OUT(double, GRID3(1), out), IN(double, GRID3(1), u))
{
    double sum = 0;
    for (int k = -1; k <= 1; k++)
        for (int j = -1; j <= 1; j++)
            for (int i = -1; i <= 1; i++)
                sum += AT(u, x + i, y + j, z + k) * (1.0 / (1 + i * i + j * j + k * k));
    AT(out, x, y, z) = sum;
}

#define RING(u, r) \
    (AT(u, x - (r), y, z) + AT(u, x + (r), y, z) + AT(u, x, y - (r), z) + AT(u, x, y + (r), z) + \
     AT(u, x, y, z - (r)) + AT(u, x, y, z + (r)))

NEST(star49, 3, ROUND, OUT(float, GRID3(8), out), IN(float, GRID3(8), u))
{
    float sum = -3 * AT(u, x, y, z);
    SHORT_LOOP
    for (int r = 1; r <= 8; r++)
        sum += RING(u, r) * (0.5F / (float)(r * r));
    AT(out, x, y, z) = sum;
}

HP_TABLE double wave_weights[5] = {-8.54, 1.6, -0.2, 0.0254, -0.00179};

NEST(wave25, 3, ODD, INOUT(double, GRID3(4), other), IN(double, GRID3(4), u, speed))
{
    double curvature = wave_weights[0] * AT(u, x, y, z);
    for (int r = 1; r <= 4; r++)
        curvature += wave_weights[r] * RING(u, r);
    AT(other, x, y, z) = 2 * AT(u, x, y, z) - AT(other, x, y, z) + AT(speed, x, y, z) * curvature;
}

NEST(varying_diffusion, 3, ODD, OUT(double, GRID3(1), out), IN(double, GRID3(1), u, kx, ky, kz))
{
    const double own = AT(u, x, y, z);
    AT(out, x, y, z) = AT(kx, x + 1, y, z) * (AT(u, x + 1, y, z) - own) + AT(kx, x, y, z) * (AT(u, x - 1, y, z) - own) +
                       AT(ky, x, y + 1, z) * (AT(u, x, y + 1, z) - own) + AT(ky, x, y, z) * (AT(u, x, y - 1, z) - own) +
                       AT(kz, x, y, z + 1) * (AT(u, x, y, z + 1) - own) + AT(kz, x, y, z) * (AT(u, x, y, z - 1) - own);
}

NEST(upwind, 2, ODD, OUT(double, GRID2(2), next), IN(double, GRID2(2), q, east, north))
{
    const double u = AT(east, x, y) - 1, v = AT(north, x, y) - 1;
    const int i = u > 0 ? -1 : 1, j = v > 0 ? -1 : 1;
    AT(next, x, y) = AT(q, x, y) - hp_abs(u) * (3 * AT(q, x, y) - 4 * AT(q, x + i, y) + AT(q, x + 2 * i, y)) -
                     hp_abs(v) * (3 * AT(q, x, y) - 4 * AT(q, x, y + j) + AT(q, x, y + 2 * j));
}

NEST(periodic_modulo, 2, ODD, OUT(float, GRID2(0), next), IN(float, GRID2(0), u), VALUE(int, nx, nx),
     VALUE(int, ny, ny))
{
    AT(next, x, y) = AT(u, (x + 1) % nx, y) + AT(u, (x + nx - 1) % nx, y) + AT(u, x, (y + 1) % ny) +
                     AT(u, x, (y + ny - 1) % ny) - 4 * AT(u, x, y);
}

NEST(periodic_pointers, 3, ROUND, OUT(double, FLAT(nx *ny *nz), next), IN(double, FLAT(nx *ny *nz), u),
     VALUE(int, nx, nx), VALUE(int, ny, ny), VALUE(int, nz, nz))
{
    const position west = x ? x - 1 : nx - 1, south = y ? y - 1 : ny - 1, below = z ? z - 1 : nz - 1;
    const position east = x + 1 < nx ? x + 1 : 0, north = y + 1 < ny ? y + 1 : 0, above = z + 1 < nz ? z + 1 : 0;
    const position row = (z * ny + y) * nx;
    next[row + x] = u[row + west] + u[row + east] + u[(z * ny + south) * nx + x] + u[(z * ny + north) * nx + x] +
                    u[(below * ny + y) * nx + x] + u[(above * ny + y) * nx + x];
}

NEST(clamped_blur, 2, ROUND, OUT(float, GRID2(0), out), IN(float, GRID2(0), in), VALUE(int, nx, nx), VALUE(int, ny, ny))
{
    float sum = 0;
    for (int j = -2; j <= 2; j++)
        for (int i = -2; i <= 2; i++)
            sum += AT(in, hp_clamp(x + i, 0, nx - 1), hp_clamp(y + j, 0, ny - 1));
    AT(out, x, y) = sum * 0.04F;
}

NEST(guarded_edges, 3, ODD, OUT(float, GRID3(0), next), IN(float, GRID3(0), u), VALUE(int, nx, nx), VALUE(int, ny, ny),
     VALUE(int, nz, nz))
{
    if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1 && z > 0 && z < nz - 1)
        AT(next, x, y, z) = RING(u, 1) * 0.125F + AT(u, x, y, z) * 0.25F;
    else
        AT(next, x, y, z) = AT(u, x, y, z);
}

NEST(masked_relax, 3, ODD, OUT(double, GRID3(1), next), IN(double, GRID3(1), u, source), IN(uint8_t, GRID3(1), rock))
{
    if (AT(rock, x, y, z) < 40)
        return;
    AT(next, x, y, z) = (RING(u, 1) + AT(source, x, y, z)) * (1.0 / 6);
}

NEST(red_black, 3, ODD, INOUT(double, GRID3(1), u), IN(double, GRID3(1), source), VALUE(int, colour, 1))
{
    if ((x + y + z) % 2 == colour)
        AT(u, x, y, z) = (RING(u, 1) + AT(source, x, y, z)) * (1.0 / 6);
}

#define DOUBLED (ARRAY, -1, 2 * nx + 1, -1, ny + 1)

NEST(red_black_strided, 2, ODD, INOUT(float, DOUBLED, u), IN(float, DOUBLED, source), VALUE(int, colour, 1))
{
    const position i = 2 * x + (y + colour) % 2;
    AT(u, i, y) = (AT(u, i - 1, y) + AT(u, i + 1, y) + AT(u, i, y - 1) + AT(u, i, y + 1) + AT(source, i, y)) / 4;
}

NEST(life, 2, ROUND, OUT(uint8_t, GRID2(16), next), IN(uint8_t, GRID2(16), board))
{
    int living = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++)
            living += AT(board, x + i, y + j) & 1;
    AT(next, x, y) = (uint8_t)(living == 3 || (living == 4 && (AT(board, x, y) & 1)));
}

#define FRAMED FLAT((nx + 2) * (ny + 2))

NEST(distance_ints, 2, ODD, OUT(int, FRAMED, next), IN(int, FRAMED, far, cost), VALUE(int, row, nx + 2))
{
    const position i = (y + 1) * row + x + 1;
    const int across = hp_min(far[i - 1], far[i + 1]), along = hp_min(far[i - row], far[i + row]);
    next[i] = hp_min(far[i], hp_min(across, along) + cost[i] / 16);
}
