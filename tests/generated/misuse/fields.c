/* The fields of a program, and their model. */
#include "misuse.h"

int draw(program *p, int low, int high)
{
    p->random = p->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return low + (int)((p->random >> 33) % (uint64_t)(high - low + 1));
}

hp_buffer *held(program *p, hp_buffer *buffer)
{
    CHECK(p->handle_count < MOST_HANDLES);
    return p->handles[p->handle_count++] = buffer;
}

hp_type type_of(number type)
{
    return type == INT ? hp_type_of(int) : type == FLOAT ? hp_type_of(float) : hp_type_of(double);
}

number other_than(program *p, number type)
{
    return (number)(((int)type + draw(p, 1, NUMBERS - 1)) % NUMBERS);
}

field *any_field(program *p)
{
    return &p->fields[draw(p, 0, FIELDS - 1)];
}

int *cell(field *f, int x, int y)
{
    return &f->model[y - f->whole.first[1]][x - f->whole.first[0]];
}

void put(number type, void *memory, int index, int value)
{
    if (type == INT)
        ((int *)memory)[index] = value;
    else if (type == FLOAT)
        ((float *)memory)[index] = (float)value;
    else
        ((double *)memory)[index] = value;
}

double get(number type, const void *memory, int index)
{
    if (type == INT)
        return ((const int *)memory)[index];
    return type == FLOAT ? ((const float *)memory)[index] : ((const double *)memory)[index];
}

void *new_memory(void)
{
    return test_alloc(sizeof(double[LONGEST + 1][LONGEST + 1]));
}

area draw_area(program *p, const field *f, slip planted)
{
    area a = f->whole;
    for (int d = 0; d < 2 && planted < FROM_ZERO && planted != OTHER_SHAPE; d++) {
        a.count[d] = draw(p, 1, f->whole.count[d]);
        a.first[d] += draw(p, 0, f->whole.count[d] - a.count[d]);
    }
    return a;
}

area with_slip(area a, slip planted)
{
    if (planted == FROM_ZERO)
        return (area){{0, 0}, {a.count[0], a.count[1]}};
    if (planted == AXES_SWAPPED)
        return (area){{a.first[1], a.first[0]}, {a.count[1], a.count[0]}};
    a.count[(a.count[0] + a.count[1]) % 2] += planted == ONE_TOO_MANY;
    return a;
}

#define RETURN_BETWEEN(form, a, planted) \
    const area given = with_slip(a, planted); \
    const int x = given.first[0], x_end = x + given.count[0], y = given.first[1], y_end = y + given.count[1]; \
    if ((planted) == AXIS_LEFT_OUT) \
        return form(x, x_end); \
    if ((planted) == UNSIGNED_FIRST) \
        return form((unsigned)x, x_end, (unsigned)y, y_end); \
    return (planted) == REAL_END ? form(x, x_end - 1e-9, y, y_end) : form(x, x_end, y, y_end)

hp_box box_of(area a, slip planted)
{
    RETURN_BETWEEN(hp_box_between, a, planted);
}

hp_range range_of(area a, slip planted)
{
    RETURN_BETWEEN(hp_between, a, planted);
}

void check_cells(field *f, area a, number type, const void *memory)
{
    int index = 0;
    FOR_CELLS(a, x, y) {
        const double found = get(type, memory, index++);
        if (found != *cell(f, x, y))
            FAIL("cell (%d, %d) is %g, and should be %d", x, y, found, *cell(f, x, y));
    }
}

static hp_shape shape_of(area a)
{
    return hp_shape_between(a.first[0], a.first[0] + a.count[0], a.first[1], a.first[1] + a.count[1]);
}

static void make_field(program *p, field *f, number type, area whole)
{
    enum { BUFFER, MIRROR, TYPED_BYTES, INNER_BOX };
    const int kind = draw(p, BUFFER, INNER_BOX);
    const hp_type own = type_of(type);
    const hp_box box = box_of(whole, NO_SLIP);
    const area wider = {{whole.first[0] - 1, whole.first[1]}, {whole.count[0] + 3, whole.count[1]}};
    void *const values = new_memory();
    hp_buffer *parent;
    *f = (field){.type = type, .whole = whole, .has_gaps = kind == INNER_BOX, .array = kind == MIRROR ? values : NULL};
    int cells = 0;
    FOR_CELLS(whole, x, y) {
        put(type, values, cells++, *cell(f, x, y) = draw(p, 1, 99));
    }
    if (kind == MIRROR) {
        CHECK_OK(hp_buffer_create_mirror(p->queue, own, shape_of(whole), values, NULL, &f->buffer));
    } else if (kind == TYPED_BYTES) {
        CHECK_OK(hp_buffer_create_from(p->queue, (size_t)cells * own.bytes, values, NULL, &parent));
        CHECK_OK(hp_buffer_view_typed(held(p, parent), 0, own, shape_of(whole), &f->buffer));
    } else {
        CHECK_OK(hp_buffer_create_typed(p->queue, own, shape_of(kind == BUFFER ? whole : wider), NULL, &parent));
        f->buffer = parent;
        if (kind == INNER_BOX)
            CHECK_OK(hp_buffer_view_box_as(held(p, parent), box, box, &f->buffer));
        CHECK_OK(hp_buffer_write_box(p->queue, f->buffer, box, values, HP_PACKED));
    }
    held(p, f->buffer);
}

void begin_program(program *p)
{
    static const int origins[] = {-2, -1, 0, 1, 20};
    const number type = (number)draw(p, 0, NUMBERS - 1);
    area whole;
    for (int d = 0; d < 2; d++)
        whole.first[d] = origins[draw(p, 0, 4)], whole.count[d] = draw(p, 4, LONGEST - 1);
    whole.count[0] += whole.count[0] == whole.count[1];
    make_field(p, &p->fields[FIRST], type, whole);
    make_field(p, &p->fields[SECOND], type, whole);
    make_field(p, &p->fields[OF_OTHER_TYPE], other_than(p, type), whole);
    make_field(p, &p->fields[TRANSPOSED], type, with_slip(whole, AXES_SWAPPED));
}

void end_program(void *context)
{
    program *p = context;
    while (p->handle_count)
        hp_buffer_destroy(p->handles[--p->handle_count]);
}
