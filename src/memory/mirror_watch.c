/* Showing a host access that forgot to ask: a read gets poison, and a write differs from a copy that is kept. */
#include "mirror.h"

static size_t row_count(const hpi_layout *layout)
{
    size_t rows = 1;
    for (int d = 0; d < HP_MAX_RANK - 1; d++)
        rows *= layout->count[d];
    return rows;
}

/* What lies between the rows is the program's own. */
static size_t row_offset(const hpi_layout *layout, size_t row)
{
    size_t offset = 0;
    for (int d = 0; d < HP_MAX_RANK - 1; row /= layout->count[d++])
        offset += row % layout->count[d] * layout->pitch[d];
    return offset;
}

void hpi_mirror_poison(hpi_mirror *mirror)
{
    const hpi_layout layout = hpi_patch_of_buffer(&mirror->whole).layout;
    for (size_t row = 0, rows = row_count(&layout); row < rows; row++) {
        const int64_t at = (int64_t)row_offset(&layout, row);
        const int64_t begin = hpi_max(at, (int64_t)mirror->begin),
                      end = hpi_min(at + (int64_t)layout.width, (int64_t)mirror->end);
        if (begin < end)
            memset(mirror->host->address + begin, 0xff, (size_t)(end - begin));
    }
}

void hpi_mirror_remember(hpi_mirror *mirror)
{
    const hpi_layout layout = hpi_patch_of_buffer(&mirror->whole).layout;
    for (size_t row = 0, rows = mirror->expected ? row_count(&layout) : 0; row < rows; row++) {
        const size_t at = row_offset(&layout, row);
        memcpy(mirror->expected + at, mirror->host->address + at, layout.width);
    }
}

static hp_status report(hpi_mirror *mirror, const char *cause, const char *name, size_t row, size_t byte)
{
    const hpi_layout layout = hpi_patch_of_buffer(&mirror->whole).layout;
    int64_t index[HP_MAX_RANK];
    int rank = 1;
    memcpy(index, mirror->whole.shape.origin, sizeof index);
    index[0] += (int64_t)(byte / mirror->whole.element_bytes);
    for (int d = 1; d < HP_MAX_RANK; row /= layout.count[d++ - 1]) {
        index[d] += (int64_t)(row % layout.count[d - 1]);
        rank = layout.count[d - 1] > 1 ? d + 1 : rank;
    }
    hpi_mirror_remember(mirror);
    return hpi_fail(HP_ERROR_KERNEL,
                    "%s: the host wrote element (%s) of %s%s without asking; call hp_buffer_use_on_host() with "
                    "HP_ACCESS_WRITE before it does",
                    cause, hpi_say_list(index, rank, ", ").text, name ? "the mirror " : "a mirror", name ? name : "");
}

hp_status hpi_mirror_check_writes(hpi_mirror *mirror, const char *cause, const char *name)
{
    const hpi_layout layout = hpi_patch_of_buffer(&mirror->whole).layout;
    const char *const now = mirror->host->address;
    const size_t allowed = mirror->newer == HPI_HOST_SIDE ? mirror->end - mirror->begin : 0;
    if (!mirror->expected || allowed == hpi_buffer_bytes(&mirror->whole))
        return HP_OK;
    for (size_t row = 0, rows = row_count(&layout); row < rows; row++) {
        const size_t at = row_offset(&layout, row);
        if (memcmp(mirror->expected + at, now + at, layout.width) == 0)
            continue;
        for (size_t byte = 0; byte < layout.width; byte++)
            if (at + byte - mirror->begin >= allowed && mirror->expected[at + byte] != now[at + byte])
                return report(mirror, cause, name, row, byte);
    }
    return HP_OK;
}
