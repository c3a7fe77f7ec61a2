/* Random kernels of the forms that have no phases: ranges, scans and segments. */
#include "generator.h"

static void write_reference_head(writer *w, const char *name)
{
    in_plain(w, "void %s(const uint32_t *in, uint32_t *out, uint32_t *counters, uint32_t *total, const int *offsets) {",
             name);
}

static generated write_range(writer *w, const char *name, bool scans)
{
    const int nx = pick(w, 1, IN_X), ny = pick(w, 1, IN_Y / 2), nz = pick(w, 1, 2);
    const fold op = pick_fold(w);
    const char *term = EXPRESSION(w, "in[i]", "x", "y", "z"),
               *index = test_format("const int64_t i = (z * %d + y) * %d + x;", ny, nx);
    const bool inclusive = pick(w, 0, 1);
    in_kernel(w, "HP_KERNEL(%s, HP_RANGE(x, y, z), HP_IN(uint32_t, in),", name);
    if (scans)
        in_kernel(w, "HP_%s_SCAN(%s, uint32_t, out%s)) { %s", inclusive ? "INCLUSIVE" : "EXCLUSIVE", op.name, op.given,
                  index);
    else
        in_kernel(w, "HP_OUT(uint32_t, out), HP_REDUCE(%s, uint32_t, total%s)) { %s out[i] = %s;", op.name, op.given,
                  index, term);
    const char *part = scans ? "hp_part(out)" : "hp_part(total)";
    in_kernel(w, "if (in[i] %% 7) %s = %s(%s, %s | 1); }", part, op.name, part, term);

    write_reference_head(w, name);
    in_plain(w, "uint32_t run = %s; for (int64_t z = 0; z < %d; z++) for (int64_t y = 0; y < %d; y++)", op.identity, nz,
             ny);
    in_plain(w, "for (int64_t x = 0; x < %d; x++) { %s const uint32_t before = run;", nx, index);
    in_plain(w, "if (in[i] %% 7) run = %s(run, %s | 1); out[i] = %s; }", op.name, term,
             !scans      ? term
             : inclusive ? "run"
                         : "before");
    in_plain(w, "%s }", scans ? "" : "*total = run;");
    return (generated){scans ? SCAN_KERNEL : RANGE_KERNEL, {nx, ny, nz}, {0}};
}

static generated write_segments(writer *w, const char *name)
{
    const fold op = pick_fold(w);
    const char *term = EXPRESSION(w, "in[k]", "k", "row");
    in_kernel(w, "HP_KERNEL(%s, HP_SEGMENTS(row, int), HP_IN(uint32_t, in), HP_OUT(uint32_t, out),", name);
    in_kernel(w, "HP_SEGMENT_REDUCE(%s, uint32_t, r%s)) { hp_each_entry(k) hp_part(r) = %s(hp_part(r), %s | 1);",
              op.name, op.given, op.name, term);
    in_kernel(w, "hp_each_segment() out[row] = hp_part(r) + row; }");
    write_reference_head(w, name);
    in_plain(w, "for (int row = 0; row < %d; row++) { uint32_t r = %s;", SEGMENTS, op.identity);
    in_plain(w, "for (int k = offsets[row]; k < offsets[row + 1]; k++) r = %s(r, %s | 1); out[row] = r + row; } }",
             op.name, term);
    return (generated){.form = SEGMENTS_KERNEL};
}

generated write_launch_kernel(writer *w, const char *name)
{
    const int form = pick(w, RANGE_KERNEL, SEGMENTS_KERNEL);
    return form == SEGMENTS_KERNEL ? write_segments(w, name) : write_range(w, name, form == SCAN_KERNEL);
}
