/* Writes a chain as one kernel, in the kernel language. Shapes and ranges are constants, and the bodies are the user's
 * own: each is only given another pointer and shape for an array that lies in a window. detail/fusing.h has the macros.
 */
#include "chain.h"

#include <inttypes.h>

enum { MOST_NAME_LENGTH = 100, MOST_UNROLLED_SIZE = 800 };

typedef struct writer {
    hpi_build *arena;
    const hpi_chain *chain;
    hpi_list text;
    const char *name;
} writer;

#define FORMAT(...) hpi_build_format(w->arena, __VA_ARGS__)
#define SAY(...) HPI_LIST_ADD(w->arena, &w->text, FORMAT(__VA_ARGS__))

static const hpi_label *label_of(const hpi_loop *loop, size_t argument)
{
    return &loop->step->kernel->labels[loop->step->kernel->takers[argument]];
}

static bool is_result(const hpi_loop *loop, size_t argument)
{
    return hpi_parameter_of(loop->step->kernel, argument)->flags & HPI_ONE_RESULT;
}

/* An argument has the name that reports should give, and a number. */
static const char *array_name(writer *w, int n)
{
    const hpi_array *array = &w->chain->arrays[n];
    return FORMAT("%s_hpi%d", label_of(&w->chain->loops[array->loop], (size_t)array->argument)->name, n);
}

/* Several chains may stand in one source. */
static const char *type_name(writer *w, int n)
{
    return FORMAT("hpi_type_in_%s_hpi%d", w->name, n);
}

/* ---- Boxes of cells ---- */

typedef struct box {
    hpi_span along[HP_MAX_RANK];
} box;

static box box_of(const hpi_bounds *bounds)
{
    box b;
    for (int d = 0; d < HP_MAX_RANK; d++)
        b.along[d] = (hpi_span){bounds->first[d], bounds->first[d] + bounds->count[d] - 1};
    return b;
}

static box joined(box a, box b, bool is_hull)
{
    for (int d = 0; d < HP_MAX_RANK; d++)
        a.along[d] =
            is_hull ? (hpi_span){hpi_min(a.along[d].low, b.along[d].low), hpi_max(a.along[d].high, b.along[d].high)}
                    : (hpi_span){hpi_max(a.along[d].low, b.along[d].low), hpi_min(a.along[d].high, b.along[d].high)};
    return a;
}

/* Whether the cell lies in a box, given that it lies in `known`. */
static const char *inside(writer *w, box b, box known)
{
    const char *test = "1";
    for (int d = 0; d < w->chain->axes; d++) {
        if (b.along[d].low > known.along[d].low)
            test = FORMAT("%s && hpi_at%d >= %" PRId64, test, d, b.along[d].low);
        if (b.along[d].high < known.along[d].high)
            test = FORMAT("%s && hpi_at%d <= %" PRId64, test, d, b.along[d].high);
    }
    return test;
}

static int64_t widest(const hpi_chain *chain, int d)
{
    int64_t most = 0;
    for (int j = 0; j < chain->loop_count; j++)
        most = hpi_max(most, chain->loops[j].halo[d].high - chain->loops[j].halo[d].low);
    return chain->tile[d] + most;
}

/* A phase over the cells of the tile and a halo that lie in `clip`. */
typedef struct phase {
    const hpi_span *halo;
    box clip;
    bool ends_in_barrier;
    int size;          /* of its bodies */
    size_t first_line; /* of what a cell does */
} phase;

static phase open_phase(const writer *w, const hpi_span *halo, box clip, bool ends_in_barrier, int size)
{
    return (phase){halo, clip, ends_in_barrier, size, w->text.count};
}

