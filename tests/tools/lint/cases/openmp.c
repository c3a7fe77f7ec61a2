/* Correct reductions, as they are written under OpenMP's reduction clause. */
#include <hipar/kernel.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) (a < b ? a : b)
#define ADD(to, x) to = to + x

HP_FUNCTION void add_to(double *sum, double x)
{
    *sum += x;
}

HP_FUNCTION double plus(double a, double b)
{
    return a + b;
}

HP_KERNEL(sums, HP_RANGE(i), HP_IN(double, x), HP_REDUCE(hp_sum, double, s), HP_REDUCE(hp_sum, int, n),
          HP_REDUCE(hp_cadd, hp_complex_double, z))
{
    hp_part(s) += x[i] * x[i];
    hp_part(s) -= x[i];
    hp_part(s) = hp_part(s) + x[i];
    hp_part(s) = x[i] + hp_part(s);
    hp_part(s) = x[i] * 2 + hp_part(s) - 1;
    hp_part(s) = hp_sum(hp_part(s), x[i]);
    hp_part(s) = hp_fma(x[i], x[i], hp_part(s));
    hp_part(s) = fma(x[i], x[i], hp_part(s));
    hp_part(s) = plus(hp_part(s), x[i]);
    hp_part(s) = x[i] > 0 ? hp_part(s) + x[i] : hp_part(s);
    hp_part(s) += x[i] > 0 ? x[i] : fmax(x[i], -1.0);
    ADD(hp_part(s), x[i]);
    add_to(&hp_part(s), x[i]);
    hp_part(n)++;
    --hp_part(n);
    hp_part(n) += x[i] > 0;
    if (x[i] < 0)
        ++hp_part(n);

    double running = hp_part(s);
    for (int k = 0; k < 4; k++)
        if (x[k] > 0)
            running += x[k];
    hp_part(s) = running;

    hp_part(z) = hp_cadd(hp_part(z), hp_complex(x[i], 1));
    hp_part(z) = hp_csub(hp_part(z), hp_complex(x[i], 1));
    hp_part(z).re += x[i];
    hp_part(z) = hp_complex(hp_part(z).re + x[i], hp_part(z).im);
}

HP_FUNCTION int larger(int a, int b)
{
    if (a < b)
        return b;
    return a;
}

HP_KERNEL(integer_extremes, HP_RANGE(i), HP_IN(int, x), HP_REDUCE(hp_max, int, high), HP_REDUCE(hp_min, int, low),
          HP_REDUCE(hp_argmin, hp_indexed_int, least), HP_OUT(int, out))
{
    if (x[i] > hp_part(high))
        hp_part(high) = x[i];
    if (hp_part(low) >= x[i] && i > 0) {
        const int candidate = x[i];
        hp_part(low) = candidate;
    }
    hp_part(high) = x[i] > hp_part(high) ? x[i] : hp_part(high);
    hp_part(high) = MAX(hp_part(high), x[i]);
    hp_part(low) = MIN(x[i], hp_part(low));
    hp_part(high) = larger(hp_part(high), x[i]);
    hp_part(high) = larger(x[i], hp_part(high));
    hp_part(high) = hp_max(hp_max(hp_part(high), x[i]), x[i + 1]);
    int copy = hp_part(low);
    for (int k = 0; k < 3; k++)
        if (x[i + k] < copy)
            copy = x[i + k];
    hp_part(low) = copy;
    if (x[i] < hp_part(least).value) {
        hp_part(least).value = x[i];
        hp_part(least).index = i;
    }
    out[i] = x[i];
    if (x[i] <= hp_part(high))
        return;
    hp_part(high) = x[i];
}

HP_KERNEL(real_extremes, HP_RANGE(i), HP_IN(float, x), HP_REDUCE(hp_max, float, m), HP_REDUCE(hp_nanmin, float, low))
{
    hp_part(m) = hp_max(hp_abs(x[i]), hp_part(m));
    hp_part(m) = hp_max(hp_part(m), fmaxf(x[i], 0));
    if (x[i] > hp_part(m) || hp_isnan(x[i]))
        hp_part(m) = x[i];
    if (!hp_isfinite(x[i]))
        hp_part(m) = INFINITY;
    hp_part(low) = hp_nanmin(hp_part(low), x[i]);
    hp_part(low) = fminf(hp_part(low), x[i]);
}

