#include "kernels/random.h"
#include "rows.h"

hp_status hp_random_fill(hp_queue *queue, hp_buffer *buffer, hp_distribution distribution, uint64_t seed,
                         uint64_t stream, uint64_t skipped)
{
    HPI_TRY(hpi_row_check(__func__, "the buffer", queue, buffer, HPI_NUMBER_ROW));
    const bool is_real = hpi_is_any_real(buffer->type), is_normal = distribution == HP_RANDOM_NORMAL,
               is_wide = buffer->type.bytes == 8;
    if (is_normal ? !is_real : distribution != HP_RANDOM_UNIFORM)
        return hpi_fail(HP_ERROR_INVALID, "%s: the distribution is HP_RANDOM_UNIFORM, or for reals HP_RANDOM_NORMAL",
                        __func__);
    const int in_block = 4 >> (is_wide + is_normal);
    const hpi_draws draws = {seed,
                             stream,
                             skipped / (uint64_t)in_block,
                             hp_buffer_count(buffer),
                             (int)(skipped % (uint64_t)in_block),
                             (is_normal ? HPI_NORMAL_FLOAT
                              : is_real ? HPI_UNIFORM_FLOAT
                                        : HPI_BITS) +
                                 is_wide,
                             buffer->type.hpi_kind};
    return hp_launch(queue, is_normal ? &hpi_draw_normal : &hpi_draw_uniform,
                     hp_elements(hpi_divide_up(draws.lead + draws.count, in_block)), hp_arg_raw(buffer),
                     hp_arg_struct(draws));
}
