/* The range that a body runs over. */
#include "corpus.h"

#include <math.h>
#include <string.h>

/* Of all a body's arrays. Each is several times its device's last cache. */
static const double gpu_bytes = 800e6, cpu_bytes = 500e6;
enum { COSTLY_SHARE = 8, ROUND_ROW = 32, LONGEST_INNER_ROW = 64 };

static const int small_sizes[CORPUS_AXES][CORPUS_AXES] = {
    {128 * 128}, {128, 128}, {64, 64, 64}, {64, 16, 16, 16}, {64, 16, 16, 4, 4}};
static const int quick_sizes[CORPUS_AXES][CORPUS_AXES] = {{301}, {69, 11}, {21, 9, 5}, {9, 5, 3, 3}, {9, 5, 3, 2, 3}};

double corpus_bytes(const corpus_body *body, const int *n)
{
    corpus_argument arguments[CORPUS_ARGUMENTS];
    const int count = body->describe(n, arguments);
    double bytes = 0;
    for (const corpus_argument *one = arguments; one < arguments + count; one++) {
        const hp_shape *const shape = &one->shape;
        const int64_t extents[] = {shape->nx, shape->ny, shape->nz, shape->outer[0], shape->outer[1]};
        double own = (double)one->type.bytes;
        for (int axis = 0; axis < shape->rank && axis < CORPUS_AXES; axis++)
            own *= (double)extents[axis];
        bytes += own;
    }
    return bytes;
}

/* Arrays of four axes or more are blocks, whose rows do not grow with the problem. */
static void grow_to(const corpus_body *body, double bytes, int *n)
{
    const int first = body->axes > 3;
    double side = 64;
    n[0] = LONGEST_INNER_ROW - 3;
    for (int step = 0; step < 6; step++) {
        for (int axis = first; axis < body->axes; axis++)
            n[axis] = (int)side;
        side *= pow(bytes / corpus_bytes(body, n), 1.0 / (body->axes - first));
    }
}

static int rounded_up(int n, int unit)
{
    return (n + unit - 1) / unit * unit;
}

void corpus_size(const bench_job *job, const corpus_body *body, bool small, int *n)
{
    const bool large = !small && !job->settings->quick;
    memcpy(n, (job->settings->quick ? quick_sizes : small_sizes)[body->axes - 1], sizeof *small_sizes);
    for (int axis = body->axes; axis < CORPUS_AXES; axis++)
        n[axis] = 1;
    if (large)
        grow_to(body, (job->cpu_row ? cpu_bytes : gpu_bytes) / (body->sizing & COSTLY ? COSTLY_SHARE : 1), n);
    for (int axis = 0; axis < body->axes; axis++) {
        if (body->items && job->settings->quick)
            n[axis] = 2 * body->cover[axis] + body->cover[axis] / 3 + 1;
        const int unit = body->items ? body->cover[axis] : axis == 0 ? ROUND_ROW : 1;
        if (body->sizing & ROUND) {
            n[axis] = rounded_up(n[axis], unit);
            const bool is_block_row = axis == 0 && body->axes > 3;
            n[axis] += large && !is_block_row && (n[axis] & (n[axis] - 1)) == 0 ? unit : 0;
        } else if (large) {
            n[axis] |= 1;
        }
    }
}
