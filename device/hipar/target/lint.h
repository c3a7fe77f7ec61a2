/* The kernel language as hipar-lint reads it: each form that has a rule becomes a marker that is easy to find in a
 * syntax tree. Nothing here is ever compiled or run.
 *
 * A declaration's marker is its role. Any other is a call of an hpi_lint_ function, whose first argument is the form's
 * name. What is read-only is left assignable, so that the lint, and not the parser, explains the mistake. */
#ifndef HIPAR_TARGET_LINT_H
#define HIPAR_TARGET_LINT_H

/* Each of these opens a scope, as in for (marker; hpi_going;) statement. After the group come the bounds. */
void hpi_lint_phase(const char *form, ...);
void hpi_lint_wide_phase(const char *form, ...);
void hpi_lint_spans(const char *form, ...);
void hpi_lint_teams(const char *form, ...);
void hpi_lint_entry(const char *form);
void hpi_lint_closing(const char *form);
/* for (hpi_lint_reduce(form, g, variable[, identity]); hpi_going;) statement */
void hpi_lint_reduce(const char *form, ...);

/* (form, g, pointer written, pointer read, an int's worth of range, other arguments...) */
void hpi_lint_collective(const char *form, ...);
/* (hpi_lint_uniform(form, g), expression) */
void hpi_lint_uniform(const char *form, ...);
/* (form, pointer, other arguments...) */
void hpi_lint_atomic(const char *form, ...);
void hpi_lint_atomic_load(const char *form, ...);
int hpi_lint_mine(const char *form, ...);
void hpi_lint_print(const char *form, ...);
void *hpi_unknown(void);
/* With no condition, Clang would run these loops for long whenever it is asked for a constant. */
extern bool hpi_going;

