/* The steps that fill, copy, view and map. */
#include "misuse.h"

static bool blocks(program *p, slip planted)
{
    return planted == IN_A_RECORDING || (!p->is_recording && draw(p, 0, 1));
}

/* Makes a call, or its twin that does not block. */
#define EITHER(p, planted, call, twin, ...) \
    (blocks(p, planted) ? call((p)->queue, __VA_ARGS__) : twin((p)->queue, __VA_ARGS__, HP_NO_WAIT, NULL))

static number host_type(program *p, const field *f, slip planted)
{
    return planted == OTHER_TYPE ? other_than(p, f->type) : f->type;
}

static void *one_number(number type, int value)
{
    void *memory = test_alloc(sizeof(double));
    put(type, memory, 0, value);
    return memory;
}

static void set_cells(field *f, area a, int value)
{
    FOR_CELLS(a, x, y) {
        *cell(f, x, y) = value;
    }
}

/* Cells that follow each other in memory. */
typedef struct run {
    hp_buffer *buffer; /* the field's, or if that has gaps, one row of it */
    area cells;
    size_t offset, bytes;
} run;

/* A slip needs an odd number, which no size divides. */
static run draw_run(program *p, const field *f, slip planted)
{
    area row = f->whole;
    const int y = draw(p, 0, row.count[1] - 1), size = (int)type_of(f->type).bytes;
    row.first[1] += y, row.count[1] = 1;
    run r = {f->buffer, row, 0, 0};
    if (f->has_gaps) {
        CHECK_OK(hp_buffer_view_box(f->buffer, box_of(row, NO_SLIP), &r.buffer));
        held(p, r.buffer);
    }
    const int before = f->has_gaps ? 0 : y * row.count[0];
    const int x = planted == ELEMENTS_FOR_OFFSET ? !(before % 2) : draw(p, 0, row.count[0] - 1);
    const int length = planted == ELEMENTS_FOR_BYTES ? 1 : draw(p, 1, row.count[0] - x);
    r.cells.first[0] += x, r.cells.count[0] = length;
    r.offset = (size_t)(before + x) * (size_t)(planted == ELEMENTS_FOR_OFFSET ? 1 : size);
    r.bytes = (size_t)length * (size_t)(planted == ELEMENTS_FOR_BYTES ? 1 : size);
    return r;
}

hp_status fill_bytes(program *p, slip planted)
{
    field *f = any_field(p);
    const run r = draw_run(p, f, planted);
    const number type = host_type(p, f, planted);
    const int value = draw(p, 0, 9);
    TRY(AS_NUMBERS(type, pattern, one_number(type, value),
                   EITHER(p, planted, hp_buffer_fill, hp_buffer_fill_async, r.buffer, r.offset, r.bytes, pattern,
                          sizeof *pattern)));
    set_cells(f, r.cells, value);
    return HP_OK;
}

static hp_status fill_through(program *p, field *f, area a, hp_buffer *buffer, hp_box box, slip planted)
{
    const number type = host_type(p, f, planted);
    const int value = draw(p, 1, 9);
    TRY(AS_NUMBERS(
        type, pattern, one_number(type, value),
        EITHER(p, planted, hp_buffer_fill_box, hp_buffer_fill_box_async, buffer, box, pattern, sizeof *pattern)));
    set_cells(f, a, value);
    return HP_OK;
}

hp_status fill_box(program *p, slip planted)
{
    field *f = any_field(p);
    const area a = draw_area(p, f, planted);
    return fill_through(p, f, a, f->buffer, box_of(a, planted), planted);
}

static void *counting_from(int start, number type, area a)
{
    void *memory = new_memory();
    for (int i = 0; i < a.count[0] * a.count[1]; i++)
        put(type, memory, i, start + i);
    return memory;
}

static void count_in_model(int start, field *f, area a)
{
    FOR_CELLS(a, x, y) {
        *cell(f, x, y) = start++;
    }
}

hp_status write_bytes(program *p, slip planted)
{
    field *f = any_field(p);
    const run r = draw_run(p, f, planted);
    const number type = host_type(p, f, planted);
    const int start = draw(p, 1, 50);
    TRY(AS_NUMBERS(type, source, counting_from(start, type, r.cells),
                   EITHER(p, planted, hp_buffer_write, hp_buffer_write_async, r.buffer, r.offset, r.bytes, source)));
    count_in_model(start, f, r.cells);
    return HP_OK;
}

hp_status write_box(program *p, slip planted)
{
    field *f = any_field(p);
    const area a = draw_area(p, f, planted);
    const number type = host_type(p, f, planted);
    const int start = draw(p, 1, 50);
    const hp_pitch pitch =
        hp_pitch_of((size_t)a.count[0] * (planted == ELEMENTS_FOR_BYTES ? 1 : type_of(f->type).bytes), 0);
    TRY(AS_NUMBERS(type, source, counting_from(start, type, a),
                   EITHER(p, planted, hp_buffer_write_box, hp_buffer_write_box_async, f->buffer, box_of(a, planted),
                          source, pitch)));
    count_in_model(start, f, a);
    return HP_OK;
}

