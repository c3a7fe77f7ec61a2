/* Preparing candidates, timing them in turn, and choosing. */
#include "choices.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_REPEATS = 9, MAX_REPEATS = 1000 };

static const char call[] = "hp_tune";

typedef struct variant {
    hp_module *module;
    const hp_kernel *kernel;
    hp_launch_options options;
    hp_candidate_result result;
    hp_status status; /* why it was skipped */
    double *times;
} variant;

struct hp_tuning {
    hpi_build *arena; /* holds the reasons and the times */
    size_t count, choice;
    variant variants[];
};

typedef struct search {
    hp_tune_description description;
    hp_module_options module_options;
    hpi_trial trial;
    hp_tuning *tuning;
} search;

static hp_status check_candidates(const hp_tune_description *d)
{
    if (!d->candidates || !d->candidate_count)
        return hpi_fail(HP_ERROR_INVALID, "%s: there are no candidates", call);
    if (d->candidate_count > HP_MAX_CANDIDATES)
        return hpi_fail(HP_ERROR_LIMIT, "%s: there are %zu candidates, and the limit is %d", call, d->candidate_count,
                        HP_MAX_CANDIDATES);
    bool pinned_is_one = !d->pinned;
    for (const hp_candidate *c = d->candidates; c < d->candidates + d->candidate_count; c++) {
        pinned_is_one |= c == d->pinned;
        if (d->kernel && c->defines && *c->defines)
            return hpi_fail(HP_ERROR_INVALID, "%s: a candidate has the defines '%s', but the kernel is already built",
                            call, c->defines);
    }
    return pinned_is_one ? HP_OK : hpi_fail(HP_ERROR_INVALID, "%s: pinned points to none of the candidates", call);
}

static hp_status read_description(search *s, const hp_tune_description *given)
{
    hp_tune_description *d = &s->description;
    HPI_TRY(hpi_options_read(call, given, d, sizeof *d));
    HPI_TRY(hpi_options_read(call, d->module_options, &s->module_options, sizeof s->module_options));
    s->module_options.size = sizeof s->module_options;
    d->module_options = &s->module_options;
    if (!!d->kernel + !!d->source + !!d->path != 1)
        return hpi_fail(HP_ERROR_INVALID, "%s: give one of kernel, source and path", call);
    if (!d->kernel && !d->kernel_name)
        return hpi_fail_null(call, "kernel_name");
    if (d->flags & ~(unsigned)HP_TUNE_COMPARE)
        return hpi_fail(HP_ERROR_UNSUPPORTED, "%s: the flags %#x are unknown", call,
                        d->flags & ~(unsigned)HP_TUNE_COMPARE);
    if (d->repeats < 0 || d->repeats > MAX_REPEATS || !(d->tolerance >= 0))
        return hpi_fail(HP_ERROR_INVALID, "%s: repeats is %d and tolerance %g; they must be 0 to %d, and not negative",
                        call, d->repeats, d->tolerance, MAX_REPEATS);
    if (!d->repeats)
        d->repeats = DEFAULT_REPEATS;
    return check_candidates(d);
}

static hp_status compile(const search *s, const hp_candidate *candidate, variant *v)
{
    const hp_tune_description *d = &s->description;
    hpi_build *arena = s->tuning->arena;
    hpi_list defines = {0};
    hpi_list_add(arena, &defines, s->module_options.defines);
    hpi_list_add_split(arena, &defines, candidate->defines ? candidate->defines : "", " \t\r\n");
    if (d->mappings)
        HPI_LIST_ADD(arena, &defines, "HP_ALL_MAPPINGS");
    if (arena->out_of_memory)
        return hpi_fail_memory(call);
    hp_module_options options = s->module_options;
    options.defines = defines.items;
    HPI_TRY(d->source ? hp_module_compile(s->trial.queue, d->source, &options, &v->module)
                      : hp_module_compile_file(s->trial.queue, d->path, &options, &v->module));
    return hp_module_get_kernel(v->module, d->kernel_name, &v->kernel);
}

