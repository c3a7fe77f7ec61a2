/* What one CPU thread does for each form of kernel, in the passes that abi.h lists. A driver calls the body directly,
 * for it to be inlined, and so is a macro; it gets the body's arguments, and the statements that store the results and
 * add an offset to a scan.
 *
 * No part takes more than some hundreds of terms before it is gathered into its worker's total, so a sum that rounds is
 * as accurate as on a GPU. */
#ifndef HIPAR_CPU_DRIVERS_H
#define HIPAR_CPU_DRIVERS_H
#pragma GCC system_header

#include <hipar/lang/partition.h>

/* clang-format off */
#define HPI_DRIVER_GROUP(...) HPI_DRIVE_GROUPS
#define HPI_DRIVER_RANGE(...) HPI_DRIVE_RANGE
#define HPI_DRIVER_SEGMENTS(...) HPI_DRIVE_SEGMENTS
#define HPI_INDEX_TYPE_SEGMENTS(segment, I) I
/* clang-format on */

/* Cells from `index` to `end` of a box, taken in runs along x. */
typedef struct hpi_runs {
    int64_t index, end;
    hp_point at, box;
} hpi_runs;

HPI_INLINE hpi_runs hpi_runs_of(int64_t first, int64_t end, hp_point box, int dimensions)
{
    const hpi_runs runs = {first, end, first < end ? hpi_unflatten(first, box, dimensions) : box, box};
    return runs;
}

HPI_INLINE void hpi_runs_advance(hpi_runs *runs, int64_t cells, int dimensions)
{
    runs->index += cells;
    runs->at.x += cells;
    if (dimensions > 1 && runs->at.x == runs->box.x) {
        runs->at.x = 0;
        if (++runs->at.y == runs->box.y && dimensions > 2)
            runs->at.y = 0, ++runs->at.z;
    }
}

/* The groups of one worker; or, with no workers, all of this thread's. */
HPI_INLINE int64_t hpi_group_bound(const hpi_cpu_work *work, const hpi_launch *launch, bool folds, int64_t worker,
                                   bool end)
{
    if (!folds)
        return end ? work->last : work->first;
    return hpi_share(hpi_volume(hpi_point_of(launch->groups)), launch->workers, worker + end);
}

HPI_INLINE int hpi_lanes_for(hp_point size)
{
    const int64_t items = hpi_volume(size);
    return items > 128 ? HPI_MOST_LANES : items > 64 ? 128 : items > HPI_LANES ? 64 : HPI_LANES;
}

HPI_INLINE hp_group hpi_group_at(const hpi_launch *launch, hp_point id, hp_point size, hp_point cover)
{
    const hp_group g = {hpi_place_of(launch, id, size, cover), hpi_lanes_for(size), 0};
    return g;
}

enum { HPI_MOST_TERMS = 256 };

