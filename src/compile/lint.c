/* Runs the lint beside the compilers, and has one mistake told once. */
#include "steps.h"
#include "toolchain.h"

#include <string.h>

bool hpi_has_lint(void)
{
    return HIPAR_HAVE_LINT;
}

static hpi_step *create_lint(hpi_build *build, const char *purpose, const char *option)
{
    hpi_step *step =
        hpi_step_create(build, purpose, hpi_build_format(build, "%s/lib/hipar/hipar-lint", build->options.prefix));
    if (step) {
        step->is_lint = true;
        HPI_STEP_ADD(build, step, option);
    }
    return step;
}

static void add_source(hpi_build *build, hpi_step *step)
{
    HPI_STEP_ADD(build, step, hpi_build_source_argument(build), "--");
    hpi_step_add_preprocessing(build, step);
}

static const char *facts_path(hpi_build *build)
{
    return hpi_build_format(build, "%s/facts", build->folder);
}

bool hpi_add_lint(hpi_build *build)
{
    hpi_step *step = create_lint(build, "pass the lint", "--facts");
    if (!step)
        return false;
    HPI_STEP_ADD(build, step, facts_path(build));
    add_source(build, step);
    return true;
}

static const char *first_line(hpi_build *build, const hpi_step *step)
{
    const char *output = hpi_list_join(build, &step->output, "");
    return hpi_build_format(build, "%.*s", (int)strcspn(output, "\n"), output);
}

const char *hpi_build_try_lint(hpi_build *build)
{
    const hpi_step *step = hpi_build_make_folder(build) ? create_lint(build, "start the lint", "--version") : NULL;
    if (step)
        hpi_steps_run(build);
    build->steps = NULL;
    return step && step->never_started ? first_line(build, step) : NULL;
}

void hpi_build_note_no_lint(hpi_build *build, const char *why)
{
    hpi_log_append(build, hpi_build_format(build, "hipar: note: the lint cannot start here, so %s is not checked: %s\n",
                                           build->options.source, why));
}

void hpi_collect_lint(hpi_build *build)
{
    hpi_step *lint = build->steps;
    if (!lint || !lint->is_lint)
        return;
    if (lint->never_started && lint->state == HPI_STEP_PASSED) {
        hpi_build_note_no_lint(build, first_line(build, lint));
        lint->output = (hpi_list){0};
    } else if (lint->never_started) {
        lint->purpose = "build, since the lint cannot start; --no-lint builds without it";
    } else if (lint->state == HPI_STEP_PASSED && !(build->indirect = hpi_build_read(build, facts_path(build), NULL))) {
        lint->state = HPI_STEP_FAILED; /* it ended early, and its status was lost */
    }
}

/* Runs the waiting steps, and gives the first that failed, or NULL. */
static hpi_step *run_for_failure(hpi_build *build)
{
    hpi_steps_run(build);
    hpi_step *step = build->steps;
    while (step && step->state != HPI_STEP_FAILED)
        step = step->next;
    build->steps = NULL;
    return step;
}

/* A mistake in C fails everywhere. Clang, through the lint, can tell it in the terms of the form that it is in. */
static hpi_step *find_mistake_in_c(hpi_build *build)
{
    hpi_step *compiler =
        hpi_build_find_tool(build, HPI_TOOL_CC) && hpi_add_host_syntax_check(build) ? run_for_failure(build) : NULL;
    hpi_step *lint = compiler && hpi_has_lint() ? create_lint(build, compiler->purpose, "--explain") : NULL;
    if (!lint)
        return compiler;
    add_source(build, lint);
    return run_for_failure(build) && strstr(first_line(build, lint), ": error: ") ? lint : compiler;
}

void hpi_explain_failure(hpi_build *build)
{
    hpi_step *const all = build->steps, *failed = run_for_failure(build);
    if (!failed) {
        build->steps = all;
        return;
    }
    hpi_step *mistake = failed->is_lint || failed->never_started ? NULL : find_mistake_in_c(build);
    build->steps = mistake ? mistake : failed;
    build->steps->next = NULL;
    build->steps->first_error_only = true;
}
