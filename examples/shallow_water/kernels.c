/* The depth lies on cells. Each velocity lies on the faces that it crosses, so u(i, j) is on the low side of h(i, j).
 */
#include <hipar/kernel.h>

#define STATE HP_IN_ARRAY(double, h), HP_IN_ARRAY(double, u), HP_IN_ARRAY(double, v)
#define H(di, dj) hp_at(h, i + (di), j + (dj))
#define U(di, dj) hp_at(u, i + (di), j + (dj))
#define V(di, dj) hp_at(v, i + (di), j + (dj))

/* Lengths are in cells, and gravity is one. Two cells compute their shared flux alike, so no water is lost. */
HP_KERNEL(rate_of_h, HP_RANGE(i, j), HP_OUT_ARRAY(double, rate), STATE)
{
    const double west = U(0, 0) * (H(-1, 0) + H(0, 0)), east = U(1, 0) * (H(0, 0) + H(1, 0));
    const double south = V(0, 0) * (H(0, -1) + H(0, 0)), north = V(0, 1) * (H(0, 0) + H(0, 1));
    hp_at(rate, i, j) = (west - east + south - north) / 2;
}

HP_KERNEL(rate_of_u, HP_RANGE(i, j), HP_OUT_ARRAY(double, rate), STATE)
{
    const double across = (V(-1, 0) + V(0, 0) + V(-1, 1) + V(0, 1)) / 4;
    hp_at(rate, i, j) = H(-1, 0) - H(0, 0) - (U(0, 0) * (U(1, 0) - U(-1, 0)) + across * (U(0, 1) - U(0, -1))) / 2;
}

HP_KERNEL(rate_of_v, HP_RANGE(i, j), HP_OUT_ARRAY(double, rate), STATE)
{
    const double across = (U(0, -1) + U(0, 0) + U(1, -1) + U(1, 0)) / 4;
    hp_at(rate, i, j) = H(0, -1) - H(0, 0) - (V(0, 0) * (V(0, 1) - V(0, -1)) + across * (V(1, 0) - V(-1, 0))) / 2;
}

/* Any stage of a Runge-Kutta step. The three states may be one array. */
HP_KERNEL(advance, HP_RANGE(i, j), HP_OUT_ARRAY_ALIASED(double, next), HP_IN_ARRAY_ALIASED(double, start),
          HP_IN_ARRAY_ALIASED(double, latest), HP_IN_ARRAY(double, rate), HP_VALUE(double, share), HP_VALUE(double, dt))
{
    const double old = hp_at(start, i, j);
    hp_at(next, i, j) = old + share * (hp_at(latest, i, j) + dt * hp_at(rate, i, j) - old);
}
