/* Kernels for groups and teams, with constant and run-time counts, and with private memory and without. */

GROUP(stage_any_count, 1, ODD, 256, 2048, 1, OUT(float, FLAT(nx), out), IN(float, FLAT(nx), in))
{
    hp_local float tile[2048];
    const position first = FIRST(0);
    const int count = EXTENT(0);
    UPTO(g, i, count, 2048)
        tile[i] = in[first + i];
    SYNC(g);
    UPTO(g, i, count, 2048)
        out[first + i] = tile[i] - tile[i ? i - 1 : 0];
}

GROUP(stage_fixed_count, 1, ROUND, 256, 1024, 1, OUT(double, FLAT(nx), out), IN(double, FLAT(nx), in))
{
    hp_local double tile[1024];
    const position first = FIRST(0);
    ALL(g, i, 1024)
        tile[i] = in[first + i];
    SYNC(g);
    ALL(g, i, 1024)
        out[first + i] = tile[i] + tile[i ^ 1];
}

GROUP(smooth_ten_times, 1, ODD, 256, 1024, 1, OUT(float, FLAT(nx), out), IN(float, FLAT(nx), in), VALUE(int, n, nx))
{
    hp_local float tiles[2][1044];
    const position start = FIRST(0) - 10;
    ALL(g, i, 1044)
        tiles[0][i] = start + i >= 0 && start + i < n ? in[start + i] : 0;
    SYNC(g);
    for (int pass = 1; pass <= 10; pass++) {
        const float *from = tiles[1 - pass % 2];
        float *to = tiles[pass % 2];
        EACH(g, k, 1044 - 2 * pass) {
            const int i = pass + k;
            to[i] = start + i >= 0 && start + i < n ? (from[i - 1] + from[i] + from[i + 1]) / 3 : 0;
        }
        SYNC(g);
    }
    EACH(g, i, EXTENT(0))
        out[start + 10 + i] = tiles[0][10 + i];
}

GROUP(private_differences, 1, ODD, 256, 256, 1, OUT(float, FLAT(nx), out), IN(float, FLAT(nx), in))
{
    hp_local float tile[256];
    PRIVATE(g, float, own, 256);
    const position first = FIRST(0);
    const int count = EXTENT(0);
    UPTO(g, i, count, 256) {
        MINE(own, i) = in[first + i];
        tile[i] = MINE(own, i);
    }
    SYNC(g);
    UPTO(g, i, count - 1, 256)
        out[first + i] = MINE(own, i) - tile[i + 1];
}

GROUP(private_poses, 1, ROUND | COSTLY, 64, 256, 1, OUT(float, FLAT(nx), energy), IN(float, FLAT(nx), pose),
      IN(float, FLAT(64), atoms), VALUE(int, count, 64))
{
    PRIVATE(g, float, place, 256);
    PRIVATE(g, float, sum, 256);
    const position first = FIRST(0);
    ALL(g, i, 256) {
        MINE(place, i) = pose[first + i];
        MINE(sum, i) = 0;
    }
    for (int k = 0; k < count; k++) {
        const float other = atoms[k];
        ALL(g, i, 256)
            MINE(sum, i) += hp_sqrt(MINE(place, i) + other);
    }
    ALL(g, i, 256)
        energy[first + i] = MINE(sum, i);
}

GROUP(local_histogram, 1, ODD, 256, 16384, 1, OUT(int, FLAT((nx / 16384 + 1) * 256), counts),
      IN(uint8_t, FLAT(nx), bytes))
{
    hp_local int bins[256];
    const position first = FIRST(0);
    ALL(g, i, 256)
        bins[i] = 0;
    SYNC(g);
    EACH_IN_TURN(g, i, EXTENT(0))
        COUNT_ONE(&bins[bytes[first + i]]);
    SYNC(g);
    ALL(g, i, 256)
        counts[first / 64 + i] = bins[i];
}

GROUP(tree_sums, 1, ROUND, 256, 512, 1, OUT(double, FLAT(nx / 512), sums), IN(double, FLAT(nx), in))
{
    hp_local double parts[256];
    const position first = FIRST(0);
    ALL(g, i, 256)
        parts[i] = in[first + i] + in[first + 256 + i];
    SYNC(g);
    for (int half = 128; half > 0; half /= 2) {
        UPTO(g, i, half, 128)
            parts[i] += parts[i + half];
        SYNC(g);
    }
    ONCE(g)
        sums[first / 512] = parts[0];
}

