/* Planning the launches of a sort, or of a binning, which is a sort by cell; kernels/sort.h has the idea. All the
 * memory and all the kernels are at hand before the first launch, so a failure for want of them changes nothing.
 * Invariant: an index that is read or given is one of the buffer that it names an element of, from that one's origin.
 */
#include "kernels/sort.h"
#include "rows.h"

enum { DIGIT_BITS = 8 };
enum part { BOARD, KEYS, MORE_KEYS, VALUES, MORE_VALUES, GATHERED, WIDENED, PARTS };

typedef struct sorter {
    const char *call;
    hp_queue *queue;
    hp_sort_options options;
    hpi_digits digits;
    size_t key_bytes, value_bytes; /* that a pass moves */
    hp_buffer *keys, *values, *offsets;
    uint64_t mark; /* in the queue's recording */
    bool keeps_keys, numbers_values;
    size_t bytes[PARTS];
    hp_buffer *spare, parts[PARTS]; /* the parts are views of it */
} sorter;

static hp_status check_apart(const char *call, const hp_buffer *a, const hp_buffer *b)
{
    return a && b && hpi_regions_overlap(&a->region, &b->region)
               ? hpi_fail(HP_ERROR_INVALID, "%s: its buffers overlap", call)
               : HP_OK;
}

/* Digits of equal width make for longer runs of equal keys. */
static void choose_digits(hpi_digits *digits, int first_bit, int bits)
{
    digits->passes = (int)hpi_divide_up(bits, DIGIT_BITS);
    for (int pass = 0; pass < digits->passes; pass++) {
        digits->shifts[pass] = first_bit + bits * pass / digits->passes;
        digits->masks[pass] = (1U << (bits * (pass + 1) / digits->passes - bits * pass / digits->passes)) - 1;
    }
}

static int64_t tile_count(const sorter *s)
{
    return hpi_divide_up(s->digits.count,
                         HPI_SORT_TILE(s->queue->device->info.kind != HP_DEVICE_HOST,
                                       s->key_bytes == 8 ? 8 : hpi_max(s->value_bytes, 4), s->value_bytes));
}

static const hp_kernel *pass_kernel(const sorter *s)
{
    static const hp_kernel *const kernels[2][3] = {{&hpi_sort_digit_4_0, &hpi_sort_digit_4_4, &hpi_sort_digit_4_8},
                                                   {&hpi_sort_digit_8_0, &hpi_sort_digit_8_4, &hpi_sort_digit_8_8}};
    return kernels[s->key_bytes / 8][s->value_bytes / 4];
}

static hp_status take_spare(sorter *s, size_t bytes)
{
    hp_buffer **kept = s->options.spare;
    if (kept && *kept) {
        HPI_TRY(hpi_buffer_check(s->call, *kept, s->queue->device));
        if ((*kept)->shaped || (uintptr_t)(*kept)->address % HPI_BUFFER_ALIGNMENT)
            return hpi_fail(HP_ERROR_INVALID, "%s: the spare buffer is not one that an earlier call made", s->call);
        HPI_TRY(check_apart(s->call, *kept, s->keys));
        HPI_TRY(check_apart(s->call, *kept, s->values));
        HPI_TRY(check_apart(s->call, *kept, s->offsets));
    }
    if (kept && hp_buffer_bytes(*kept) >= bytes) {
        s->spare = *kept;
        return HP_OK;
    }
    if (kept) {
        hp_buffer_destroy(*kept);
        *kept = NULL;
    }
    /* One that is kept has room for a count that grows slowly. */
    HPI_TRY(hpi_buffer_create_on(s->call, s->queue, bytes + (kept ? bytes / 8 : 0), NULL, &s->spare));
    if (kept)
        *kept = s->spare;
    return HP_OK;
}