static void wrap_for_cpu(writer *w, const phase *p, const char *body)
{
    const char *counts = "", *cell = "";
    for (int d = 0; d < HPI_TILE_AXES; d++) {
        SAY("const int64_t hpi_from%d = hp_max(hpi_tile%d + %" PRId64 ", %" PRId64 ");\n", d, d, p->halo[d].low,
            p->clip.along[d].low);
        counts = FORMAT("%s, (int)(hp_min(hpi_tile%d + %" PRId64 ", %" PRId64 ") - hpi_from%d)", counts, d,
                        w->chain->tile[d] + p->halo[d].high, p->clip.along[d].high + 1, d);
        cell = FORMAT("%sHPI_UNUSED const int64_t hpi_at%d = hpi_from%d + hpi_step%d;\n", cell, d, d, d);
    }
    SAY("hp_for_each_3d%s(hpi_g, hpi_step0, hpi_step1, hpi_step2%s) {\n%s%s}\n", p->ends_in_barrier ? "" : "_nowait",
        counts, cell, body);
}

/* Each phase has the counts of the largest, which fill whole waves. An item takes a column along z, whose cells share
 * their loads where it is whole. */
static void wrap_for_gpu(writer *w, const phase *p, const char *body)
{
    const hpi_chain *chain = w->chain;
    const int64_t height = chain->tile[2] + p->halo[2].high - p->halo[2].low;
    const hpi_span *clip = p->clip.along;
    SAY("hp_for_each_2d%s(hpi_g, hpi_step0, hpi_step1, %" PRId64 ", %" PRId64 ") {\n",
        p->ends_in_barrier ? "" : "_nowait", widest(chain, 0), widest(chain, 1));
    const char *test = "1";
    for (int d = 0; d < 2; d++) {
        SAY("HPI_UNUSED const int64_t hpi_at%d = (int)hpi_tile%d + %" PRId64 " + hpi_step%d;\n", d, d, p->halo[d].low,
            d);
        test = FORMAT("%s && hpi_step%d < %" PRId64 " && hpi_at%d >= %" PRId64 " && hpi_at%d <= %" PRId64, test, d,
                      chain->tile[d] + p->halo[d].high - p->halo[d].low, d, clip[d].low, d, clip[d].high);
    }
    SAY("const int64_t hpi_bottom = hpi_tile2 + %" PRId64 ";\nif (%s) {\n", p->halo[2].low, test);
    if (height > 1 && height * p->size <= MOST_UNROLLED_SIZE)
        SAY("if (hpi_bottom >= %" PRId64 " && hpi_bottom <= %" PRId64
            ") {\nHP_UNROLL for (int hpi_step2 = 0; hpi_step2 < %" PRId64
            "; hpi_step2++) {\nconst int64_t hpi_at2 = hpi_bottom + hpi_step2;\n%s} } else\n",
            clip[2].low, clip[2].high - height + 1, height, body);
    if (chain->axes < 3)
        SAY("{\n%s}\n} }\n", body);
    else
        SAY("{ HPI_NO_UNROLL for (int64_t hpi_at2 = hp_max(hpi_bottom, %" PRId64
            "); hpi_at2 < hp_min(hpi_bottom + %" PRId64 ", %" PRId64 "); hpi_at2++) {\n%s} }\n} }\n",
            clip[2].low, height, clip[2].high + 1, body);
}

static void close_phase(writer *w, const phase *p)
{
    const char *body = "";
    for (size_t i = p->first_line; i < w->text.count; i++)
        body = FORMAT("%s%s", body, w->text.items[i]);
    w->text.count = p->first_line;
    SAY("{\n");
    (w->chain->is_for_cpu ? wrap_for_cpu : wrap_for_gpu)(w, p, body);
    SAY("}\n");
}

/* ---- Arrays ---- */

static void get_pitches(const hpi_array *array, int64_t out[HP_MAX_RANK])
{
    const hp_shape *s = &array->shape;
    memcpy(out,
           (int64_t[]){(int64_t)array->element_bytes, s->row_bytes, s->slice_bytes, s->outer_bytes[0],
                       s->outer_bytes[1], s->outer_bytes[2]},
           HP_MAX_RANK * sizeof *out);
}