GROUP(doubling_scan, 1, ROUND, 256, 512, 1, OUT(int, FLAT(nx), out), IN(int, FLAT(nx), in))
{
    hp_local int sums[2][512];
    const position first = FIRST(0);
    ALL(g, i, 512)
        sums[0][i] = in[first + i];
    SYNC(g);
    for (int step = 0; step < 9; step++) {
        ALL(g, i, 512)
            sums[1 - step % 2][i] = sums[step % 2][i] + (i >= 1 << step ? sums[step % 2][i - (1 << step)] : 0);
        SYNC(g);
    }
    ALL(g, i, 512)
        out[first + i] = sums[1][i];
}

GROUP(transpose_squares, 2, ODD, 256, 32, 32, OUT(float, (ARRAY, 0, ny, 0, nx), out), IN(float, GRID2(0), in))
{
    hp_local float tile[32][33];
    const position left = FIRST(0), top = FIRST(1);
    UPTO_2D(g, x, y, EXTENT(0), EXTENT(1), 32, 32)
        tile[y][x] = AT(in, left + x, top + y);
    SYNC(g);
    UPTO_2D(g, y, x, EXTENT(1), EXTENT(0), 32, 32)
        AT(out, top + y, left + x) = tile[y][x];
}

GROUP(blur_two_ways, 2, ROUND, 256, 64, 16, OUT(float, GRID2(2), out), IN(float, GRID2(2), in))
{
    hp_local float tile[20][68], rows[20][64];
    const position left = FIRST(0), top = FIRST(1);
    ALL_2D(g, x, y, 68, 20)
        tile[y][x] = AT(in, left + x - 2, top + y - 2);
    SYNC(g);
    ALL_2D(g, x, y, 64, 20)
        rows[y][x] = tile[y][x] + 4 * tile[y][x + 1] + 6 * tile[y][x + 2] + 4 * tile[y][x + 3] + tile[y][x + 4];
    SYNC(g);
    ALL_2D(g, x, y, 64, 16)
        AT(out, left + x, top + y) =
            rows[y][x] + 4 * rows[y + 1][x] + 6 * rows[y + 2][x] + 4 * rows[y + 3][x] + rows[y + 4][x];
}

GROUP(tiled_product, 2, ROUND | COSTLY, 256, 32, 32, OUT(float, GRID2(0), c), IN(float, (ARRAY, 0, 64, 0, ny), a),
      IN(float, (ARRAY, 0, nx, 0, 64), b), VALUE(int, depth, 64))
{
    hp_local float across[32][32], down[32][32];
    PRIVATE(g, float, sum, 1024);
    const position left = FIRST(0), top = FIRST(1);
    ALL(g, i, 1024)
        MINE(sum, i) = 0;
    for (int start = 0; start < depth; start += 32) {
        ALL_2D(g, x, y, 32, 32) {
            across[y][x] = AT(a, start + x, top + y);
            down[y][x] = AT(b, left + x, start + y);
        }
        SYNC(g);
        ALL_2D(g, x, y, 32, 32)
            for (int k = 0; k < 32; k++)
                MINE(sum, 32 * y + x) += across[y][k] * down[k][x];
        SYNC(g);
    }
    ALL_2D(g, x, y, 32, 32)
        AT(c, left + x, top + y) = MINE(sum, 32 * y + x);
}

GROUP(element_gradient, 1, ODD, 128, 1, 1, OUT(double, FLAT(216 * nx), out), IN(double, FLAT(216 * nx), in),
      IN(double, FLAT(36), matrix))
{
    hp_local double u[216], d[36];
    const position first = 216 * FIRST(0);
    ALL(g, i, 36)
        d[i] = matrix[i];
    ALL(g, i, 216)
        u[i] = in[first + i];
    SYNC(g);
    ALL(g, i, 216) {
        const int x = i % 6, y = i / 6 % 6, z = i / 36;
        double sum = 0;
        for (int k = 0; k < 6; k++)
            sum += d[6 * x + k] * u[i + k - x] + d[6 * y + k] * u[i + 6 * (k - y)] + d[6 * z + k] * u[i + 36 * (k - z)];
        out[first + i] = sum;
    }
}