static hp_status begin(sorter *s, const hp_kernel *last_kernel)
{
    const hpi_loaded *loaded;
    HPI_TRY(hpi_kernel_load(s->call, pass_kernel(s), s->queue->device, &loaded));
    HPI_TRY(hpi_kernel_load(s->call, last_kernel, s->queue->device, &loaded));
    const size_t count = (size_t)s->digits.count;
    const bool is_one_pass = s->digits.passes == 1;
    s->bytes[BOARD] = (size_t)(HPI_TILES_AT + tile_count(s) * HPI_RADIX) * sizeof(uint64_t);
    s->bytes[KEYS] = count * s->key_bytes;
    s->bytes[MORE_KEYS] = s->keeps_keys && !is_one_pass ? count * s->key_bytes : 0;
    s->bytes[VALUES] = s->numbers_values && is_one_pass ? 0 : count * s->value_bytes;
    size_t offsets[PARTS + 1] = {0};
    for (int part = 0; part < PARTS; part++)
        offsets[part + 1] = offsets[part] + hpi_align_up(s->bytes[part], HPI_BUFFER_ALIGNMENT);
    HPI_TRY(take_spare(s, offsets[PARTS]));
    for (int part = 0; part < PARTS; part++)
        hpi_view_init(&s->parts[part],
                      &(hpi_patch){s->spare, s->spare->address + offsets[part], hpi_layout_of_bytes(s->bytes[part])},
                      0);
    s->mark = hpi_queue_is_recording(s->queue) ? hpi_hooks.record_mark(s->queue) : 0;
    return HP_OK;
}

static hp_status end(sorter *s, hp_status status)
{
    if (status != HP_OK && hpi_queue_is_recording(s->queue))
        hpi_hooks.record_withdraw(s->queue, s->mark);
    for (int part = 0; part < PARTS; part++)
        hpi_view_release(&s->parts[part]);
    if (!s->options.spare)
        hp_buffer_destroy(s->spare);
    return status;
}

static hp_arg given(hp_buffer *buffer)
{
    return buffer ? hp_arg_raw(buffer) : hp_arg_pointer(NULL);
}

static hp_status copy_back(const sorter *s, hp_buffer *to, hp_buffer *from)
{
    return !to || to == from ? HP_OK
                             : hp_buffer_copy_async(s->queue, to, 0, from, 0, hpi_buffer_bytes(to), HP_NO_WAIT, NULL);
}

/* Leaves the values in `values`, and gives where the keys are. */
static hp_status run_passes(sorter *s, hp_buffer *values, hp_buffer **sorted_keys)
{
    hp_buffer *const board = &s->parts[BOARD], *const key_pair[] = {&s->parts[KEYS],
                                                                    s->keeps_keys ? &s->parts[MORE_KEYS] : s->keys};
    hp_buffer *const value_pair[] = {values ? &s->parts[VALUES] : NULL, values};
    const int64_t count = s->digits.count, units = s->queue->device->info.compute_units;
    s->digits.ahead = s->queue->device->info.kind == HP_DEVICE_HOST ? 0 : HPI_SORT_AHEAD_BYTES / (int64_t)s->key_bytes;
    const int64_t groups =
        hpi_min(hpi_divide_up(count, 2 * HPI_COUNT_TILE), hpi_max(HPI_COUNT_GROUPS * units, count >> 30));
    HPI_TRY(hp_buffer_fill_async(s->queue, board, 0, hpi_buffer_bytes(board), "", 1, HP_NO_WAIT, NULL));
    HPI_TRY(hp_launch(s->queue, s->key_bytes == 4 ? &hpi_count_digits_4 : &hpi_count_digits_8, hp_groups(groups), board,
                      given(s->keys), hp_arg_struct(s->digits)));
    hp_buffer *from = s->keys, *from_values = s->numbers_values ? NULL : values;
    for (int pass = 0; pass < s->digits.passes; pass++) {
        hp_buffer *to = key_pair[pass % 2],
                  *to_values = value_pair[(pass + (s->numbers_values ? s->digits.passes : 0)) % 2];
        hpi_digits digit = s->digits;
        digit.pass = pass, digit.shifts[0] = digit.shifts[pass], digit.masks[0] = digit.masks[pass];
        HPI_TRY(hp_launch(s->queue, pass_kernel(s), hp_groups(tile_count(s)), given(to), given(to_values), given(from),
                          given(from_values), board, hp_arg_struct(digit)));
        from = to, from_values = to_values;
    }
    *sorted_keys = from;
    return copy_back(s, values, from_values);
}

static hp_status sort_directly(sorter *s, hp_buffer *values)
{
    hp_buffer *sorted;
    HPI_TRY(run_passes(s, values, &sorted));
    return copy_back(s, s->keys, sorted);
}