/* Declares `name` as index zero of an array whose first element is at `data`, and its shape. */
static void declare_array(writer *w, int n, const char *name, const char *data, const int64_t *c, const int64_t *p,
                          const char *const *o)
{
    const hpi_array *array = &w->chain->arrays[n];
    const char *shift = "0";
    for (int a = 0; a < HP_MAX_RANK; a++)
        shift = FORMAT("%s + (int64_t)(%s) * %" PRId64, shift, o[a], p[a]);
    SAY("HPI_UNUSED %s *const %s = (%s *)((const char *)%s - (%s));\n", type_name(w, n), name, type_name(w, n), data,
        shift);
    SAY("HPI_FUSED_SHAPE(%s_shape, %" PRId64 ", %" PRId64 ", %" PRId64 ", %" PRId64 ", %" PRId64 ", {%" PRId64
        ", %" PRId64 ", %" PRId64 "}, {%" PRId64 ", %" PRId64 ", %" PRId64 "}, {%s, %s, %s, %s, %s, %s}, %d);\n",
        name, c[0], c[1], c[2], p[1], p[2], c[3], c[4], c[5], p[3], p[4], p[5], o[0], o[1], o[2], o[3], o[4], o[5],
        array->shape.rank);
}

static void declare_memory(writer *w, int n)
{
    const hpi_array *array = &w->chain->arrays[n];
    const hpi_bounds bounds = hpi_bounds_of_shape(&array->shape);
    int64_t pitches[HP_MAX_RANK];
    const char *origin[HP_MAX_RANK];
    get_pitches(array, pitches);
    for (int a = 0; a < HP_MAX_RANK; a++)
        origin[a] = FORMAT("%" PRId64, bounds.first[a]);
    declare_array(w, n, FORMAT("hpi_memory%d", n), array_name(w, n), bounds.count, pitches, origin);
}

static void declare_window(writer *w, int n)
{
    const hpi_chain *chain = w->chain;
    const hpi_array *array = &chain->arrays[n];
    int64_t counts[HP_MAX_RANK], pitches[HP_MAX_RANK], length = 1;
    const char *origin[HP_MAX_RANK];
    for (int a = 0; a < HP_MAX_RANK; a++) {
        const int d = array->index[a];
        pitches[a] = length * (int64_t)array->element_bytes;
        length *= counts[a] = hpi_window_length(chain, array, a);
        origin[a] = d >= 0 ? FORMAT("hpi_tile%d + %" PRId64, d, chain->loops[array->writer].halo[d].low)
                           : FORMAT("%" PRId64, array->fields[a].low);
    }
    SAY("hp_local %s window_of_%s[%" PRId64 "];\n", type_name(w, n), array_name(w, n), length);
    declare_array(w, n, FORMAT("hpi_window%d", n), FORMAT("window_of_%s", array_name(w, n)), counts, pitches, origin);
}

/* Copies each field of the cell into the window, or else out of it. */
static void for_each_field(writer *w, int n, bool loads)
{
    const hpi_array *array = &w->chain->arrays[n];
    for (int64_t field = 0; field < hpi_field_count(array); field++) {
        const char *at = "";
        int64_t rest = field;
        for (int a = 0; a < HP_MAX_RANK; a++) {
            const int64_t length = array->index[a] >= 0 ? 1 : array->fields[a].high - array->fields[a].low + 1;
            at = array->index[a] >= 0 ? FORMAT("%s, hpi_at%d", at, array->index[a])
                                      : FORMAT("%s, %" PRId64, at, array->fields[a].low + rest % length);
            rest /= length;
        }
        SAY(loads ? "HPI_PRELOAD(hp_at((hpi_window%d, hpi_window%d_shape)%s), hp_at((hpi_memory%d, "
                    "hpi_memory%d_shape)%s));\n"
                  : "hp_at((hpi_memory%d, hpi_memory%d_shape)%s) = hp_at((hpi_window%d, hpi_window%d_shape)%s);\n",
            n, n, at, n, n, at);
    }
}

