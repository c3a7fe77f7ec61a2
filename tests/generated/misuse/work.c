/* The steps that run kernels. */
#include "misuse.h"

HP_DECLARE_KERNEL(shift_int);
HP_DECLARE_KERNEL(shift_float);
HP_DECLARE_KERNEL(shift_double);
HP_DECLARE_KERNEL(sum_int);
HP_DECLARE_KERNEL(sum_float);
HP_DECLARE_KERNEL(sum_double);
HP_DECLARE_KERNEL(count_rows);

hp_status shift(program *p, slip planted)
{
    static const hp_kernel *const kernels[] = {&shift_int, &shift_float, &shift_double};
    const int which = draw(p, FIRST, SECOND), amount = draw(p, 1, 3);
    field *to = &p->fields[which], *meant = &p->fields[FIRST + SECOND - which];
    const field *from = planted == OTHER_TYPE    ? &p->fields[OF_OTHER_TYPE]
                        : planted == OTHER_SHAPE ? &p->fields[TRANSPOSED]
                        : planted == SAME_BUFFER ? to
                                                 : meant;
    const area a = draw_area(p, to, planted);
    const hp_arg args[] = {hp_arg_of(to->buffer), hp_arg_of(from->buffer),
                           planted == FRACTION ? hp_arg_of(amount - 0.25) : hp_arg_of(amount)};
    TRY(hp_launch_args(p->queue, kernels[to->type], range_of(a, planted), NULL, HP_NO_WAIT, NULL, args,
                       planted == ONE_TOO_FEW ? 2 : 3));
    FOR_CELLS(a, x, y) {
        *cell(to, x, y) = *cell(meant, x, y) + amount;
    }
    return HP_OK;
}

hp_status sum(program *p, slip planted)
{
    static const hp_kernel *const kernels[] = {&sum_int, &sum_float, &sum_double};
    field *f = any_field(p);
    const area a = draw_area(p, f, planted);
    const number kernel = planted == OTHER_TYPE ? other_than(p, f->type) : f->type,
                 type = planted == OTHER_RESULT ? other_than(p, kernel) : kernel;
    const bool waits = draw(p, 0, 1);
    void *memory = test_alloc(sizeof(double));
    TRY(AS_NUMBERS(type, result, memory,
                   hp_launch(p->queue, kernels[kernel], range_of(a, planted), f->buffer,
                             waits ? hp_arg_result(result) : hp_arg_result_async(result))));
    if (!waits)
        TRY(hp_queue_wait(p->queue));
    int expected = 0;
    FOR_CELLS(a, x, y) {
        expected += *cell(f, x, y);
    }
    CHECK_EQ(get(type, memory, 0), expected);
    return HP_OK;
}

static hp_status count_into(program *p, hp_buffer *counts, area a, slip planted)
{
    int found[LONGEST];
    if (planted != TOO_EARLY)
        TRY(hp_buffer_fill_async(p->queue, counts, 0, hp_buffer_bytes(counts), "", 1, HP_NO_WAIT, NULL));
    TRY(hp_launch(p->queue, &count_rows, range_of(a, planted), counts));
    TRY(hp_buffer_read(p->queue, counts, 0, hp_buffer_bytes(counts), (void *)found));
    for (int y = 0; y < a.count[1]; y++)
        CHECK_EQ(found[y], a.count[0]);
    return HP_OK;
}

/* The counts are a temporary, whose memory the next one may get. */
hp_status count(program *p, slip planted)
{
    const area a = any_field(p)->whole;
    hp_buffer *counts;
    TRY(hp_buffer_create_typed(p->queue, type_of(planted == OTHER_TYPE ? FLOAT : INT),
                               hp_shape_between(a.first[1], a.first[1] + a.count[1]), NULL, &counts));
    const hp_status status = count_into(p, counts, a, planted);
    hp_buffer_destroy(counts);
    return status;
}

static int source_index(hp_ghost_rule rule, int index, int first, int length)
{
    if (index >= first && index < first + length)
        return index;
    return (index < first) == (rule == HP_GHOSTS_PERIODIC) ? first + length - 1 : first;
}

hp_status fill_ghosts(program *p, slip planted)
{
    field *f = any_field(p);
    const hp_ghost_rule rules[] = {draw(p, 0, 1) ? HP_GHOSTS_PERIODIC : HP_GHOSTS_CLAMPED,
                                   draw(p, 0, 1) ? HP_GHOSTS_PERIODIC : HP_GHOSTS_REFLECTED};
    hp_faces faces = {0};
    area inner = f->whole;
    for (int d = 0; d < 2; d++) {
        inner.first[d] += 1, inner.count[d] -= 2;
        faces.low[d].rule = faces.high[d].rule = rules[d];
    }
    if (planted == NO_RULE)
        (draw(p, 0, 1) ? faces.low : faces.high)[draw(p, 0, 1)] = faces.all;
    area given = inner;
    given.count[0] += planted == ONE_TOO_MANY ? 2 : 0;
    TRY(hp_ghosts_fill(p->queue, f->buffer, box_of(given, planted), &faces));
    FOR_CELLS(f->whole, x, y) {
        *cell(f, x, y) = *cell(f, source_index(rules[0], x, inner.first[0], inner.count[0]),
                               source_index(rules[1], y, inner.first[1], inner.count[1]));
    }
    return HP_OK;
}

static hp_buffer *view_of(program *p, const field *f, area a)
{
    hp_buffer *view;
    CHECK_OK(
        hp_buffer_view_box_as(f->buffer, box_of(a, NO_SLIP), box_of(a, draw(p, 0, 1) ? FROM_ZERO : NO_SLIP), &view));
    return held(p, view);
}

static void swap_with_previous(int *number_at)
{
    const int moved = number_at[0];
    number_at[0] = number_at[-1];
    number_at[-1] = moved;
}

hp_status sort_row(program *p, slip planted)
{
    field *keys = &p->fields[draw(p, FIRST, SECOND)], *values = &p->fields[OF_OTHER_TYPE];
    area row = keys->whole;
    row.first[1] += draw(p, 0, row.count[1] - 1), row.count[1] = 1;
    const area column = {{row.first[0], keys->whole.first[1]}, {1, keys->whole.count[1]}};
    const area of_keys = planted == AXES_SWAPPED ? column : row;
    area of_values = of_keys;
    of_values.count[0] -= planted == ONE_TOO_FEW;
    hp_buffer *key_view = view_of(p, keys, of_keys);
    if (planted == OTHER_TYPE) {
        CHECK_OK(hp_buffer_view_shaped(key_view, 0, 1, hp_shape_of(hp_buffer_bytes(key_view)), &key_view));
        held(p, key_view);
    }
    TRY(hp_keys_sort(p->queue, key_view, view_of(p, planted == SAME_BUFFER ? keys : values, of_values), NULL));
    int *const key = cell(keys, row.first[0], row.first[1]), *const value = cell(values, row.first[0], row.first[1]);
    for (int end = 1; end < row.count[0]; end++)
        for (int i = end; i && key[i] < key[i - 1]; i--)
            swap_with_previous(key + i), swap_with_previous(value + i);
    return HP_OK;
}