/* clang-format off */
#define HPI_ROLE(role) __attribute__((annotate("hipar " #role)))
#define HPI_SOME(like) (*(HPI_TYPE_OF(like) *)hpi_unknown())
#define HPI_DECLARING(role, ...) for (HPI_ROLE(role) __VA_ARGS__; hpi_going;)
#define HPI_MARK(marker, form, g, bounds, ...) \
    for (hpi_lint_##marker(form, g, HPI_OPEN bounds); hpi_going;) HPI_DECLARING(index, __VA_ARGS__)

/* ---- Definitions ---- */

#undef HP_FUNCTION
#undef HP_KERNEL
#undef HP_GROUP
#undef HP_RANGE
#undef HP_SEGMENTS
#undef hp_each_entry
#undef hp_each_segment
#define HP_FUNCTION HPI_ROLE(function) static inline
#define HP_KERNEL(name, ...) \
    extern const hp_kernel name; \
    HPI_ROLE(kernel) static void HPI_JOIN(hpi_body_, name)(__VA_ARGS__)
#define HP_GROUP(...) HPI_ROLE(group) hp_group HPI_1ST(__VA_ARGS__)
#define HP_RANGE(...) \
    HPI_ROLE(index) int64_t HPI_1ST(__VA_ARGS__), HPI_ROLE(index) int64_t HPI_2ND(__VA_ARGS__, hpi_j), \
    HPI_ROLE(index) int64_t HPI_3RD(__VA_ARGS__, hpi_k, hpi_k)
#define HP_SEGMENTS(segment, I) HPI_ROLE(segments) I hpi_entry, HPI_ROLE(index) I segment
#define hp_each_entry(k) \
    for (hpi_lint_entry("hp_each_entry"); hpi_going;) HPI_DECLARING(index, __typeof__(hpi_entry) k)
#define hp_each_segment() for (hpi_lint_closing("hp_each_segment"); hpi_going;)

#undef HP_VALUE
#undef HP_IN
#undef HP_OUT
#undef HP_INOUT
#undef HP_IN_ALIASED
#undef HP_OUT_ALIASED
#undef HP_INOUT_ALIASED
#undef HP_IN_ARRAY
#undef HP_OUT_ARRAY
#undef HP_INOUT_ARRAY
#undef HP_LOCAL
#define HP_VALUE(T, name) HPI_ROLE(value) T name
#define HP_IN(T, ...) HPI_ROLE(in) T const *HPI_1ST(__VA_ARGS__)
#define HP_OUT(T, ...) HPI_ROLE(out) T *HPI_1ST(__VA_ARGS__)
#define HP_INOUT HP_OUT
#define HP_IN_ALIASED(T, ...) HPI_ROLE(aliased_in) T const *HPI_1ST(__VA_ARGS__)
#define HP_OUT_ALIASED(T, ...) HPI_ROLE(aliased_out) T *HPI_1ST(__VA_ARGS__)
#define HP_INOUT_ALIASED HP_OUT_ALIASED
#define HPI_SHAPE_BESIDE(name) const hp_shape HPI_SHAPE_BY_NAME(name)
#define HP_IN_ARRAY(T, ...) HP_IN(T, __VA_ARGS__), HPI_SHAPE_BESIDE(HPI_1ST(__VA_ARGS__))
#define HP_OUT_ARRAY(T, ...) HP_OUT(T, __VA_ARGS__), HPI_SHAPE_BESIDE(HPI_1ST(__VA_ARGS__))
#define HP_INOUT_ARRAY HP_OUT_ARRAY
#define HP_LOCAL(T, name) HPI_ROLE(local) T *name

#undef HP_REDUCE
#undef HP_INCLUSIVE_SCAN
#undef HP_EXCLUSIVE_SCAN
#undef HP_SEGMENT_REDUCE
#undef HP_COVERS
#undef HP_RESIDENT_GROUPS
#define HP_REDUCE(op, T, ...) HPI_ROLE(part) T *HPI_JOIN(hpi_part_, HPI_1ST(__VA_ARGS__))
#define HP_INCLUSIVE_SCAN(op, T, ...) HP_IN(T, __VA_ARGS__), HP_REDUCE(op, T, __VA_ARGS__)
#define HP_EXCLUSIVE_SCAN HP_INCLUSIVE_SCAN
#define HP_SEGMENT_REDUCE HP_REDUCE
#define HP_COVERS(...) int hpi_covers
#define HP_RESIDENT_GROUPS(count) int hpi_resident

/* ---- Phases and memory ---- */

#undef hp_for_items
#undef hp_for_each
#undef hp_for_each_2d
#undef hp_for_each_3d
#undef hp_for_each_64
#undef hp_for_each_upto
#undef hp_once
#undef hp_for_teams
#undef hp_for_spans
#define hp_for_items(g, it) HPI_MARK(phase, "hp_for_items", g, (1), hp_item it)
#define hp_for_each(g, i, n) HPI_MARK(phase, "hp_for_each", g, (n), int i)
#define hp_for_each_2d(g, x, y, nx, ny) HPI_MARK(phase, "hp_for_each_2d", g, (nx, ny), int x, y)
#define hp_for_each_3d(g, x, y, z, nx, ny, nz) HPI_MARK(phase, "hp_for_each_3d", g, (nx, ny, nz), int x, y, z)
#define hp_for_each_64(g, i, n) HPI_MARK(wide_phase, "hp_for_each_64", g, (n), int64_t i)
#define hp_for_each_upto(g, i, n, limit) HPI_MARK(wide_phase, "hp_for_each_upto", g, (n), int i)
#define hp_once(g) for (hpi_lint_phase("hp_once", g); hpi_going;)
#define hp_for_teams(g, own, width, i, n) \
    HPI_MARK(teams, "hp_for_teams", g, (n), int i) HPI_DECLARING(team, hp_team own)
#define hp_for_spans(g, owner, k, n, first, end) \
    HPI_MARK(spans, "hp_for_spans", g, (n), int owner) \
    HPI_DECLARING(index, int64_t hpi_span_first = (first), hpi_span_end = (end), k)

#undef hp_for_items_nowait
#undef hp_for_each_nowait
#undef hp_for_each_2d_nowait
#undef hp_for_each_3d_nowait
#undef hp_for_each_64_nowait
#undef hp_for_each_upto_nowait
#undef hp_once_nowait
#undef hp_for_teams_nowait
#define hp_for_items_nowait hp_for_items
#define hp_for_each_nowait hp_for_each
#define hp_for_each_2d_nowait hp_for_each_2d
#define hp_for_each_3d_nowait hp_for_each_3d
#define hp_for_each_64_nowait hp_for_each_64
#define hp_for_each_upto_nowait hp_for_each_upto
#define hp_once_nowait hp_once
#define hp_for_teams_nowait hp_for_teams

#undef hp_local
#undef hp_uniform
#undef hp_private
#undef hp_mine
#undef hp_printf
#define hp_local HPI_ROLE(local)
#define hp_uniform(g, x) (hpi_lint_uniform("hp_uniform", g), (x))
#define hp_private(g, T, ...) \
    hpi_lint_collective("hp_private", g, 0, 0, 0); \
    HPI_ROLE(private) __typeof__(T) HPI_1ST(__VA_ARGS__)[1]
#define hp_mine(name) ((name)[hpi_lint_mine("hp_mine", name)])
#define hp_printf(...) hpi_lint_print("hp_printf", __VA_ARGS__)

/* ---- Collectives and tiles ---- */

#undef hp_reduce
#undef hp_part
#undef hp_scan_inclusive
#undef hp_scan_exclusive
#undef hp_broadcast
#undef hp_any_of
#undef hp_all_of
#undef hp_ballot
#undef hp_shuffle
#define hp_reduce(g, op, ...) \
    for (hpi_lint_reduce("hp_reduce", g, __VA_ARGS__); hpi_going;) \
    HPI_DECLARING(part, HPI_TYPE_OF(HPI_1ST(__VA_ARGS__)) *HPI_JOIN(hpi_part_, HPI_1ST(__VA_ARGS__)))
#define hp_part(name) (*HPI_JOIN(hpi_part_, name))
#define HPI_MARK_SCAN(form, g, values, ...) (hpi_lint_collective(form, g, values, 0, __VA_ARGS__), HPI_SOME(*(values)))
#define hp_scan_inclusive(g, op, values, ...) HPI_MARK_SCAN("hp_scan_inclusive", g, values, __VA_ARGS__)
#define hp_scan_exclusive(g, op, values, ...) HPI_MARK_SCAN("hp_scan_exclusive", g, values, __VA_ARGS__)
#define hp_broadcast(g, name, item) (hpi_lint_collective("hp_broadcast", g, 0, name, 0, item), HPI_SOME(*(name)))
#define HPI_MARK_VOTE(form, T, g, i, n, each) ({ HPI_MARK(phase, form, g, (n), int i) (void)(each); HPI_SOME((T)0); })
#define hp_any_of(g, i, n, condition) HPI_MARK_VOTE("hp_any_of", bool, g, i, n, condition)
#define hp_all_of(g, i, n, condition) HPI_MARK_VOTE("hp_all_of", bool, g, i, n, condition)
#define hp_ballot(team, i, condition) HPI_MARK_VOTE("hp_ballot", uint64_t, team, i, 1, condition)
#define hp_shuffle(team, to, from, i, source) \
    ((void)HPI_MARK_VOTE("hp_shuffle", int, team, i, 1, hp_mine(to) = (from)[source]))

#undef hp_tile_load
#undef hp_tile_store
#undef hp_tile_wait
#undef hp_tile_fill
#undef hp_tile_prefetch
#define HPI_MARK_COPY(form, g, to, from, ...) \
    hpi_lint_collective(form, g, hp_array_data(to), hp_array_data(from), 0, hp_array_shape(to), hp_array_shape(from), \
                        __VA_ARGS__)
#define hp_tile_load(g, tile, array, ...) HPI_MARK_COPY("hp_tile_load", g, tile, array, __VA_ARGS__)
#define hp_tile_store(g, tile, array, ...) HPI_MARK_COPY("hp_tile_store", g, array, tile, __VA_ARGS__)
#define hp_tile_wait(...) hpi_lint_collective("hp_tile_wait", HPI_1ST(__VA_ARGS__), 0, 0, 0)
#define hp_tile_fill(g, tile, value) \
    hpi_lint_collective("hp_tile_fill", g, hp_array_data(tile), 0, 0, hp_array_shape(tile), value)
#define hp_tile_prefetch(g, tile, array, origin) \
    hpi_lint_collective("hp_tile_prefetch", g, 0, 0, 0, hp_array_shape(tile), hp_array_shape(array), origin)

/* ---- Atomics ---- */

#undef hp_atomic_load
#undef hp_atomic_store
#undef hp_atomic_exchange
#undef hp_atomic_add
#undef hp_atomic_min
#undef hp_atomic_max
#undef hp_atomic_and
#undef hp_atomic_or
#undef hp_atomic_xor
#undef hp_atomic_compare_exchange
#define HPI_MARK_ATOMIC(marker, form, ...) (hpi_lint_##marker(form, __VA_ARGS__), HPI_SOME(*(HPI_1ST(__VA_ARGS__))))
#define hp_atomic_load(...) HPI_MARK_ATOMIC(atomic_load, "hp_atomic_load", __VA_ARGS__)
#define hp_atomic_store(...) HPI_MARK_ATOMIC(atomic, "hp_atomic_store", __VA_ARGS__)
#define hp_atomic_exchange(...) HPI_MARK_ATOMIC(atomic, "hp_atomic_exchange", __VA_ARGS__)
#define hp_atomic_add(...) HPI_MARK_ATOMIC(atomic, "hp_atomic_add", __VA_ARGS__)
#define hp_atomic_min(...) HPI_MARK_ATOMIC(atomic, "hp_atomic_min", __VA_ARGS__)
#define hp_atomic_max(...) HPI_MARK_ATOMIC(atomic, "hp_atomic_max", __VA_ARGS__)
#define hp_atomic_and(...) HPI_MARK_ATOMIC(atomic, "hp_atomic_and", __VA_ARGS__)
#define hp_atomic_or(...) HPI_MARK_ATOMIC(atomic, "hp_atomic_or", __VA_ARGS__)
#define hp_atomic_xor(...) HPI_MARK_ATOMIC(atomic, "hp_atomic_xor", __VA_ARGS__)
#define hp_atomic_compare_exchange(...) HPI_MARK_ATOMIC(atomic, "hp_atomic_compare_exchange", __VA_ARGS__)
/* clang-format on */

#endif