/* The cells whose elements later loops may read, as far as the array has them. */
static box cells_read(const hpi_chain *chain, int n)
{
    const hpi_array *array = &chain->arrays[n];
    const hpi_bounds bounds = hpi_bounds_of_shape(&array->shape);
    box all = box_of(hpi_range_of(&chain->loops[array->writer])), held = all;
    for (const hpi_loop *loop = chain->loops + array->writer + 1; loop < chain->loops + chain->loop_count; loop++) {
        box own = box_of(hpi_range_of(loop));
        for (int d = 0; d < chain->axes && loop->touches[n].flags; d++)
            own.along[d].low += loop->touches[n].reach[d].low, own.along[d].high += loop->touches[n].reach[d].high;
        all = loop->touches[n].flags ? joined(all, own, true) : all;
    }
    for (int a = 0; a < HP_MAX_RANK; a++)
        if (array->index[a] >= 0)
            held.along[array->index[a]] = box_of(&bounds).along[a];
    return joined(all, held, false);
}

/* A CPU would test each cell of the window in turn, so it takes the cells outside a box as two slabs for each axis. */
static void preload_slabs(writer *w, int n, box rest, box stored)
{
    for (int d = w->chain->axes - 1; d >= 0; d--) {
        const hpi_span all = rest.along[d], own = stored.along[d],
                       sides[] = {{all.low, hpi_min(all.high, own.low - 1)},
                                  {hpi_max(all.low, own.high + 1), all.high}};
        for (int side = 0; side < 2; side++) {
            rest.along[d] = sides[side];
            if (sides[side].low > sides[side].high)
                continue;
            const phase p = open_phase(w, w->chain->loops[w->chain->arrays[n].writer].halo, rest, false, 0);
            for_each_field(w, n, true);
            close_phase(w, &p);
        }
        rest.along[d] = (hpi_span){hpi_max(all.low, own.low), hpi_min(all.high, own.high)};
    }
}

/* What the writer does not store is what memory held. Where it stores all of its own cells, that is only outside its
 * range. */
static void preload(writer *w, int n)
{
    const hpi_chain *chain = w->chain;
    const hpi_array *array = &chain->arrays[n];
    const hpi_loop *loop = &chain->loops[array->writer];
    const box read = cells_read(chain, n), stored = box_of(hpi_range_of(loop));
    const char *is_stored = array->is_covered ? inside(w, stored, read) : "0",
               *is_inner = array->is_covered ? "1" : "0";
    if (strcmp(is_stored, "1") == 0)
        return;
    if (chain->is_for_cpu && array->is_covered) {
        preload_slabs(w, n, read, stored);
        return;
    }
    for (int d = 0; d < chain->axes; d++)
        is_inner = FORMAT("%s && hpi_tile%d >= %" PRId64 " && hpi_tile%d <= %" PRId64, is_inner, d,
                          stored.along[d].low - loop->halo[d].low, d,
                          stored.along[d].high - loop->halo[d].high - chain->tile[d] + 1);
    SAY("if (!(%s))\n", is_inner);
    const phase p = open_phase(w, loop->halo, read, !array->is_covered, MOST_UNROLLED_SIZE);
    SAY("if (!(%s)) {\n", is_stored);
    for_each_field(w, n, true);
    SAY("}\n");
    close_phase(w, &p);
}

static void write_back(writer *w, int n)
{
    static const hpi_span none[HPI_TILE_AXES];
    const hpi_array *array = &w->chain->arrays[n];
    const phase p = open_phase(w, none, box_of(hpi_range_of(&w->chain->loops[array->writer])), false,
                               4 * (int)hpi_field_count(array));
    for_each_field(w, n, false);
    close_phase(w, &p);
}

/* ---- Loops ---- */