static hp_status prepare(const search *s, const hp_candidate *candidate)
{
    variant *v = &s->tuning->variants[candidate - s->description.candidates];
    v->options.size = sizeof v->options;
    memcpy(v->options.group, candidate->group, sizeof candidate->group);
    if (s->description.mappings)
        v->options.mapping = s->description.mappings[candidate - s->description.candidates];
    v->kernel = v->kernel ? v->kernel : s->description.kernel;
    if (!v->kernel && !v->module)
        HPI_TRY(compile(s, candidate, v));
    const hpi_loaded *loaded;
    return hpi_kernel_load(call, v->kernel, hp_queue_device(s->trial.queue), &loaded);
}

static void rule_out(const search *s, variant *v, hp_candidate_outcome outcome)
{
    v->result.outcome = outcome;
    v->result.reason = hpi_build_format(s->tuning->arena, "%s", hp_last_error());
}

/* Passes on only a failure that says nothing about the candidate. */
static hp_status note_status(const search *s, variant *v, hp_status status)
{
    if (status == HP_OK || status == HP_ERROR_DEVICE || status == HP_ERROR_OUT_OF_MEMORY)
        return status;
    v->status = status;
    rule_out(s, v, HP_CANDIDATE_SKIPPED);
    return HP_OK;
}

/* The first run, which is not timed, also warms the candidate up. */
static hp_status qualify(search *s, size_t index)
{
    const hp_tune_description *d = &s->description;
    variant *v = &s->tuning->variants[index];
    double seconds;
    bool differs = false;
    HPI_TRY(prepare(s, &d->candidates[index]));
    HPI_TRY(hpi_trial_run(&s->trial, v->kernel, &v->options, &seconds));
    if (d->flags & HP_TUNE_COMPARE)
        HPI_TRY(hpi_trial_compare(&s->trial, v->kernel, d->tolerance, &differs));
    v->result.outcome = HP_CANDIDATE_TIMED;
    if (differs)
        rule_out(s, v, HP_CANDIDATE_DIFFERS);
    v->times = hpi_build_allocate(s->tuning->arena, (size_t)d->repeats * sizeof *v->times);
    return v->times ? HP_OK : hpi_fail_memory(call);
}

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static hp_status choose_fastest(const search *s)
{
    hp_tuning *tuning = s->tuning;
    const variant *fastest = NULL, *failed = NULL;
    for (variant *v = tuning->variants; v < tuning->variants + tuning->count; v++) {
        if (!failed && v->result.outcome == HP_CANDIDATE_SKIPPED)
            failed = v;
        if (v->result.outcome != HP_CANDIDATE_TIMED)
            continue;
        qsort(v->times, (size_t)s->description.repeats, sizeof *v->times, ascending);
        v->result.seconds = v->times[s->description.repeats / 2];
        if (!fastest || v->result.seconds < fastest->result.seconds)
            fastest = v;
    }
    if (!fastest)
        return hpi_fail(failed ? failed->status : HP_ERROR_INVALID, "%s: no candidate runs. The first: %s", call,
                        failed ? failed->result.reason : "");
    tuning->choice = (size_t)(fastest - tuning->variants);
    return HP_OK;
}

/* Candidates take turns, so that a clock that drifts treats all alike. */
static hp_status measure(search *s)
{
    hp_tuning *tuning = s->tuning;
    for (size_t i = 0; i < tuning->count; i++)
        HPI_TRY(note_status(s, &tuning->variants[i], qualify(s, i)));
    for (int round = 0; round < s->description.repeats; round++)
        for (variant *v = tuning->variants; v < tuning->variants + tuning->count; v++)
            if (v->result.outcome == HP_CANDIDATE_TIMED)
                HPI_TRY(note_status(s, v, hpi_trial_run(&s->trial, v->kernel, &v->options, &v->times[round])));
    return choose_fastest(s);
}

static hp_status name_problem(const search *s, hpi_problem *out)
{
    const hp_tune_description *d = &s->description;
    const hpi_loaded *loaded = NULL;
    if (d->kernel)
        HPI_TRY(hpi_kernel_load(call, d->kernel, hp_queue_device(s->trial.queue), &loaded));
    return hpi_choices_problem(s->tuning->arena, d, loaded ? loaded->name : d->kernel_name, &s->trial, out);
}