hp_status read_box(program *p, slip planted)
{
    field *f = any_field(p);
    const area a = draw_area(p, f, planted);
    const number type = host_type(p, f, planted);
    void *memory = new_memory();
    TRY(AS_NUMBERS(type, destination, memory,
                   EITHER(p, planted, hp_buffer_read_box, hp_buffer_read_box_async, f->buffer, box_of(a, planted),
                          destination, HP_PACKED)));
    TRY(hp_queue_wait(p->queue));
    check_cells(f, a, type, memory);
    return HP_OK;
}

static field *source_for(program *p, int to, slip planted)
{
    return &p->fields[planted == OTHER_TYPE    ? OF_OTHER_TYPE
                      : planted == OTHER_SHAPE ? TRANSPOSED
                                               : FIRST + SECOND - to];
}

/* Whole fields, which have no gaps; or else runs. */
hp_status copy_bytes(program *p, slip planted)
{
    const int which = draw(p, FIRST, SECOND);
    field *to = &p->fields[which], *meant = source_for(p, which, NO_SLIP), *from = source_for(p, which, planted);
    const run all = {to->buffer, to->whole, 0, hp_buffer_bytes(to->buffer)};
    const bool is_whole =
        planted == OTHER_SHAPE || (planted == NO_SLIP && !to->has_gaps && !from->has_gaps && draw(p, 0, 1));
    const uint64_t random = p->random;
    const run a = is_whole ? all : draw_run(p, to, planted);
    p->random = random;
    const run b = is_whole ? (run){from->buffer, all.cells, 0, all.bytes} : draw_run(p, from, planted);
    TRY(EITHER(p, planted, hp_buffer_copy, hp_buffer_copy_async, a.buffer, a.offset, b.buffer, b.offset, a.bytes));
    FOR_CELLS(a.cells, x, y) {
        *cell(to, x, y) = *cell(meant, x, y);
    }
    return HP_OK;
}

hp_status copy_box(program *p, slip planted)
{
    const int which = draw(p, FIRST, SECOND);
    field *to = &p->fields[which], *meant = source_for(p, which, NO_SLIP), *from = source_for(p, which, planted);
    const area a = draw_area(p, to, planted);
    area b = planted == OTHER_SHAPE ? from->whole : a;
    b.count[1] -= planted == ONE_TOO_FEW;
    TRY(EITHER(p, planted, hp_buffer_copy_box, hp_buffer_copy_box_async, to->buffer, box_of(a, planted), from->buffer,
               box_of(b, planted)));
    FOR_CELLS(a, x, y) {
        *cell(to, x, y) = *cell(meant, x, y);
    }
    return HP_OK;
}

hp_status fill_shaped_view(program *p, slip planted)
{
    field *f = any_field(p);
    const run r = draw_run(p, f, planted);
    const size_t size = type_of(f->type).bytes;
    const int length = r.cells.count[0];
    hp_buffer *view;
    TRY(hp_buffer_view_shaped(r.buffer, r.offset, planted == OTHER_TYPE ? size / 2 : size,
                              hp_shape_between(1, 1 + length), &view));
    const int first = planted == FROM_ZERO ? 0 : 1;
    return fill_through(p, f, r.cells, held(p, view), hp_box_between(first, first + length), NO_SLIP);
}

hp_status fill_box_view(program *p, slip planted)
{
    field *f = any_field(p);
    const area a = draw_area(p, f, planted);
    const bool keeps_indices = planted == FROM_ZERO || planted == OTHER_SHAPE || draw(p, 0, 1);
    const hp_box box = box_of(a, planted == FROM_ZERO ? NO_SLIP : planted);
    hp_buffer *view;
    TRY(keeps_indices
            ? hp_buffer_view_box_as(f->buffer, box, planted == OTHER_SHAPE ? box_of(a, AXES_SWAPPED) : box, &view)
            : hp_buffer_view_box(f->buffer, box, &view));
    const bool is_from_zero = planted == FROM_ZERO || !keeps_indices;
    return fill_through(p, f, a, held(p, view), box_of(a, is_from_zero ? FROM_ZERO : NO_SLIP), planted);
}

hp_status edit_mapping(program *p, slip planted)
{
    field *f = any_field(p);
    const int value = draw(p, 1, 9);
    void *mapped;
    if (planted == TOO_EARLY)
        TRY(hp_buffer_unmap(p->queue, f->buffer));
    TRY(hp_buffer_map(p->queue, f->buffer, HP_ACCESS_READ_WRITE, &mapped));
    put(f->type, mapped, 1, f->model[0][1] = value);
    const hp_status used =
        planted == STILL_MAPPED ? fill_through(p, f, f->whole, f->buffer, box_of(f->whole, NO_SLIP), NO_SLIP) : HP_OK;
    CHECK_OK(hp_buffer_unmap(p->queue, f->buffer));
    return used;
}

hp_status edit_on_host(program *p, slip planted)
{
    for (field *f = p->fields; f < p->fields + FIELDS; f++) {
        if (!f->array)
            continue;
        if (planted != TOO_EARLY) {
            TRY(hp_buffer_use_on_host(p->queue, f->buffer, HP_ACCESS_READ_WRITE, NULL));
            check_cells(f, f->whole, f->type, f->array);
        }
        put(f->type, f->array, 2, f->model[0][2] += 100);
    }
    return HP_OK;
}