static void call_body(writer *w, int j)
{
    const hpi_loop *loop = &w->chain->loops[j];
    const hpi_loaded *kernel = loop->step->kernel;
    const char *given = "", *cells = "", *after = "";
    SAY("{\nHPI_UNUSED hpi_partial_%s hpi_own;\n", kernel->name);
    for (int d = 0; d < HP_MAX_RANK; d++)
        given = d < w->chain->axes ? FORMAT("%s, hpi_at%d", given, d) : FORMAT("%s, 0", given);
    for (size_t i = 0; i < loop->step->count; i++) {
        const char *name = label_of(loop, i)->name;
        const int n = loop->arrays[i];
        const char *array = n < 0 ? "" : FORMAT(w->chain->arrays[n].has_window ? "hpi_window%d" : "hpi_memory%d", n);
        if (is_result(loop, i)) {
            SAY("hpi_own.%s[0] = hp_part(hpi_result%d_%zu);\n", name, j, i);
            after = FORMAT("%shp_part(hpi_result%d_%zu) = hpi_own.%s[0];\n", after, j, i, name);
            cells = FORMAT("%s, hpi_own.%s", cells, name);
        } else if (n < 0) {
            given = FORMAT("%s, hpi_value%d_%zu", given, j, i);
        } else {
            given = FORMAT("%s, HPI_AS_PARAMETER(%s, %s, %s)", given, kernel->name, name, array);
            given = hpi_is_array(kernel, hpi_parameter_of(kernel, i)) ? FORMAT("%s, %s_shape", given, array) : given;
        }
    }
    SAY("HPI_RUN_BODY(%s, hpi_own, (%s)%s);\n%s}\n", kernel->name, cells, given, after);
}

/* Cells that all the loops have get code with no test, in which the bodies share their loads. */
static void call_bodies(writer *w, int first, int end, box known)
{
    box all = known;
    for (int j = first; j < end; j++)
        all = joined(all, box_of(hpi_range_of(&w->chain->loops[j])), false);
    const char *is_in_all = inside(w, all, known);
    SAY("if (%s) {\n", is_in_all);
    for (int j = first; j < end; j++)
        call_body(w, j);
    SAY("} else {\n");
    for (int j = first; j < end && strcmp(is_in_all, "1") != 0; j++) {
        SAY("if (%s)\n", inside(w, box_of(hpi_range_of(&w->chain->loops[j])), known));
        call_body(w, j);
    }
    SAY("}\n");
}

static void write_phases(writer *w)
{
    const hpi_chain *chain = w->chain;
    bool writes_back = false;
    for (int d = 0; d < HPI_TILE_AXES; d++)
        SAY("const int64_t hpi_tile%d = %" PRId64 " + (int)hp_group_id(hpi_g, %d) * %d;\n", d, chain->range.first[d], d,
            chain->tile[d]);
    for (int n = 0; n < chain->array_count; n++)
        if (chain->arrays[n].has_window) {
            declare_window(w, n);
            preload(w, n);
            writes_back |= !chain->arrays[n].is_dead;
        }
    for (int first = 0, end; first < chain->loop_count; first = end) {
        box all = box_of(hpi_range_of(&chain->loops[first]));
        for (end = first + 1; end < chain->loop_count && chain->loops[end].joins_phase; end++)
            all = joined(all, box_of(hpi_range_of(&chain->loops[end])), true);
        int size = 0;
        for (int j = first; j < end; j++)
            size += chain->loops[j].step->kernel->facts.size;
        const phase p = open_phase(w, chain->loops[first].halo, all, end < chain->loop_count || writes_back, size);
        call_bodies(w, first, end, all);
        close_phase(w, &p);
    }
    for (int n = 0; n < chain->array_count; n++)
        if (chain->arrays[n].has_window && !chain->arrays[n].is_dead)
            write_back(w, n);
}

/* ---- The head ---- */

static const char *declare_arguments(writer *w, hpi_fusion *out)
{
    const hpi_chain *chain = w->chain;
    const char *items = "";
    for (int n = 0; n < chain->array_count; n++) {
        const hpi_array *array = &chain->arrays[n];
        const hpi_loop *loop = &chain->loops[array->loop];
        if (array->flags & HPI_ONE_RESULT)
            continue;
        const unsigned flags = array->has_window && array->is_dead ? HPI_READS : array->flags;
        SAY("typedef HPI_ELEMENT_IN(%s, %s) %s;\n", loop->step->kernel->name,
            label_of(loop, (size_t)array->argument)->name, type_name(w, n));
        items = FORMAT("%s, %s(%s, %s)", items,
                       flags == HPI_READS    ? "HP_IN"
                       : flags == HPI_WRITES ? "HP_OUT"
                                             : "HP_INOUT",
                       type_name(w, n), array_name(w, n));
        out->arguments[out->count++] = (hpi_fused_argument){loop->step->first + (size_t)array->argument, true};
    }
    for (int j = 0; j < chain->loop_count; j++) {
        const hpi_loop *loop = &chain->loops[j];
        for (size_t i = 0; i < loop->step->count; i++) {
            const char *kernel = loop->step->kernel->name, *name = label_of(loop, i)->name;
            if (is_result(loop, i)) {
                items = FORMAT("%s, HPI_FUSED_REDUCE(%s, %s, hpi_result%d_%zu)", items, kernel, name, j, i);
            } else if (loop->arrays[i] < 0) {
                SAY("typedef HPI_VALUE_IN(%s, %s) %s_%zu;\n", kernel, name, type_name(w, j), i);
                items = FORMAT("%s, HP_VALUE(%s_%zu, hpi_value%d_%zu)", items, type_name(w, j), i, j, i);
            } else {
                continue;
            }
            out->arguments[out->count++] = (hpi_fused_argument){loop->step->first + i, false};
        }
    }
    return items;
}