/* Values of other sizes move once, when their order is known. */
static hp_status sort_by_order(sorter *s)
{
    const size_t sizes = 8 | s->values->type.bytes | (uintptr_t)hpi_buffer_for_kernels(s->values),
                 word = sizes & -sizes;
    HPI_TRY(sort_directly(s, &s->parts[MORE_VALUES]));
    HPI_TRY(hp_call(s->queue, hpi_gather_values, hp_elements(hpi_buffer_bytes(s->values) / word), &s->parts[GATHERED],
                    given(s->values), &s->parts[MORE_VALUES], s->value_bytes, word, s->values->type.bytes / word));
    return copy_back(s, s->values, &s->parts[GATHERED]);
}

static hp_status sort_keys(sorter *s, bool is_direct)
{
    return is_direct ? sort_directly(s, s->values) : sort_by_order(s);
}

/* Sixteen-bit keys sort as the upper halves of words. */
static hp_status sort_widened(sorter *s, bool is_direct)
{
    hp_buffer *const narrow = s->keys, *const wide = &s->parts[WIDENED];
    const hp_range all = hp_elements(s->digits.count);
    HPI_TRY(hp_call(s->queue, hpi_resize_keys, all, given(wide), given(narrow), true));
    s->keys = wide;
    HPI_TRY(sort_keys(s, is_direct));
    return hp_call(s->queue, hpi_resize_keys, all, given(narrow), given(wide), false);
}

static int64_t first_index(const hp_buffer *buffer)
{
    return buffer->shape.origin[0];
}

static int64_t largest_in(const hp_buffer *integers)
{
    return integers->type.bytes == 8 ? INT64_MAX : integers->type.hpi_kind == HPI_SIGNED ? INT32_MAX : UINT32_MAX;
}

/* That `holder` can hold the first `count` indices of `named`. */
static hp_status check_indices(const sorter *s, const char *name, const hp_buffer *holder, const hp_buffer *named,
                               int64_t count)
{
    const int64_t first = first_index(named), last = first + count - 1, largest = largest_in(holder);
    if (count > 0 && (last > largest || first < (holder->type.hpi_kind == HPI_SIGNED ? -largest - 1 : 0)))
        return hpi_fail(HP_ERROR_LIMIT, "%s: %s holds %s, but is for the indices %ld to %ld; give it int64_t", s->call,
                        name, hpi_name_of_type(holder->type).text, first, last);
    return HP_OK;
}

static hp_status check_values(sorter *s, const char *name, int kinds)
{
    HPI_TRY(hpi_row_check(s->call, name, s->queue, s->values, kinds));
    if (hp_buffer_count(s->values) != s->digits.count)
        return hpi_fail(HP_ERROR_INVALID, "%s: %s has %ld elements, for %ld items", s->call, name,
                        hp_buffer_count(s->values), s->digits.count);
    if (s->numbers_values) {
        HPI_TRY(check_indices(s, name, s->values, s->keys, s->digits.count));
        s->digits.first_index = first_index(s->keys);
    }
    return check_apart(s->call, s->keys, s->values);
}

static hp_status read_order(sorter *s)
{
    const int width = 8 * (int)s->keys->type.bytes, kind = s->keys->type.hpi_kind, first = s->options.first_bit;
    const bool is_real = hpi_is_any_real(s->keys->type);
    if (s->options.flags & ~(unsigned)(HP_SORT_DESCENDING | HP_SORT_GIVE_ORDER))
        return hpi_fail(HP_ERROR_UNSUPPORTED, "%s: unknown flags %#x", s->call, s->options.flags);
    if (first < 0 || first >= width || s->options.bits < 0 || s->options.bits > width - first ||
        (is_real && (first || s->options.bits % width)))
        return hpi_fail(HP_ERROR_INVALID, "%s: %d bits from bit %d are no part of an integer key; these are %s",
                        s->call, s->options.bits, first, hpi_name_of_type(s->keys->type).text);
    const uint64_t sign = UINT64_C(1) << (8 * s->key_bytes - 1);
    s->digits.flipped = (kind == HPI_UNSIGNED ? 0 : sign) ^ (s->options.flags & HP_SORT_DESCENDING ? UINT64_MAX : 0);
    s->digits.flipped_if_negative = is_real ? sign - 1 : 0;
    s->digits.most = UINT64_MAX;
    choose_digits(&s->digits, first + 8 * (int)s->key_bytes - width, s->options.bits ? s->options.bits : width - first);
    return HP_OK;
}