GROUP(normalise_rows, 1, ODD, 256, 1, 1, OUT(float, FLAT(3001 * nx), out), IN(float, FLAT(3001 * nx), in),
      VALUE(int, width, 3001))
{
    const position first = FIRST(0) * width;
    float squares = 0;
    FOLD(g, sum, squares, i, width)
        PART(squares) += in[first + i] * in[first + i];
    const float scale = hp_sqrt((float)width / squares);
    EACH(g, i, width)
        out[first + i] = in[first + i] * scale;
}

GROUP(private_layer_norm, 1, ODD, 128, 1, 1, OUT(float, FLAT(1000 * nx), out), IN(float, FLAT(1000 * nx), in),
      VALUE(int, width, 1000))
{
    PRIVATE(g, float, value, 1024);
    const position first = FIRST(0) * width;
    float total = 0, squares = 0;
    FOLD_UPTO(g, sum, total, i, width, 1024) {
        MINE(value, i) = in[first + i];
        PART(total) += MINE(value, i);
    }
    const float mean = total / (float)width;
    FOLD_UPTO(g, sum, squares, i, width, 1024)
        PART(squares) += (MINE(value, i) - mean) * (MINE(value, i) - mean);
    const float scale = hp_sqrt((float)width / squares);
    UPTO(g, i, width, 1024)
        out[first + i] = (MINE(value, i) - mean) * scale;
}

GROUP(team_centre_rows, 1, ODD, 256, 16, 1, INOUT(float, FLAT(40 * nx), matrix), VALUE(int, width, 40))
{
    TEAMS(team, 16, index, EXTENT(0)) {
        float *row = matrix + (FIRST(0) + index) * width;
        float total = 0;
        FOLD(team, sum, total, i, width)
            PART(total) += row[i];
        EACH(team, i, width)
            row[i] -= total / (float)width;
    }
}

GROUP(team_ragged_rows, 1, ODD, 256, 32, 1, OUT(double, FLAT(nx), out), IN(double, FLAT(nx), in),
      IN(double, FLAT(48 * nx), values), INDICES(FLAT(48 * nx), nx, 1000, columns), INDICES(FLAT(nx), 49, 49, lengths))
{
    TEAMS(team, 8, index, EXTENT(0)) {
        const position row = FIRST(0) + index;
        const int length = lengths[row];
        double total = 0;
        FOLD(team, sum, total, i, length)
            PART(total) += values[48 * row + i] * in[columns[48 * row + i]];
        ONCE(team)
            out[row] = total;
    }
}

GROUP(team_private_peaks, 1, ODD, 128, 4, 1, OUT(float, FLAT(200 * nx), out), IN(float, FLAT(200 * nx), in),
      VALUE(int, width, 200))
{
    TEAMS(team, 32, index, EXTENT(0)) {
        const position first = (FIRST(0) + index) * width;
        PRIVATE(team, float, value, 256);
        float most = 0;
        FOLD_UPTO(team, max, most, i, width, 256) {
            MINE(value, i) = in[first + i];
            PART(most) = hp_max(PART(most), MINE(value, i));
        }
        const float scale = 1 / most;
        UPTO(team, i, width, 256)
            out[first + i] = MINE(value, i) * scale;
    }
}

GROUP(team_small_squares, 1, ODD, 128, 8, 1, OUT(double, FLAT(64 * nx), out), IN(double, FLAT(64 * nx), in))
{
    hp_local double matrices[8][64];
    TEAMS(team, 16, index, EXTENT(0)) {
        const position first = 64 * (FIRST(0) + index);
        ALL(team, i, 64)
            matrices[index][i] = in[first + i];
        SYNC(team);
        ALL_2D(team, x, y, 8, 8) {
            double sum = 0;
            for (int k = 0; k < 8; k++)
                sum += matrices[index][8 * y + k] * matrices[index][8 * k + x];
            out[first + 8 * y + x] = sum;
        }
    }
}