/* The lint does not see this kernel. Its facts are those of its loops, with no boxes, since each has been checked. */
static void write_facts(writer *w, const char *name)
{
    int all = HPI_FOUND_WIDE | HPI_FOUND_ONE_PATH | HPI_FOUND_APART, any = HPI_FOUND_SEEN, size = 0, loads = 0;
    int64_t work = 0;
    for (const hpi_loop *loop = w->chain->loops; loop < w->chain->loops + w->chain->loop_count; loop++) {
        const hpi_facts *facts = &loop->step->kernel->facts;
        all &= w->chain->tile[0] || !hpi_have_one_range(loop, w->chain->loops) ? 0 : facts->findings;
        all &= loop->step->kernel->signature->partial_bytes ? ~HPI_FOUND_APART : ~0;
        any |= facts->findings & (HPI_FOUND_JUMPS | HPI_FOUND_EDGES);
        size += facts->size, work += facts->work, loads += facts->loads;
    }
    SAY("#define HPI_FOUND_IN_%s ~, (%d, %d, %" PRId64 ", %d, 0, 0, 0)\n", name, all | any, size,
        hpi_min(work, INT32_MAX), loads);
}

void hpi_chain_write(hpi_build *arena, const hpi_chain *chain, hpi_fusion *out)
{
    writer state = {arena, chain, {0}, NULL}, *w = &state;
    const char *form = "", *name = "fused";
    for (int j = 0; j < chain->loop_count && strlen(name) < MOST_NAME_LENGTH; j++)
        name = FORMAT("%s_%s", name, chain->loops[j].step->kernel->name);
    for (int d = 0; d < chain->axes; d++)
        form = FORMAT("%s%shpi_at%d", form, d ? ", " : "", d);
    w->name = name;
    *out = (hpi_fusion){.name = name, .range = hpi_range(HPI_RANGE_BETWEEN, NULL, chain->range)};
    if (chain->tile[0])
        out->range = hp_groups(hpi_divide_up(chain->range.count[0], chain->tile[0]),
                               hpi_divide_up(chain->range.count[1], chain->tile[1]),
                               hpi_divide_up(chain->range.count[2], chain->tile[2]));
    SAY("\n#line 1 \"%s\"\n#pragma GCC visibility push(default)\n", name);
    write_facts(w, name);
    const char *items = declare_arguments(w, out);
    SAY("HPI_KERNEL(%s, %s%s)\n{\n", name,
        chain->tile[0] ? FORMAT("HP_GROUP(hpi_g, %d)",
                                chain->tile[2] > 1 && widest(chain, 0) * widest(chain, 1) >= 512 ? 512 : 256)
                       : FORMAT("HP_RANGE(%s)", form),
        items);
    for (int n = 0; n < chain->array_count; n++)
        if (!(chain->arrays[n].flags & HPI_ONE_RESULT))
            declare_memory(w, n);
    if (chain->tile[0])
        write_phases(w);
    else
        call_bodies(w, 0, chain->loop_count, box_of(&chain->range));
    SAY("}\n");
    out->text = hpi_list_join(arena, &w->text, "");
}
