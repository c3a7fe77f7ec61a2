/* One body of each form. Every build has these, for the test that the sides agree. */

NEST(heat7, 3, ODD, OUT(double, GRID3(1), next), IN(double, GRID3(1), u), VALUE(double, rate, 0.1))
{
    AT(next, x, y, z) =
        AT(u, x, y, z) + rate * (AT(u, x - 1, y, z) + AT(u, x + 1, y, z) + AT(u, x, y - 1, z) + AT(u, x, y + 1, z) +
                                 AT(u, x, y, z - 1) + AT(u, x, y, z + 1) - 6 * AT(u, x, y, z));
}

REDUCTION(inner_product, 1, ODD, sum, double, IN(double, FLAT(nx), a, b))
{
    GIVE(sum, a[x] * b[x]);
}

GROUP(reverse_runs, 1, ODD, 256, 1000, 1, OUT(int, FLAT(nx), out), IN(int, FLAT(nx), in))
{
    hp_local int run[1000];
    const position first = FIRST(0);
    const int count = EXTENT(0);
    UPTO(g, i, count, 1000)
        run[i] = in[first + i];
    SYNC(g);
    UPTO(g, i, count, 1000)
        out[first + i] = run[count - 1 - i];
}