/* Runs the statements for each of this thread's workers, and keeps the total that they leave in `hpi_after`. */
#define HPI_WORKERS(k, store, ...) \
    enum { hpi_folds = hpi_scratch_##k != 0 }; \
    HPI_UNUSED hpi_partial_##k hpi_before = hpi_identity_##k(), hpi_after = hpi_before; \
    HPI_UNUSED int64_t hpi_index = 0; \
    if (hpi_reductions_##k && hpi_head.pass == HPI_PASS_FINISH) { \
        for (hpi_u32 hpi_worker = 0; hpi_worker < hpi_head.workers; ++hpi_worker) \
            hpi_after = hpi_fold_##k(hpi_after, hpi_partials[hpi_worker]); \
        HPI_OPEN store return; \
    } \
    for (int64_t hpi_worker = hpi_work->first; hpi_worker < (hpi_folds ? hpi_work->last : hpi_work->first + 1); \
         ++hpi_worker) { \
        const int64_t hpi_from = hpi_group_bound(hpi_work, &hpi_head, hpi_folds, hpi_worker, false); \
        const int64_t hpi_to = hpi_group_bound(hpi_work, &hpi_head, hpi_folds, hpi_worker, true); \
        hpi_after = hpi_identity_##k(); \
        __VA_ARGS__ \
        if (hpi_folds) \
            hpi_partials[hpi_worker] = hpi_after; \
    }

#define HPI_DRIVE_GROUPS(k, arguments, store, offset, index_type) \
    const hp_point hpi_size = hpi_x_##k != 0 ? hpi_point(hpi_x_##k, hpi_y_##k, hpi_z_##k) \
                                             : hpi_point(hpi_work->shape[0], hpi_work->shape[1], hpi_work->shape[2]); \
    const hp_point hpi_cover = {hpi_cover_x_##k, hpi_cover_y_##k, hpi_cover_z_##k}; \
    const int hpi_lanes = hpi_scratch_##k != 0 ? hpi_lanes_for(hpi_size) : 0; \
    HPI_WORKERS( \
        k, store, hpi_runs hpi_run = hpi_runs_of(hpi_from, hpi_to, hpi_point_of(hpi_head.groups), 3); \
        while (hpi_run.index < hpi_run.end) { \
            const int64_t hpi_stop = \
                hpi_folds ? hp_min(hpi_run.end, hpi_run.index + HPI_MOST_TERMS / 4) : hpi_run.end; \
            hpi_lanes_##k hpi_parts; \
            hpi_clear_##k(&hpi_parts, hpi_lanes); \
            for (; hpi_run.index < hpi_stop; hpi_runs_advance(&hpi_run, 1, 3)) \
                hpi_body_##k(hpi_lanes, hpi_group_at(&hpi_head, hpi_run.at, hpi_size, hpi_cover) HPI_OPEN arguments); \
            hpi_after = hpi_gather_##k(hpi_after, &hpi_parts, hpi_lanes); \
        })

/* The cells from here to the end of the row, or of the runs. */
HPI_INLINE int64_t hpi_row_left(const hpi_runs *runs, int dimensions)
{
    const int64_t left = runs->end - runs->index;
    return dimensions > 1 ? hp_min(left, runs->box.x - runs->at.x) : left;
}

/* A reduction takes whole strips of lanes, so that its parts stay in vector registers. */
#define HPI_MAP_OR_REDUCE(k, arguments) \
    hpi_lanes_##k hpi_parts; \
    hpi_clear_##k(&hpi_parts, HPI_LANES); \
    for (int64_t hpi_terms = 0; hpi_run.index < hpi_run.end && hpi_terms < HPI_MOST_TERMS;) { \
        const int64_t hpi_left = hpi_row_left(&hpi_run, hpi_dimensions_##k); \
        const int64_t hpi_row = hpi_folds ? hp_min(hpi_left, HPI_MOST_TERMS * HPI_LANES) : hpi_left; \
        int64_t hpi_i = 0; \
        for (; hpi_folds && hpi_row - hpi_i >= HPI_LANES; hpi_i += HPI_LANES) { \
            for (int hpi_lane = 0; hpi_lane < HPI_LANES; ++hpi_lane) \
                hpi_body_##k(hpi_lane, hpi_run.at.x + hpi_i + hpi_lane, hpi_run.at.y, \
                             hpi_run.at.z HPI_OPEN arguments); \
        } \
        for (; hpi_i < hpi_row; ++hpi_i) \
            hpi_body_##k(0, hpi_run.at.x + hpi_i, hpi_run.at.y, hpi_run.at.z HPI_OPEN arguments); \
        hpi_terms += hpi_folds ? hpi_row / HPI_LANES + hpi_row % HPI_LANES : 0; \
        hpi_runs_advance(&hpi_run, hpi_row, hpi_dimensions_##k); \
    } \
    hpi_after = hpi_gather_##k(hpi_after, &hpi_parts, HPI_LANES);

/* As on a GPU, each element starts with a fresh part. */
#define HPI_SCAN_BLOCK(k, arguments, store) \
    const hpi_partial_##k hpi_earlier = hpi_after; \
    hpi_partial_##k hpi_within = hpi_identity_##k(); \
    for (int64_t hpi_terms = 0; hpi_run.index < hpi_run.end && hpi_terms < HPI_MOST_TERMS;) { \
        const int64_t hpi_row = hp_min(hpi_row_left(&hpi_run, hpi_dimensions_##k), HPI_MOST_TERMS); \
        for (int64_t hpi_i = 0; hpi_i < hpi_row; ++hpi_i) { \
            hpi_partial_##k hpi_parts = hpi_identity_##k(); \
            hpi_body_##k(0, hpi_run.at.x + hpi_i, hpi_run.at.y, hpi_run.at.z HPI_OPEN arguments); \
            hpi_within = hpi_fold_##k(hpi_within, hpi_parts); \
            hpi_index = hpi_run.index + hpi_i; \
            hpi_before = hpi_after; \
            hpi_after = hpi_fold_##k(hpi_earlier, hpi_within); \
            HPI_OPEN store \
        } \
        hpi_terms += hpi_row; \
        hpi_runs_advance(&hpi_run, hpi_row, hpi_dimensions_##k); \
    }

/* A scan stores each worker's own running folds, then folds what came before into them, so the body runs once. */
#define HPI_DRIVE_RANGE(k, arguments, store, offset, index_type) \
    const hp_point hpi_box = hpi_point_of(hpi_head.extent); \
    if (hpi_scans_##k && hpi_head.pass == HPI_PASS_LINK) { \
        hpi_partial_##k hpi_running = hpi_identity_##k(); \
        for (hpi_u32 hpi_worker = 0; hpi_worker < hpi_head.workers; ++hpi_worker) { \
            const hpi_partial_##k hpi_own = hpi_partials[hpi_worker]; \
            hpi_partials[hpi_worker] = hpi_running; \
            hpi_running = hpi_fold_##k(hpi_running, hpi_own); \
        } \
        return; \
    } \
    HPI_WORKERS( \
        k, store, \
        hpi_runs hpi_run = \
            hpi_runs_of(hpi_from * hpi_head.cover, hp_min(hpi_to * hpi_head.cover, hpi_volume(hpi_box)), hpi_box, \
                        hpi_dimensions_##k); \
        if (hpi_scans_##k && hpi_head.pass == HPI_PASS_FINISH) { \
            hpi_before = hpi_partials[hpi_worker]; \
            for (hpi_index = hpi_run.index; hpi_index < hpi_run.end; ++hpi_index) { \
                HPI_OPEN offset \
            } \
            continue; \
        } while (hpi_run.index < hpi_run.end) { \
            if (hpi_scans_##k) { \
                HPI_SCAN_BLOCK(k, arguments, store) \
            } else { \
                HPI_MAP_OR_REDUCE(k, arguments) \
            } \
        })

enum { HPI_LONG_ROW = 32, HPI_ROW_LANES = 4 };

/* Folds the entries from hpi_k to hpi_end into hpi_parts; a long row in lanes, whose folds do not wait for each other.
 * The empty assembly keeps the loops scalar: vectorised, short rows and gathers are both slower. */
#define HPI_FOLD_ENTRIES(k, arguments) \
    while (__builtin_expect(hpi_end - hpi_k >= HPI_LONG_ROW, 0)) { \
        const hpi_index hpi_pause = hpi_k + hp_min(hpi_end - hpi_k, HPI_MOST_TERMS * HPI_ROW_LANES); \
        hpi_partial_##k *const hpi_whole = &hpi_parts; \
        hpi_lanes_##k hpi_parts; \
        hpi_clear_##k(&hpi_parts, HPI_ROW_LANES); \
        for (; hpi_pause - hpi_k >= HPI_ROW_LANES; hpi_k += HPI_ROW_LANES) \
            for (int hpi_lane = 0; hpi_lane < HPI_ROW_LANES; ++hpi_lane) { \
                __asm__(""); \
                hpi_body_##k(hpi_lane, false, hpi_segment, hpi_k + hpi_lane HPI_OPEN arguments); \
            } \
        *hpi_whole = hpi_gather_##k(*hpi_whole, &hpi_parts, HPI_ROW_LANES); \
    } \
    for (; hpi_k < hpi_end; ++hpi_k) { \
        __asm__(""); \
        hpi_body_##k(0, false, hpi_segment, hpi_k HPI_OPEN arguments); \
    }

/* A worker folds each row of its stretch in turn. It keeps the fold of the row that it leaves open, and of a row that
 * earlier workers began, for the last pass. */
#define HPI_FOLD_STRETCH(k, arguments, plain) \
    const hpi_line hpi_rows = hpi_line_of(hpi_ragged, sizeof(hpi_index) == 8, plain); \
    const bool hpi_begun = hpi_position(hpi_rows, hpi_own.first_row) + hpi_own.first_row < hpi_own.begin; \
    const int64_t hpi_head_row = hpi_folds_##k && hpi_begun ? hpi_own.first_row : -1; \
    const int64_t hpi_stop = hpi_own.end - hpi_own.last_row; \
    int64_t hpi_from = hpi_own.begin - hpi_own.first_row; \
    for (int64_t hpi_row = hpi_own.first_row; hpi_row < hpi_ragged.count; ++hpi_row) { \
        const bool hpi_open = __builtin_expect(hpi_row == hpi_own.last_row, 0); \
        const int64_t hpi_to = hpi_open ? hpi_stop : hpi_position(hpi_rows, hpi_row + 1); \
        if (!hpi_holds(hpi_to >= hpi_from && hpi_to <= hpi_stop, HPI_BAD_OFFSETS)) \
            break; \
        if (hpi_open && hpi_from >= hpi_to) \
            break; \
        const int64_t hpi_shift = plain || hpi_from < hpi_to ? hpi_entry_shift(hpi_rows, hpi_row) : 0; \
        const hpi_index hpi_segment = (hpi_index)hpi_segment_of(hpi_rows, hpi_row); \
        hpi_index hpi_k = (hpi_index)(hpi_from + hpi_shift); \
        const hpi_index hpi_end = (hpi_index)(hpi_to + hpi_shift); \
        hpi_partial_##k hpi_parts = hpi_identity_##k(); \
        HPI_FOLD_ENTRIES(k, arguments) \
        if (hpi_open) { \
            if (hpi_folds_##k) \
                hpi_partials[hpi_worker] = hpi_parts; \
            break; \
        } \
        if (__builtin_expect(hpi_row == hpi_head_row, 0)) \
            hpi_heads[hpi_worker] = hpi_parts; \
        else \
            hpi_body_##k(0, true, hpi_segment, 0 HPI_OPEN arguments); \
        hpi_from = hpi_to; \
    }

#define HPI_DRIVE_SEGMENTS(k, arguments, store, offset, index_type) \
    typedef HPI_OPEN index_type hpi_index; \
    const hpi_line hpi_all = hpi_line_of(hpi_ragged, sizeof(hpi_index) == 8, !hpi_ragged.offsets); \
    const int64_t hpi_workers = hpi_head.workers; \
    hpi_partial_##k *const hpi_heads = hpi_partials + (hpi_folds_##k ? hpi_workers : 0); \
    const hp_point hpi_size = {HPI_FORM_ITEMS, 1, 1}; \
    if (hpi_head.pass == HPI_PASS_FINISH) { \
        for (int64_t hpi_worker = hpi_work->first * HPI_FORM_ITEMS; hpi_worker < hpi_work->last * HPI_FORM_ITEMS; \
             ++hpi_worker) { \
            const hpi_shared_row hpi_shared = hpi_shared_row_of(hpi_all, hpi_workers, hpi_worker); \
            if (hpi_shared.first_sharer == hpi_worker) \
                continue; \
            hpi_partial_##k hpi_parts = hpi_heads[hpi_worker]; \
            for (int64_t hpi_sharer = hpi_shared.first_sharer; hpi_sharer < hpi_worker; ++hpi_sharer) \
                hpi_parts = hpi_fold_##k(hpi_parts, hpi_partials[hpi_sharer]); \
            hpi_body_##k(0, true, (hpi_index)hpi_segment_of(hpi_all, hpi_shared.row), 0 HPI_OPEN arguments); \
        } \
        return; \
    } \
    for (int64_t hpi_worker = hpi_work->first; hpi_worker < hpi_work->last; ++hpi_worker) { \
        if (hpi_head.pass != HPI_PASS_RUN) { \
            hpi_partition(hpi_group_at(&hpi_head, hpi_point(hpi_worker, 0, 0), hpi_size, hpi_size), &hpi_head, \
                          hpi_ragged, hpi_all.wide); \
            continue; \
        } \
        const hpi_stretch hpi_own = \
            hpi_stretch_of(&hpi_ragged, hpi_workers, hpi_worker, hpi_stretch_steps(&hpi_ragged, hpi_workers)); \
        hpi_holds(hpi_cuts_fit(hpi_all, hpi_workers, hpi_worker, hpi_own), HPI_BAD_OFFSETS); \
        if (hpi_own.begin >= hpi_own.end) \
            continue; \
        if (hpi_folds_##k) \
            hpi_partials[hpi_worker] = hpi_identity_##k(); \
        if (hpi_all.plain) { \
            HPI_FOLD_STRETCH(k, arguments, true) \
        } else { \
            HPI_FOLD_STRETCH(k, arguments, false) \
        } \
    }

#endif
