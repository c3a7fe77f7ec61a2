/* A line is "kernel, device, range, hash: shape defines". Lines are only appended, each with one write, so processes
 * share a file with no lock; one that is torn matches nothing. */
#include "choices.h"

#include "jit/compiler.h"
#include "memory/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static const char *with_single_spaces(hpi_build *arena, const char *text)
{
    hpi_list words = {0};
    hpi_list_add_split(arena, &words, text, " \t\r\n");
    return hpi_list_join(arena, &words, " ");
}

/* A mapping stands between the shape and the defines, as in "64x4x0 by:columns". */
static const char *describe(hpi_build *arena, const hp_tune_description *description, const hp_candidate *candidate)
{
    const int *group = candidate->group;
    const unsigned mapping = description->mappings ? description->mappings[candidate - description->candidates] : 0;
    const char *name = mapping - 1 < HPI_MAPPINGS ? hpi_mapping_name(mapping - 1) : NULL;
    return with_single_spaces(arena, hpi_build_format(arena, "%dx%dx%d %s%s %s", group[0], group[1], group[2],
                                                      name ? "by:" : "", name ? name : "",
                                                      candidate->defines ? candidate->defines : ""));
}

/* Nothing for three axes that start at zero. */
static const char *further_bounds(hpi_build *arena, const hpi_bounds *bounds)
{
    hpi_list parts = {0};
    for (int d = 0; d < HP_MAX_RANK; d++)
        if (bounds->first[d] || (d >= 3 && bounds->count[d] != 1))
            HPI_LIST_ADD(arena, &parts,
                         hpi_build_format(arena, " %d:%" PRId64 "+%" PRId64, d, bounds->first[d], bounds->count[d]));
    return hpi_list_join(arena, &parts, "");
}

/* All else that could change the choice. Numbers among the arguments are left out, since many change in each run. */
static uint64_t hash_details(hpi_build *arena, const hp_tune_description *description, const hpi_trial *trial,
                             const hpi_list *headers, char point)
{
    hpi_list details = {0};
    char *settings = (char *)hpi_build_format(arena, "%u %a %" PRId64 "%s", description->flags, description->tolerance,
                                              trial->range.hpi_kind, further_bounds(arena, &trial->range.hpi_axes));
    if (strchr(settings, '.'))
        *strchr(settings, '.') = point;
    const char *source = description->path ? hpi_build_read(arena, description->path, NULL) : description->source;
    HPI_LIST_ADD(arena, &details, hp_queue_device(trial->queue)->info.target, settings, source);
    hpi_list_add(arena, &details, headers->items);
    hpi_list_add(arena, &details, description->module_options->defines);
    for (size_t i = 0; i < description->candidate_count; i++)
        HPI_LIST_ADD(arena, &details, describe(arena, description, &description->candidates[i]));
    for (const hp_arg *arg = trial->args; arg < trial->args + trial->count; arg++) {
        const hp_shape shape = hp_buffer_shape(arg->hpi_kind == HPI_ARG_BUFFER ? arg->hpi_value.buffer : NULL);
        const hpi_bounds bounds = hpi_bounds_of_shape(&shape);
        HPI_LIST_ADD(arena, &details,
                     hpi_build_format(arena, "%ld %ld %ld %ld%s", shape.nx, shape.ny, shape.nz, shape.row_bytes,
                                      further_bounds(arena, &bounds)));
    }
    const char *text = hpi_list_join(arena, &details, "\n");
    return hpi_hash(text, strlen(text));
}

static hp_status find_headers(hpi_build *arena, const hp_tune_description *description, hpi_list *out)
{
    hpi_build_options *options = &arena->options;
    if (description->kernel)
        return HP_OK;
    HPI_TRY(hpi_find_prefix("hp_tune", arena));
    options->text = description->source;
    options->source = description->path ? description->path : "<string>";
    for (const char *const *folder = description->module_options->include_paths; folder && *folder; folder++)
        HPI_LIST_ADD(arena, &options->includes, **folder ? *folder : ".");
    /* A source that cannot be read is for the compiler to refuse. */
    if (hpi_build_find_inputs(arena))
        *out = hpi_build_user_headers(arena);
    return HP_OK;
}

hp_status hpi_choices_problem(hpi_build *arena, const hp_tune_description *description, const char *kernel_name,
                              const hpi_trial *trial, hpi_problem *out)
{
    hpi_list headers = {0};
    HPI_TRY(find_headers(arena, description, &headers));
    const int64_t *counts = trial->range.hpi_axes.count;
    const char *head = with_single_spaces(
        arena, hpi_build_format(arena, "%s, %s, %" PRId64 "x%" PRId64 "x%" PRId64, kernel_name,
                                hp_queue_device(trial->queue)->info.model, counts[0], counts[1], counts[2]));
    *out = (hpi_problem){
        hpi_build_format(arena, "%s, %016" PRIx64 ":", head, hash_details(arena, description, trial, &headers, '.')),
        hpi_build_format(arena, "%s, %016" PRIx64 ":", head, hash_details(arena, description, trial, &headers, ',')),
        !arena->inputs_are_partial};
    return arena->out_of_memory ? hpi_fail_memory("hp_tune") : HP_OK;
}

const hp_candidate *hpi_choices_find(hpi_build *arena, const hp_tune_description *description,
                                     const hpi_problem *problem)
{
    const size_t length = strlen(problem->start);
    const char *text = hpi_build_read(arena, description->file, NULL);
    hpi_list lines = {0};
    hpi_list_add_split(arena, &lines, text ? hpi_skip_byte_order_mark(text) : "", "\r\n");
    for (size_t line = problem->known ? lines.count : 0; line--;) {
        if (strncmp(lines.items[line], problem->start, length) != 0 &&
            strncmp(lines.items[line], problem->with_comma, length) != 0)
            continue;
        const char *choice = with_single_spaces(arena, lines.items[line] + length);
        for (size_t i = 0; i < description->candidate_count; i++)
            if (strcmp(choice, describe(arena, description, &description->candidates[i])) == 0)
                return &description->candidates[i];
    }
    return NULL;
}

hp_status hpi_choices_add(hpi_build *arena, const hp_tune_description *description, const char *problem,
                          const hp_candidate *choice)
{
    const char *file = description->file;
    const int descriptor = open(file, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    bool written = descriptor >= 0;
    if (written && choice) {
        char last = '\n';
        const bool unended = pread(descriptor, &last, 1, lseek(descriptor, 0, SEEK_END) - 1) == 1 && last != '\n';
        const char *line =
            hpi_build_format(arena, "%s%s %s\n", unended ? "\n" : "", problem, describe(arena, description, choice));
        written = write(descriptor, line, strlen(line)) == (ssize_t)strlen(line);
    }
    if (descriptor >= 0)
        written &= close(descriptor) == 0;
    return written ? HP_OK : hpi_fail(HP_ERROR_INVALID, "hp_tune: cannot write %s: %s", file, strerror(errno));
}
