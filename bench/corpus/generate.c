/* Writes nests in the corpus's notation, which depend only on their seeds.
 *
 * usage: hipar-bench-generate FILE SEED COUNT */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_INPUTS = 14 };
typedef enum pattern { POINT, STAGGERED, ONE_SIDED, STAR, BOX } pattern;
typedef enum edge { GHOSTS, PERIODIC, CLAMPED } edge;
typedef enum weight { LIGHT, DIVIDES, ROOTS, EXPONENTIALS } weight;

typedef struct reads {
    pattern pattern;
    int axis, reach;
} reads;

typedef struct nest {
    int axes, halo, inputs, outputs;
    const char *type;
    bool is_real, is_round, in_place, has_pointers, is_masked, reduces;
    edge edge;
    weight weight;
    reads reads[MAX_INPUTS];
} nest;

static const char axis_names[] = "xyzw";
static uint64_t state;

static int below(int limit)
{
    uint64_t bits = state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    return (int)((bits ^ bits >> 32) % (uint64_t)limit);
}

/* A value that is listed twice is twice as likely. */
#define ONE_OF(...) ((const int[]){__VA_ARGS__})[below(sizeof((const int[]){__VA_ARGS__}) / sizeof(int))]

static void invent_reads(nest *to)
{
    for (reads *one = to->reads; one < to->reads + to->inputs; one++) {
        /* Real bodies take wide stencils of few of their arrays. */
        one->pattern = (pattern)(one < to->reads + 2 ? ONE_OF(POINT, STAGGERED, ONE_SIDED, STAR, STAR, BOX)
                                                     : ONE_OF(POINT, POINT, POINT, STAGGERED, STAGGERED, ONE_SIDED));
        one->axis = below(to->axes);
        one->reach = one->pattern == POINT       ? 0
                     : one->pattern == STAR      ? ONE_OF(1, 1, 1, 2, 3, 4, 6)
                     : one->pattern == ONE_SIDED ? 2
                                                 : 1;
        one->reach = to->axes == 4 && one->reach > 2 ? 2 : one->reach;
        if (to->edge == GHOSTS && one->reach > to->halo)
            to->halo = one->reach;
    }
}

static nest invent(void)
{
    static const char *const types[] = {"double", "float", "int"};
    nest made = {0};
    const int type = ONE_OF(0, 0, 0, 0, 1, 1, 1, 2);
    made.type = types[type];
    made.is_real = type != 2;
    made.axes = ONE_OF(1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4);
    made.inputs = ONE_OF(1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 11, MAX_INPUTS);
    made.outputs = ONE_OF(1, 1, 1, 1, 2, 2, 3, 5);
    made.is_round = below(3) == 0;
    made.in_place = below(3) == 0;
    made.has_pointers = below(4) == 0;
    made.is_masked = below(8) == 0;
    made.reduces = type == 0 && !made.is_masked && below(5) == 0;
    made.edge = (edge)ONE_OF(GHOSTS, GHOSTS, GHOSTS, GHOSTS, GHOSTS, GHOSTS, PERIODIC, CLAMPED);
    made.weight =
        made.is_real ? (weight)ONE_OF(LIGHT, LIGHT, LIGHT, LIGHT, DIVIDES, DIVIDES, ROOTS, EXPONENTIALS) : LIGHT;
    invent_reads(&made);
    /* Ghosts of four keep the rows of a round grid aligned. */
    if (made.is_round)
        made.halo = (made.halo + 3) / 4 * 4;
    return made;
}

static void write_index(const nest *one, int axis, int offset)
{
    const char name = axis_names[axis];
    if (!offset)
        printf("%c", name);
    else if (one->edge == PERIODIC)
        printf("(%c + 2 * n%c + %d) %% n%c", name, name, offset, name);
    else if (one->edge == CLAMPED)
        printf("hp_clamp(%c + %d, 0, n%c - 1)", name, offset, name);
    else
        printf("%c + %d", name, offset);
}

static void write_element(const nest *one, const char *array, int number, const int *offsets)
{
    printf(one->has_pointers ? "%s%d[" : "AT(%s%d", array, number);
    for (int axis = 0; axis < one->axes; axis++) {
        if (!one->has_pointers)
            printf(", ");
        else if (axis)
            printf(" + (n%c + %d) * (", axis_names[axis - 1], 2 * one->halo);
        write_index(one, axis, offsets[axis]);
        if (one->has_pointers)
            printf(" + %d", one->halo);
    }
    printf("%.*s%s", one->has_pointers ? one->axes - 1 : 0, ")))", one->has_pointers ? "]" : ")");
}

static void write_term(const nest *one, int input, const int *offsets)
{
    const int factor = 1 + below(7);
    printf("\n        %c ", "+-"[below(2)]);
    if (one->is_real)
        printf("(%s)0.%d * ", one->type, factor);
    write_element(one, "in", input, offsets);
}

