/* A nest for each reason that the library has to choose a mapping. */
#include <hipar/kernel.h>

HP_KERNEL(few_bytes, HP_RANGE(x, y), HP_OUT_ARRAY(double, out), HP_IN_ARRAY(double, in))
{
    hp_at(out, x, y) = hp_at(in, x, y);
}

HP_KERNEL(many_bytes, HP_RANGE(x, y), HP_OUT_ARRAY(double, out), HP_IN_ARRAY(double, a), HP_IN_ARRAY(double, b))
{
    hp_at(out, x, y) = hp_at(a, x, y) + hp_at(b, x, y);
}

HP_KERNEL(many_fields, HP_RANGE(x, y), HP_OUT_ARRAY(double, out), HP_IN_ARRAY(double, in))
{
    hp_at(out, x, y) = hp_at(in, x, y, 0) + hp_at(in, x, y, 1);
}

HP_KERNEL(in_place, HP_RANGE(x, y), HP_INOUT_ARRAY(double, u))
{
    hp_at(u, x, y) += 1;
}

HP_KERNEL(inner_loop, HP_RANGE(x, y), HP_OUT_ARRAY(double, out), HP_VALUE(int, n))
{
    for (int k = 0; k < n; k++)
        hp_at(out, x, y) = k;
}

HP_KERNEL(straight_floats, HP_RANGE(x, y), HP_OUT_ARRAY(float, out), HP_IN_ARRAY(float, in))
{
    hp_at(out, x, y) = hp_at(in, x, y) / 4;
}

HP_KERNEL(divided_floats, HP_RANGE(x, y), HP_OUT_ARRAY(float, out), HP_IN_ARRAY(float, in))
{
    hp_at(out, x, y) = 4 / hp_at(in, x, y);
}

HP_KERNEL(light_row, HP_RANGE(x), HP_OUT(double, out), HP_IN(double, in))
{
    out[x] = in[x];
}

HP_KERNEL(strided_row, HP_RANGE(x), HP_OUT(double, out), HP_IN(double, in))
{
    out[x] = in[2 * x] + in[2 * x + 1];
}