static hp_status choose(search *s)
{
    const hp_tune_description *d = &s->description;
    hp_tuning *tuning = s->tuning;
    hpi_problem problem = {0};
    if (d->file)
        HPI_TRY(name_problem(s, &problem));
    const hp_candidate *stored = d->file ? hpi_choices_find(tuning->arena, d, &problem) : NULL;
    const hp_candidate *choice = d->pinned ? d->pinned : stored;
    if (d->pinned) {
        HPI_TRY(prepare(s, d->pinned));
    } else if (!stored || prepare(s, stored) != HP_OK) {
        if (d->file)
            HPI_TRY(hpi_choices_add(tuning->arena, d, problem.start, NULL));
        HPI_TRY(measure(s));
        choice = &d->candidates[tuning->choice];
    }
    tuning->choice = (size_t)(choice - d->candidates);
    return d->file && choice != stored ? hpi_choices_add(tuning->arena, d, problem.start, choice) : HP_OK;
}

static hp_tuning *create_tuning(size_t count)
{
    hp_tuning *tuning = calloc(1, sizeof *tuning + count * sizeof *tuning->variants);
    if (!tuning || !(tuning->arena = hpi_build_create())) {
        free(tuning);
        return NULL;
    }
    tuning->count = count;
    for (size_t i = 0; i < count; i++)
        tuning->variants[i].result.reason = "";
    return tuning;
}

static void unload_losers(hp_tuning *tuning)
{
    for (size_t i = 0; i < tuning->count; i++) {
        if (i != tuning->choice) {
            hp_module_destroy(tuning->variants[i].module);
            tuning->variants[i].module = NULL;
        }
    }
}

hp_status hp_tune(hp_queue *queue, const hp_tune_description *description, hp_range range, const hp_arg *args,
                  size_t count, hp_tuning **out)
{
    if (!out)
        return hpi_fail_null(call, "out");
    *out = NULL;
    if (!queue || !description || (count && !args))
        return hpi_fail_null(call, !queue ? "the queue" : !description ? "the description" : "the array of arguments");
    if (count > HPI_MAX_PARAMETERS)
        return hpi_fail(HP_ERROR_LIMIT, "%s: has %zu arguments, and the limit is %d", call, count, HPI_MAX_PARAMETERS);
    search s = {.trial = {.queue = queue, .range = range, .args = args, .count = count}};
    HPI_TRY(read_description(&s, description));
    HPI_TRY(hp_queue_wait(queue)); /* so that no candidate is blamed for earlier work */
    hp_tuning *tuning = create_tuning(s.description.candidate_count);
    if (!tuning)
        return hpi_fail_memory(call);
    s.tuning = tuning;
    const hp_status status = choose(&s);
    hpi_trial_finish(&s.trial);
    if (status != HP_OK) {
        hp_tuning_destroy(tuning);
        return status;
    }
    unload_losers(tuning);
    *out = tuning;
    return HP_OK;
}

void hp_tuning_destroy(hp_tuning *tuning)
{
    if (!tuning)
        return;
    for (size_t i = 0; i < tuning->count; i++)
        hp_module_destroy(tuning->variants[i].module);
    hpi_build_destroy(tuning->arena);
    free(tuning);
}

size_t hp_tuning_choice(const hp_tuning *tuning)
{
    return tuning ? tuning->choice : 0;
}

const hp_kernel *hp_tuning_kernel(const hp_tuning *tuning)
{
    return tuning ? tuning->variants[tuning->choice].kernel : NULL;
}

const hp_launch_options *hp_tuning_options(const hp_tuning *tuning)
{
    return tuning ? &tuning->variants[tuning->choice].options : NULL;
}

const hp_candidate_result *hp_tuning_result(const hp_tuning *tuning, size_t index)
{
    return tuning && index < tuning->count ? &tuning->variants[index].result : NULL;
}