static void write_input(const nest *one, int input)
{
    const reads how = one->reads[input];
    int offsets[4] = {0};
    printf("    const %s t%d = ", one->type, input);
    write_element(one, "in", input, offsets);
    if (how.pattern == BOX)
        for (int cell = 0; cell < (one->axes == 1 ? 3 : one->axes == 2 ? 9 : 27); cell++)
            write_term(one, input, (const int[]){cell % 3 - 1, cell / 3 % 3 - 1, cell / 9 - 1, 0});
    for (int axis = 0; axis < one->axes && how.pattern != BOX; axis++) {
        for (offsets[axis] = -how.reach; offsets[axis] <= (how.pattern == STAR ? how.reach : 0); offsets[axis]++)
            if (offsets[axis] && (how.pattern == STAR || axis == how.axis))
                write_term(one, input, offsets);
        offsets[axis] = 0;
    }
    puts(";");
}

static void write_arrays(const nest *one, const char *access, const char *name, int count)
{
    printf(", %s(%s, ", access, one->type);
    if (one->has_pointers) {
        printf("FLAT(1");
        for (int axis = 0; axis < one->axes; axis++)
            printf(" * (n%c + %d)", axis_names[axis], 2 * one->halo);
        printf(")");
    } else {
        printf("GRID%d(%d)", one->axes, one->halo);
    }
    for (int i = 0; i < count; i++)
        printf(", %s%d", name, i);
    printf(")");
}

/* A body that does not use an extent must not take it. */
static bool uses_extent(const nest *one, int axis)
{
    bool moves = false;
    for (const reads *how = one->reads; how < one->reads + one->inputs; how++)
        moves |= how->pattern == STAR || (how->pattern == BOX ? axis < 3 : how->pattern != POINT && how->axis == axis);
    return (one->has_pointers && axis < one->axes - 1) || (one->edge != GHOSTS && moves);
}

static void write_output(const nest *one, int output)
{
    static const char *const formulas[] = {[LIGHT] = "S",
                                           [DIVIDES] = "S / (1 + t0 * t0)",
                                           [ROOTS] = "hp_sqrt(1 + S * S) / (2 + t0 * t0)",
                                           [EXPONENTIALS] = "hp_exp(-t0 * t0) * hp_log(2 + S * S)"};
    const int here[4] = {0};
    printf("    const %s s%d = t%d", one->type, output, output % one->inputs);
    for (int input = 0; input < one->inputs; input++)
        if (input != output % one->inputs && (input % one->outputs == output || below(3) == 0))
            printf(" + t%d", input);
    printf(";\n    ");
    write_element(one, "out", output, here);
    printf(" = ");
    if (one->in_place) {
        write_element(one, "out", output, here);
        printf(" / 2 + ");
    }
    for (const char *letter = formulas[one->weight]; *letter; letter++)
        *letter == 'S' ? printf("s%d", output) : putchar(*letter);
    puts(";");
}

static void write_nest(const nest *one, unsigned long seed, int number)
{
    printf("\n%s(seed%lu_%d, %d, %s%s", one->reduces ? "REDUCTION" : "NEST", seed, number, one->axes,
           one->is_round ? "ROUND" : "ODD", one->reduces ? ", sum, double" : "");
    write_arrays(one, one->in_place ? "INOUT" : "OUT", "out", one->outputs);
    write_arrays(one, "IN", "in", one->inputs);
    for (int axis = 0; axis < one->axes; axis++)
        if (uses_extent(one, axis))
            printf(", VALUE(int, n%c, n%c)", axis_names[axis], axis_names[axis]);
    puts(")\n{");
    if (one->is_masked) {
        printf("    if (");
        write_element(one, "in", 0, (const int[4]){0});
        printf(" < (%s)%s)\n        return;\n", one->type, one->is_real ? "0.625" : "8192");
    }
    for (int input = 0; input < one->inputs; input++)
        write_input(one, input);
    for (int output = 0; output < one->outputs; output++)
        write_output(one, output);
    puts(one->reduces ? "    GIVE(sum, s0 * s0);\n}" : "}");
}

static bool read_number(const char *text, unsigned long *number)
{
    char *end;
    *number = strtoul(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end;
}

int main(int argc, char **argv)
{
    unsigned long seed, count;
    if (argc != 4 || !read_number(argv[2], &seed) || !read_number(argv[3], &count)) {
        fputs("usage: hipar-bench-generate FILE SEED COUNT\n", stderr);
        return 2;
    }
    if (!freopen(argv[1], "w", stdout)) {
        perror(argv[1]);
        return EXIT_FAILURE;
    }
    printf("/* Made by hipar-bench-generate from the seed %lu. */\n", seed);
    for (unsigned long number = 0; number < count; number++) {
        state = (uint64_t)seed << 32 | number;
        const nest one = invent();
        write_nest(&one, seed, (int)number);
    }
    if (fclose(stdout) != 0) {
        perror(argv[1]);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
