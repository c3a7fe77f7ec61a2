/* The kernels for populations of the type STORED. */
HP_KERNEL(HP_INSTANCE(start), HP_RANGE(x, y), HP_OUT_ARRAY(STORED, to), HP_VALUE(float, ux), HP_VALUE(float, uy))
{
    for (int q = 0; q < SPEEDS; q++)
        hp_at(to, x, y, q) = hp_stored_as(STORED, equilibrium(q, 0, ux, uy));
}

HP_KERNEL(HP_INSTANCE(advance), HP_RANGE(x, y), HP_OUT_ARRAY(STORED, to), HP_IN_ARRAY(STORED, from), HP_VALUE(flow, f))
{
    float in[SPEEDS], out[SPEEDS];
    for (int q = 0; q < SPEEDS; q++)
        in[q] = hp_float_of(hp_at(from, x - STEP_X(q), y - STEP_Y(q), q));
    collide(out, in, f, (float)(int)x, (float)(int)y);
    for (int q = 0; q < SPEEDS; q++)
        hp_at(to, x, y, q) = hp_stored_as(STORED, out[q]);
}

/* The momentum across the stream. */
HP_KERNEL(HP_INSTANCE(measure), HP_RANGE(x, y), HP_OUT_ARRAY(float, across), HP_IN_ARRAY(STORED, from))
{
    float sum = 0;
    for (int q = 0; q < SPEEDS; q++)
        sum += (float)STEP_Y(q) * hp_float_of(hp_at(from, x, y, q));
    hp_at(across, x, y) = sum;
}

#undef STORED
#undef HP_SUFFIX
