/* Random sequences of host calls over a few fields, beside a serial model of what the caller means.
 *
 * A step makes its calls, and changes the model only if they succeed. Given a slip, it makes them wrongly, but its
 * model is still what was meant. So a slip that is taken in silence shows when the fields are compared. Every slip is
 * one that the arguments can betray: a box that is wrong but fits is simply another program. */
#ifndef GENERATED_MISUSE_H
#define GENERATED_MISUSE_H

#include "test.h"

enum { LONGEST = 9, MOST_HANDLES = 256 };

typedef enum number { INT, FLOAT, DOUBLE, NUMBERS } number;

/* FIRST and SECOND are alike. The others differ from them only as their names say. */
enum { FIRST, SECOND, OF_OTHER_TYPE, TRANSPOSED, FIELDS };

typedef enum slip {
    NO_SLIP,
    OTHER_TYPE,
    OTHER_RESULT,
    OTHER_SHAPE,
    SAME_BUFFER,
    FRACTION,
    ELEMENTS_FOR_BYTES,
    ELEMENTS_FOR_OFFSET,
    ONE_TOO_FEW,
    NO_RULE,
    TOO_EARLY,
    STILL_MAPPED,
    IN_A_RECORDING,
    /* In a box or a range: */
    FROM_ZERO,
    ONE_TOO_MANY,
    AXES_SWAPPED,
    AXIS_LEFT_OUT,
    UNSIGNED_FIRST,
    REAL_END,
    SLIPS
} slip;

typedef struct area {
    int first[2], count[2];
} area;

typedef struct field {
    hp_buffer *buffer;
    number type;
    area whole;
    bool has_gaps;
    void *array; /* NULL unless it is a mirror */
    int model[LONGEST][LONGEST];
} field;

typedef struct program {
    hp_queue *queue;
    uint64_t random;
    bool is_recording;
    field fields[FIELDS];
    int handle_count;
    hp_buffer *handles[MOST_HANDLES];
} program;

typedef hp_status step(program *p, slip planted);

#define TRY(call) \
    do { \
        const hp_status tried = (call); \
        if (tried != HP_OK) \
            return tried; \
    } while (0)

/* clang-format off */
#define FOR_CELLS(a, x, y) \
    for (int y = (a).first[1]; y < (a).first[1] + (a).count[1]; y++) \
        for (int x = (a).first[0]; x < (a).first[0] + (a).count[0]; x++)
/* clang-format on */

/* Makes a call in which `name` points to `memory` as that type of number. */
#define AS_NUMBERS(type, name, memory, ...) \
    __extension__({ \
        hp_status made; \
        if ((type) == INT) { \
            int *name = memory; \
            made = __VA_ARGS__; \
        } else if ((type) == FLOAT) { \
            float *name = memory; \
            made = __VA_ARGS__; \
        } else { \
            double *name = memory; \
            made = __VA_ARGS__; \
        } \
        made; \
    })

/* ---- fields.c ---- */

/** From `low` to `high`, both included. */
int draw(program *p, int low, int high);

/** Makes the fields, each as a buffer, a mirror or a view. */
void begin_program(program *p);
/** Takes a program, and may be called again. */
void end_program(void *context);
/** Gives the handle back. It lasts until the program ends. */
hp_buffer *held(program *p, hp_buffer *buffer);

hp_type type_of(number type);
number other_than(program *p, number type);
field *any_field(program *p);
int *cell(field *f, int x, int y);

void put(number type, void *memory, int index, int value);
double get(number type, const void *memory, int index);
/** Room for any field, even with a slip, which lasts until the test ends. */
void *new_memory(void);

/** A part of the field. It is the whole where only that would show the slip. */
area draw_area(program *p, const field *f, slip planted);
area with_slip(area a, slip planted);
hp_box box_of(area a, slip planted);
hp_range range_of(area a, slip planted);

/** `memory` holds the area's cells, packed. */
void check_cells(field *f, area a, number type, const void *memory);

/* ---- moves.c ---- */

step fill_bytes, fill_box, write_bytes, write_box, read_box, copy_bytes, copy_box, fill_shaped_view, fill_box_view,
    edit_mapping, edit_on_host;

/* ---- work.c ---- */

step shift, sum, count, fill_ghosts, sort_row;

#endif
