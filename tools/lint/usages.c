/* How each public form is written. */
#include "typos.h"

#define ITEMS_WITH_HINTS \
    "HP_IN HP_OUT HP_INOUT HP_IN_ALIASED HP_OUT_ALIASED HP_INOUT_ALIASED HP_IN_ARRAY HP_OUT_ARRAY HP_INOUT_ARRAY " \
    "HP_IN_ARRAY_ALIASED HP_OUT_ARRAY_ALIASED HP_INOUT_ARRAY_ALIASED"
#define RESULTS "HP_REDUCE HP_INCLUSIVE_SCAN HP_EXCLUSIVE_SCAN HP_SEGMENT_REDUCE"
#define AND_NOWAIT(name) name " " name "_nowait"

static const usage usages[] = {
    {"HP_KERNEL", "ni|i*", "name, form, items..."},
    {"HP_GROUP", "n|eee", "g[, x[, y[, z]]]"},
    {"HP_RANGE", "n|nnnnn", "x[, y[, z ...]]"},
    {"HP_SEGMENTS", "nt", "segment, index type"},
    {"HP_VALUE HP_LOCAL HP_ARRAY HP_REDUCED_ARRAY", "tn", "type, name"},
    {ITEMS_WITH_HINTS, "tn|e", "type, name[, hint]"},
    {RESULTS, "otn|e", "op, type, name[, identity]"},
    {"HP_REDUCE_ARRAY", "otn", "op, type, name"},
    {"HP_REDUCE_EACH", "otne|e", "op, type, name, length[, identity]"},
    {"hp_part_at", "ne", "name, index"},
    {"hp_pass_reduced", "n", "name"},
    {"hp_reduce_at", "nee|eeeee", "name, integer x[, y ...], value"},
    {"HP_SELECT", "tnn", "type, name, count"},
    {"hp_keep", "n", "name"},
    {"hp_sort", "nee", "g, keys, n"},
    {"hp_sort_pairs", "neee", "g, keys, values, n"},
    {"hp_private_order", "nnneeee", "g, name, i, n, limit, bin, starts"},
    {"hp_for_order", "nnnn", "g, name, i, place"},
    {"hp_atomic_await", "ee|e", "pointer to an integer, least[, order | scope]"},
    {"HP_COVERS hp_origin", "e|ee", "x[, y[, z]]"},
    {"HP_UPWARDS HP_DOWNWARDS", "n", "an index of the HP_RANGE"},
    {"HP_RESIDENT_GROUPS", "e", "count"},
    {"hp_each_entry", "n", "k"},
    {"hp_each_segment", "", ""},
    {"hp_group_id hp_group_count hp_group_size hp_group_first hp_group_extent hp_launch_first hp_launch_extent", "ne",
     "g, axis"},
    {"hp_group_items " AND_NOWAIT("hp_once"), "n", "g"},
    {"hp_require_shape", "ne|ee", "g, x[, y[, z]]"},
    {"hp_assert", "e", "condition"},
    {"hp_printf", "e|e*", "format, values..."},
    {AND_NOWAIT("hp_for_items"), "nn", "g, it"},
    {AND_NOWAIT("hp_for_each") " " AND_NOWAIT("hp_for_each_64"), "nne", "g, i, n"},
    {AND_NOWAIT("hp_for_each_2d"), "nnnee", "g, x, y, nx, ny"},
    {AND_NOWAIT("hp_for_each_3d"), "nnnneee", "g, x, y, z, nx, ny, nz"},
    {AND_NOWAIT("hp_for_each_upto"), "nnee", "g, i, n, limit"},
    {AND_NOWAIT("hp_for_teams"), "nnene", "g, team, width, index, n"},
    {"hp_for_spans", "nnneee", "g, owner, k, n, first, end"},
    {"hp_uniform", "ne", "g, value"},
    {"hp_private", "ntn|e", "g, type, name[, capacity]"},
    {"hp_mine", "n", "name"},
    {"hp_private_array", "ntne|e", "g, type, name, length[, capacity]"},
    {"hp_mine_at", "ne", "name, k"},
    {"hp_reduce", "nov|e", "g, op, variable[, identity]"},
    {"hp_part", "v", "variable"},
    {"hp_scan_inclusive hp_scan_exclusive", "noee|e", "g, op, values, n[, identity]"},
    {"hp_broadcast", "nne", "g, name, item"},
    {"hp_any_of hp_all_of", "nnee", "g, i, n, condition"},
    {"hp_ballot", "nne", "team, i, condition"},
    {"hp_shuffle", "nnnne", "team, to, from, i, source"},
    {"hp_at", "ee|eeeee", "array, x[, y[, z ...]]"},
    {"hp_array_shape hp_array_data hp_pass", "e", "array"},
    {"hp_packed", "ee|eeeee", "pointer, nx[, ny[, nz ...]]"},
    {"hp_block", "ee|ee", "array, i[, j[, k]]"},
    {"hp_padded hp_padded_wide", "ee|ee", "pointer, nx[, ny[, nz]]"},
    {"hp_pitched", "ee", "pointer, shape"},
    {"hp_window", "eee|ee", "array, hp_origin(...), nx[, ny[, nz]]"},
    {"hp_slice", "ee", "array, z"},
    {"hp_array", "ne", "name, array"},
    {"hp_local_tile hp_local_wide_tile", "tne|ee", "type, name, nx[, ny[, nz]]"},
    {"hp_tile_load", "neee|ee", "g, tile, array, hp_origin(...)[, flags[, fill]]"},
    {"hp_tile_store", "neee|e", "g, tile, array, hp_origin(...)[, flags]"},
    {"hp_tile_prefetch", "neee", "g, tile, array, hp_origin(...)"},
    {"hp_tile_fill", "nee", "g, tile, value"},
    {"hp_tile_wait", "n|e", "g[, pending]"},
    {"hp_matrix_multiply", "neee|e", "g, c, a, b[, flags]"},
    {"hp_private_matrix", "ntnee|ee", "g, type, name, columns, rows[, nx, ny]"},
    {"hp_for_matrix", "nnnn", "g, name, x, y"},
    {"hp_cell", "n", "name"},
    {"hp_matrix_lu", "nee", "g, a, pivots"},
    {"hp_matrix_cholesky", "ne", "g, a"},
    {"hp_matrix_solve_lu", "neee", "g, a, pivots, b"},
    {"hp_matrix_solve_cholesky", "nee", "g, a, b"},
    {"hp_matrix_solve_triangular", "neee", "g, a, b, flags"},
    {"hp_atomic_load", "e|e", "pointer[, order | scope]"},
    {"hp_atomic_store hp_atomic_exchange hp_atomic_add hp_atomic_min hp_atomic_max hp_atomic_nanmin hp_atomic_nanmax",
     "ee|e", "pointer, value[, order | scope]"},
    {"hp_atomic_and hp_atomic_or hp_atomic_xor", "ee|e", "pointer to an integer, value[, order | scope]"},
    {"hp_atomic_compare_exchange", "eee|e", "pointer, expected, desired[, order | scope]"},
    {"hp_abs hp_sqrt hp_rsqrt hp_cbrt hp_exp hp_exp2 hp_expm1 hp_log hp_log2 hp_log10 hp_log1p hp_sin hp_cos hp_tan "
     "hp_asin hp_acos hp_atan hp_sinh hp_cosh hp_tanh hp_erf hp_erfc hp_floor hp_ceil hp_trunc hp_round hp_rint",
     "e", "number"},
    {"hp_min hp_max hp_nanmin hp_nanmax hp_sum hp_any hp_all hp_pow hp_atan2 hp_hypot hp_fmod hp_copysign", "ee",
     "number, number"},
    {"hp_clamp", "eee", "x, low, high"},
    {"hp_fma", "eee", "a, b, c"},
    {"hp_complex", "ee", "re, im"},
    {"hp_cadd hp_csub hp_cmul hp_cdiv", "ee", "complex, complex of the same type"},
    {"hp_cscale", "ee", "complex, real"},
    {"hp_cconj hp_cexp hp_cabs hp_cnorm", "e", "complex"},
    {"hp_half_of hp_bfloat16_of hp_float_of", "e", "number"},
    {"hp_stored_as", "te", "hp_half, hp_bfloat16 or float, number"},
    {"hp_indexed", "ee", "an int, int64_t, float or double, index"},
    {"hp_argmin hp_argmax hp_nanargmin hp_nanargmax", "ee", "pair, hp_indexed(value, index)"},
};