hp_status hp_keys_sort(hp_queue *queue, hp_buffer *keys, hp_buffer *values, const hp_sort_options *options)
{
    HPI_TRY(hpi_row_check(__func__, "keys", queue, keys, HPI_NUMBER_ROW));
    const bool widens = hpi_is_sixteen_bit_real(keys->type);
    sorter s = {__func__,
                queue,
                .digits.count = hp_buffer_count(keys),
                .key_bytes = widens ? 4 : keys->type.bytes,
                .keys = keys,
                .values = values};
    HPI_TRY(hpi_options_read(__func__, options, &s.options, sizeof s.options));
    HPI_TRY(read_order(&s));
    s.numbers_values = s.options.flags & HP_SORT_GIVE_ORDER;
    if (values || s.numbers_values)
        HPI_TRY(check_values(&s, "values", s.numbers_values ? HPI_INTEGER_ROW : HPI_ANY_ROW));
    if (!s.digits.count)
        return HP_OK;
    s.value_bytes = hp_buffer_type(values).bytes;
    const bool is_direct =
        !values || ((s.value_bytes == 4 || s.value_bytes == 8) && (uintptr_t)values->address % s.value_bytes == 0);
    if (!is_direct) {
        s.numbers_values = true;
        s.value_bytes = s.digits.count > UINT32_MAX ? 8 : 4;
        s.bytes[MORE_VALUES] = (size_t)s.digits.count * s.value_bytes;
        s.bytes[GATHERED] = hpi_buffer_bytes(values);
    }
    const hpi_loaded *loaded;
    if (widens)
        HPI_TRY(hpi_kernel_load(__func__, &hpi_resize_keys, queue->device, &loaded));
    s.bytes[WIDENED] = widens ? (size_t)s.digits.count * s.key_bytes : 0;
    HPI_TRY(begin(&s, &hpi_gather_values));
    return end(&s, widens ? sort_widened(&s, is_direct) : sort_keys(&s, is_direct));
}

static hp_status bin(sorter *s)
{
    hp_buffer *sorted;
    HPI_TRY(run_passes(s, s->values, &sorted));
    return hp_call(s->queue, hpi_find_offsets, hp_elements(hp_buffer_count(s->offsets)), given(s->offsets),
                   s->value_bytes, sorted, s->key_bytes, s->digits.count, s->digits.least,
                   (uint64_t)first_index(s->values));
}

hp_status hp_cells_bin(hp_queue *queue, hp_buffer *offsets, hp_buffer *order, hp_buffer *cells,
                       const hp_sort_options *options)
{
    HPI_TRY(hpi_row_check(__func__, "cells", queue, cells, HPI_SIGNED_ROW));
    HPI_TRY(hpi_row_check(__func__, "offsets", queue, offsets, HPI_SIGNED_ROW));
    sorter s = {__func__,
                queue,
                .digits.count = hp_buffer_count(cells),
                .key_bytes = cells->type.bytes,
                .value_bytes = offsets->type.bytes,
                .keys = cells,
                .values = order,
                .offsets = offsets,
                .keeps_keys = true,
                .numbers_values = true};
    HPI_TRY(hpi_options_read(__func__, options, &s.options, sizeof s.options));
    HPI_TRY(check_values(&s, "order", HPI_SIGNED_ROW));
    HPI_TRY(check_apart(__func__, offsets, order));
    HPI_TRY(check_apart(__func__, offsets, cells));
    if (s.options.flags || s.options.first_bit || s.options.bits)
        return hpi_fail(HP_ERROR_INVALID, "%s: of the options, it takes only `spare`", __func__);
    const int64_t cell_count = hp_buffer_count(offsets) - 1;
    if (order->type.bytes != s.value_bytes || cell_count < (s.digits.count > 0))
        return hpi_fail(HP_ERROR_INVALID,
                        "%s: offsets needs the type of order, and one more element than there are cells", __func__);
    HPI_TRY(check_indices(&s, "offsets", offsets, order, s.digits.count + 1));
    /* Later cells that the type cannot name stay empty. */
    HPI_TRY(check_indices(&s, "cells", cells, offsets, 1));
    s.digits.least = (uint64_t)first_index(offsets);
    s.digits.most = (uint64_t)(hpi_min(first_index(offsets) + hpi_max(cell_count - 1, 0), largest_in(cells)) -
                               first_index(offsets));
    choose_digits(&s.digits, 0, hp_bit_highest(s.digits.most | 1) + 1);
    HPI_TRY(begin(&s, &hpi_find_offsets));
    return end(&s, bin(&s));
}
