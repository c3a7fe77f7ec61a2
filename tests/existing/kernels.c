#include <hipar/kernel.h>

#include "program/model.h"

HP_KERNEL(advance, HP_RANGE(i), HP_INOUT(Model, model))
{
    model->cells->pressure[i] = pressure(model, i);
}

HP_KERNEL(same_names, HP_RANGE(i), HP_OUT(double, out))
{
    out[i] = from_eos(i) + from_tables(i);
}

HP_KERNEL(dialect, HP_RANGE(i), HP_OUT(double, out), HP_IN(double, data))
{
    out[i] = dialect_case(i, (void *)data);
}

HP_KERNEL(globals, HP_RANGE(i), HP_OUT(double, out))
{
    out[i] = from_globals(i);
}

HP_KERNEL(by_table, HP_RANGE(i), HP_OUT(double, out))
{
    out[i] = curves[i % 3](5);
}

HP_KERNEL(by_argument, HP_RANGE(i), HP_OUT(double, out), HP_VALUE(curve, f))
{
    out[i] = f(i) + (f == twice ? 100 : 0);
}

HP_KERNEL(scores, HP_RANGE(i), HP_INOUT(double, tally), HP_INOUT(int, counter), HP_OUT(int, tickets))
{
    score(tally, i % 4);
    tickets[take_ticket(counter)] = 1;
}

HP_KERNEL(virials, HP_RANGE(i), HP_REDUCE_EACH(hp_sum, double, virial, 6), HP_REDUCE(hp_max, int, last))
{
    add_virial(&hp_part_at(virial, 0), i);
    hp_part(last) = hp_max(hp_part(last), i);
}

HP_FUNCTION void count_in(HP_REDUCED_ARRAY(int, bins), int i)
{
    hp_reduce_at(bins, i % 7, 1);
}

HP_KERNEL(histogram, HP_RANGE(i), HP_REDUCE_ARRAY(hp_sum, int, bins))
{
    count_in(hp_pass_reduced(bins), i);
}

HP_KERNEL(row_sums, HP_RANGE(i), HP_VALUE(Model, model), HP_OUT(double, out))
{
    out[i] = model.rows[i] ? model.rows[i][0] + model.rows[i][1] : -1;
}

HP_KERNEL(span_sums, HP_RANGE(i), HP_IN(Span, spans), HP_OUT(double, out))
{
    out[i] = sum_of(spans[i]);
}

HP_KERNEL(doubles, HP_RANGE(i), HP_INOUT(double, x))
{
    x[i] *= 2;
}

HP_KERNEL(mixes, HP_RANGE(i), HP_VALUE(Cells, cells), HP_OUT(double, out))
{
    out[i] = cells.density[i];
}