const usage *usage_of(const char *name)
{
    for (size_t i = 0; i < sizeof usages / sizeof *usages; i++)
        if (is_one_of(name, usages[i].names))
            return &usages[i];
    return NULL;
}

bool is_kernel_form(const char *name)
{
    return is_one_of(name, "HP_GROUP HP_RANGE HP_SEGMENTS");
}

bool is_kernel_item(const char *name)
{
    return is_one_of(name, ITEMS_WITH_HINTS " " RESULTS " HP_REDUCE_ARRAY HP_REDUCE_EACH HP_SELECT HP_VALUE HP_LOCAL "
                                            "HP_COVERS HP_RESIDENT_GROUPS HP_UPWARDS HP_DOWNWARDS HP_QUICK_MATHS");
}

bool is_result(const char *name)
{
    return is_one_of(name, RESULTS);
}

bool knows_its_identity(const char *operator)
{
    return is_one_of(operator, "hp_sum hp_min hp_max hp_nanmin hp_nanmax hp_any hp_all hp_cadd hp_argmin hp_argmax "
                               "hp_nanargmin hp_nanargmax");
}

const char *operator_meant(const char *written)
{
    static const char *const meanings[][2] = {{"+ - sum add plus hp_add hp_plus HP_SUM", "hp_sum"},
                                              {"min fmin fminf MIN HP_MIN", "hp_min"},
                                              {"max fmax fmaxf MAX HP_MAX", "hp_max"},
                                              {"|| or any hp_or", "hp_any"},
                                              {"&& and all hp_and", "hp_all"}};
    for (size_t i = 0; i < sizeof meanings / sizeof *meanings; i++)
        if (is_one_of(written, meanings[i][0]))
            return meanings[i][1];
    return NULL;
}
