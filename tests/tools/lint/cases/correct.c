/* Correct kernels that look like faulty ones. */
#include <hipar/kernel.h>
#include <stdlib.h>

typedef struct views {
    const float *in, *tile;
    float *out;
} views;

typedef struct settings {
    int64_t n;
    int steps[3];
} settings;

HP_TABLE int offsets[] = {-1, 0, 1};

HP_FUNCTION void cross(const float a[3], const float b[3], float result[3])
{
    for (int k = 0; k < 3; k++)
        result[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

/* No phase can see its variables, so their addresses are free. */
HP_FUNCTION float area(const float *corners)
{
    float normal[3];
    cross(corners, corners + 3, normal);
    return normal[2];
}

HP_FUNCTION int64_t global_index(hp_group g, int i)
{
    return hp_group_first(g, 0) + i;
}

HP_FUNCTION float first_of(hp_group g, const float *values, bool written)
{
    return written ? hp_uniform(g, values[0]) : values[0];
}

HP_KERNEL(reads_at_group_scope, HP_GROUP(g, 64), HP_IN(float, in), HP_IN_ALIASED(float, again), HP_OUT(float, out),
          HP_VALUE(settings, with))
{
    hp_local float tile[64];
    const views all = {.in = in, .tile = tile, .out = out};
    float sum = all.in[0] + again[0] + area(in) + (float)(with.steps[1] + offsets[2]);
    sum += first_of(g, in, false) + first_of(g, tile, true);
    sum += (float)(sizeof tile / sizeof tile[0] + sizeof(out[0] = 1)) + in[&tile[3] - tile];

    const float *from = in;
    sum += *from;
    from = tile;
    hp_for_items(g, it)
        out[global_index(g, it.x)] = from[it.x] + sum;
    from = again;
    sum = *from;
    if (with.n > 4) {
        from = out;
        hp_once(g)
            tile[0] = *from;
        return;
    }
    switch (with.steps[0]) {
    case 0:
        from = tile;
        break;
    default:
        sum += *from;
    }

    __typeof__(tile[0]) *row = &tile[8], *end = &*row + 8;
    const bool empty = !row || row == end;
    out += empty ? 0 : 64;
    hp_for_items(g, it)
        out[it.x] = sum;
}

HP_KERNEL(own_variables, HP_GROUP(g, 64), HP_IN(float, in), HP_OUT(float, out))
{
    float weights[3], grid[2][2] = {{1, 2}, {3, 4}};
    hp_point corner = {0, 0, 0};
    uint32_t bits;
    for (int k = 0; k < 3; k++)
        *(weights + k) = in[k];
    (&corner)->y = grid[1][0]++;
    __builtin_memcpy(&bits, &weights[0], sizeof bits);
    const float *const view = weights, *line = grid[1];
    const hp_point *place = &corner;

    hp_for_items(g, it) {
        float weights[3], *mine = weights; /* hides the group's */
        cross(view, in, mine);
        hp_point corner = *place;
        corner.x += it.x;
        out[corner.x] = weights[0] + line[1] + (float)bits;
    }
}

HP_FUNCTION int find(const int *values, int wanted)
{
    for (int k = 0; k < 8; k++)
        if (values[k] == wanted)
            return k;
    return -1;
}

HP_KERNEL(jumps, HP_GROUP(g, 64), HP_IN(int, in), HP_INOUT(int, data))
{
    for (int turn = 0;; turn++) {
        hp_for_each(g, i, 100) {
            switch (in[i]) {
            case 0:
                continue;
            case 1:
                break;
            default:
                goto store;
            }
            while (true)
                if (data[i]++ > 3)
                    break;
            do {
                break;
            } while (0);
        store:
            data[i] = find(in, i);
        }
        if (hp_all_of(g, i, 100, data[i] > 0))
            break;
        if (turn > 9)
            goto done;
        if (turn % 2)
            hp_once(g)
                data[0] = 0;
        else
            continue;
    }
done:
    hp_once(g)
        data[1] = 0;
}

HP_KERNEL(ranges_that_fit, HP_GROUP(g, 64), HP_IN(int64_t, starts), HP_OUT_ARRAY(int, out), HP_VALUE(size_t, n),
          HP_VALUE(size_t, guarded), HP_VALUE(int64_t, begin), HP_VALUE(int64_t, end))
{
    const size_t left = n - (size_t)hp_group_first(g, 0);
    hp_for_each(g, i, hp_min(left, 64u))
        out[i] = 0;
    hp_for_each(g, i, (int)n)
        out[i] = 0;
    hp_for_each(g, i, n % 64)
        out[i] = 0;
    hp_for_each_upto(g, i, n, 8)
        out[i] = 0;
    hp_for_each(g, i, left < 64 ? left : 64)
        out[i] = 0;
    hp_for_each(g, i, end - begin)
        out[i] = 0;
    hp_for_each(g, i, starts[1] - starts[0])
        out[i] = 0;
    hp_for_each_2d(g, x, y, hp_array_shape(out).nx, sizeof(settings))
        hp_at(out, x, y) = 0;
    hp_for_each_3d(g, x, y, z, INT_MAX, 0, INT_MAX)
        out[x + y + z] = 0;
    if (hp_assert(guarded <= 1000))
        hp_for_each(g, i, guarded)
            out[i] = 0;
}

typedef struct generator {
    unsigned state, calls;
} generator;

HP_FUNCTION unsigned draw(unsigned *state)
{
    return *state = *state * 69069u + 1;
}

#define BOTH(a, b) a &&b
#define EITHER(a, b) ((a) || (b))

HP_KERNEL(orders_that_agree, HP_RANGE(i), HP_INOUT(unsigned, cells), HP_OUT(unsigned, out))
{
    unsigned a = 1, b = 2, pair[2] = {3, 4};
    generator r = {5, 0};
    out[i] = draw(&a) - draw(&b) + draw(&pair[0]) * draw(&pair[1]) + draw(&r.state) + r.calls;
    out[i] = draw(&a) && /* then + */ draw(&a);
    out[i] = 1 + (BOTH(draw(&a), draw(&a))) + EITHER(draw(&b), draw(&b));
    out[i] = draw(&a) ? draw(&a) : (draw(&a), draw(&a));
    out[i] = draw(&cells[2 * i]) - draw(&cells[2 * i + 1]);
    a += draw(&a);
    b = draw(&b);
    out[hp_atomic_add(&cells[0], 1)] = hp_atomic_add(&cells[1], 1);
    out[r.calls++] = r.state++;
}

HP_FUNCTION int counted(int x, int *calls, int *launch_calls)
{
    ++*calls;
    hp_atomic_add(launch_calls, 1);
    return x;
}

HP_FUNCTION int ends_added(hp_group g, int *scratch, const int *values)
{
    hp_once(g)
        scratch[0] = values[0] + values[63];
    return hp_uniform(g, scratch[0]);
}

HP_KERNEL(effects_that_commute, HP_GROUP(g, 64), HP_IN(int, from), HP_IN(int, to), HP_INOUT(int, degrees),
          HP_OUT(int, out), HP_REDUCE(hp_sum, int, total))
{
    hp_local int scratch[1];
    const int ends = ends_added(g, scratch, from) - ends_added(g, scratch, to);
    hp_for_each(g, i, 64) {
        int calls = 0;
        out[i] = counted(ends, &calls, degrees) - counted(i, &calls, degrees);
        out[i] += hp_atomic_add(&degrees[from[i]], 1) + hp_atomic_add(&degrees[to[i]], 1);
        out[i] += (hp_part(total) += calls, calls);
    }
}

#define SWAP(a, b) \
    do { \
        const float *kept = a; \
        a = b; \
        b = kept; \
    } while (0)

HP_FUNCTION float last_of(hp_group g, const float *values, bool written)
{
    if (written)
        return hp_uniform(g, values[63]);
    return values[63];
}

HP_KERNEL(paths_not_taken, HP_GROUP(g, 64), HP_IN(float, in), HP_INOUT(float, data))
{
    const float *steady = data, *changing = in;
    SWAP(steady, changing);
    const float sum = *steady + last_of(g, changing, true) + last_of(g, steady, false);
    hp_once(g)
        *data = sum;
}

/* No kernel calls these. The first is for a phase, the second for group scope. */
HP_FUNCTION void print_area(hp_group g, const float *corners)
{
    float normal[3];
    cross(corners, corners + 3, normal);
    hp_printf("%d: %f\n", (int)hp_group_id(g, 0), normal[2]);
}

HP_FUNCTION int ends_doubled(hp_group g, int *scratch, const int *values)
{
    return 2 * ends_added(g, scratch, values) + values[1];
}

HP_KERNEL(maths_that_agree, HP_RANGE(i), HP_IN(float, x), HP_IN(int, n), HP_OUT(double, out))
{
    static_assert(sizeof(char[sizeof(int) == 4]) == 1, "a comparison may give a length");
    const float size = fabs(x[i]), whole = floor(x[i]);
    out[i] = sqrt((double)x[i]) + sqrt(n[i]) + sqrtf(x[i]) + hp_sqrt(x[i]) + hp_pow(x[i], 2) + atan2(x[i], 1.0);
    out[i] += abs(n[i]) + hp_abs(x[i]) + hp_fma(size, whole, size) + sizeof(n[i] + 1) + (fmax(size, whole) > 1);
    out[i] += hp_cabs(hp_complex(size, whole));
    if (i)
        return;
    out[i] = (double)((hp_point){1, 2, 3}).y;
}

HP_FUNCTION float larger(float a, float b)
{
    return a > b || hp_isnan(a) ? a : b;
}

HP_FUNCTION void add_to(float *part, float x)
{
    *part += x;
}

HP_FUNCTION float sum_of(hp_group workers, HP_ARRAY(const float, values))
{
    float sum = 0;
    hp_reduce(workers, hp_sum, sum)
        hp_for_each_nowait(workers, i, hp_array_shape(values).nx)
            add_to(&hp_part(sum), hp_at(values, i, 0));
    return sum;
}

HP_KERNEL(every_collective, HP_GROUP(g, 8, 8), HP_COVERS(16, 16), HP_RESIDENT_GROUPS(2),
          HP_IN_ARRAY(float, in, HP_STREAMING), HP_INOUT_ARRAY(float, out), HP_LOCAL(float, spare),
          HP_REDUCE(hp_argmax, hp_indexed_float, peak))
{
    hp_require_shape(g, 8, 8);
    hp_local_wide_tile(float, tile, 16, 16);
    hp_array(extra, hp_padded(spare, 4, 4));
    const hp_point origin = hp_origin(hp_group_first(g, 0), (int)hp_at(in, 0, 0));
    hp_tile_prefetch(g, tile, in, origin);
    hp_tile_load(g, tile, in, origin, HP_ASYNC | HP_EDGE_FILL, 1.0f);
    hp_tile_fill(g, extra, in[0]);
    hp_tile_wait(g);

    hp_private(g, float[2], kept);
    hp_private(g, int, count, 100);
    float high = sum_of(g, hp_pass(tile)) + sum_of(g, hp_pass(extra)), low = 0;
    hp_reduce(g, larger, high, -INFINITY)
        hp_reduce(g, hp_min, low) {
            hp_for_items_nowait(g, it) {
                const float x = hp_at(tile, it.x, it.y), before = hp_part(high);
                hp_part(high) = larger(before, x);
                hp_part(low) = hp_min(x, hp_part(low));
                hp_part(peak) = hp_argmax(hp_part(peak), hp_indexed(x, it.index));
                hp_mine(kept)[1] = out[it.index] = x;
            }
            hp_for_each_upto_nowait(g, i, 100, 100)
                hp_mine(count) = 1;
        }
    const int total = hp_scan_exclusive(g, hp_sum, count, 100);
    if (hp_broadcast(g, count, 1) < total && hp_uniform(g, hp_atomic_load(spare)) > low)
        hp_tile_store(g, hp_window(tile, hp_origin(1, 1), 4, 4), out, origin, HP_TRANSPOSED);

    hp_for_teams_nowait(g, team, 4, t, 16)
    {
        hp_private(team, float, x);
        float scale = in[t] + sum_of(team, hp_pass(hp_slice(in, 0)));
        scale *= high;
        if (!hp_ballot(team, i, out[i] > scale))
            continue;
        hp_for_items(team, it)
            hp_mine(x) = scale + (float)global_index(g, it.x);
        hp_shuffle(team, x, x, i, i ^ 1);
        hp_once_nowait(team)
            hp_atomic_compare_exchange(&spare[t], 0, hp_mine(x), HP_SCOPE_GROUP);
    }
    hp_for_spans(g, row, k, 4, (int)spare[row], (int)spare[row + 1])
        hp_atomic_max(&out[k], 1);
}

HP_KERNEL(scan_in_place, HP_RANGE(i), HP_INCLUSIVE_SCAN(hp_sum, int, sums))
{
    hp_part(sums) += sums[i];
}

HP_KERNEL(common_part_reads, HP_SEGMENTS(node, int), HP_IN(int, to), HP_INOUT(int, depth),
          HP_SEGMENT_REDUCE(hp_sum, int, reached))
{
    int here = depth[node];
    here++;
    hp_each_entry(k) {
        if (to[k] == node)
            return;
        hp_part(reached) += hp_atomic_min(&depth[to[k]], here) > here;
    }
    hp_each_segment() {
        here += hp_part(reached);
        depth[node] = here;
    }
}