HP_KERNEL(flags, HP_RANGE(i), HP_IN(int, x), HP_REDUCE(hp_any, int, found), HP_REDUCE(hp_all, bool, ok),
          HP_REDUCE(hp_max, int, error))
{
    if (x[i] < 0)
        hp_part(found) = 1;
    hp_part(found) |= x[i] < 0;
    hp_part(found) = hp_part(found) || x[i] < 0;
    hp_part(found) = x[i] < 0 ? 1 : hp_part(found);
    if (!hp_part(found))
        for (int k = 0; k < 8; k++)
            if (x[k] == x[i])
                hp_part(found) = true;
    if (x[i] < 0)
        hp_part(ok) = false;
    hp_part(ok) &= x[i] > 0;
    hp_part(ok) = x[i] > 0 && hp_part(ok);
    hp_part(error) |= x[i] == 0;
    if (x[i] >= 0)
        return;
    hp_part(error) = 1;
}

typedef struct moments {
    double count, sum, low;
    int bins[4];
} moments;

HP_FUNCTION moments no_moments(void)
{
    const moments none = {0, 0, INFINITY, {0}};
    return none;
}

HP_FUNCTION moments merged(moments a, moments b)
{
    a.count += b.count;
    a.sum += b.sum;
    a.low = b.low < a.low ? b.low : a.low;
    for (int k = 0; k < 4; k++)
        a.bins[k] += b.bins[k];
    return a;
}

HP_FUNCTION double times(double a, double b)
{
    return a * b;
}

HP_FUNCTION unsigned either_bits(unsigned a, unsigned b)
{
    return a | b;
}

HP_FUNCTION int plus_modulo(int a, int b)
{
    return (a + b) % 1009;
}

HP_KERNEL(own_operators, HP_RANGE(i), HP_IN(double, x), HP_REDUCE(merged, moments, m, no_moments()),
          HP_REDUCE(times, double, product, 1), HP_REDUCE(either_bits, unsigned, mask, 0),
          HP_REDUCE(plus_modulo, int, residue, 0), HP_REDUCE(hp_hypot, double, length, 0))
{
    hp_part(m).count++;
    hp_part(m).sum += x[i];
    hp_part(m).bins[i % 4] += 1;
    if (x[i] < hp_part(m).low)
        hp_part(m).low = x[i];
    moments copy = hp_part(m);
    copy.count += 1;
    hp_part(m) = copy;
    hp_part(m) = merged(hp_part(m), no_moments());
    hp_part(product) *= x[i];
    hp_part(product) /= x[i];
    hp_part(mask) |= 1u << i % 32;
    hp_part(residue) = (hp_part(residue) + (int)i) % 1009;
    hp_part(length) = hp_sqrt(hp_part(length) * hp_part(length) + x[i] * x[i]);
}

HP_FUNCTION int latest(int a, int b)
{
    return b >= 0 ? b : a;
}

HP_KERNEL(fill_forward, HP_RANGE(i), HP_IN(int, x), HP_INCLUSIVE_SCAN(latest, int, last, -1))
{
    if (x[i] >= 0)
        hp_part(last) = x[i];
}

HP_KERNEL(closing_uses_the_result, HP_SEGMENTS(row, int), HP_IN(double, x), HP_SEGMENT_REDUCE(hp_sum, double, s),
          HP_OUT(double, out))
{
    hp_each_entry(k)
        hp_part(s) += x[k];
    hp_each_segment() {
        if (hp_part(s) < 0)
            hp_part(s) = 0;
        out[row] = hp_part(s);
    }
}

HP_KERNEL(array_sections, HP_GROUP(g, 64), HP_IN(double, x), HP_VALUE(int, n))
{
    double force[3] = {0}, stress[2][2] = {{0}};
    for (int d = 0; d < 2; d++)
        for (int e = 0; e < 2; e++)
            hp_reduce(g, hp_sum, force[d + 1])
                hp_reduce(g, hp_sum, force[0])
                    hp_reduce(g, hp_sum, stress[d][e])
                        for (int turn = 0; turn < n; turn++)
                            hp_for_each(g, i, n) {
                                hp_part(force[0]) += x[i];
                                hp_part(force[d + 1]) -= x[i];
                                hp_part(stress[d][e]) += x[i];
                            }
}
