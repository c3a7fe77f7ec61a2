/* Runs the lint before the compilers, and has one mistake told once. */
#include "commands.h"
#include "toolchain.h"

#include <string.h>

bool hpi_has_lint(void)
{
    return HIPAR_HAVE_LINT;
}

static hpi_command *create_lint(hpi_build *build, const char *purpose, const char *option)
{
    hpi_command *command =
        hpi_command_create(build, purpose, hpi_build_format(build, "%s/lib/hipar/hipar-lint", build->options.prefix));
    if (command) {
        command->is_lint = true;
        HPI_COMMAND_ADD(build, command, option);
    }
    return command;
}

static void add_source(hpi_build *build, hpi_command *command)
{
    HPI_COMMAND_ADD(build, command, hpi_build_source_argument(build), "--");
    hpi_command_add_preprocessing(build, command);
}

static const char *facts_path(hpi_build *build)
{
    return hpi_build_format(build, "%s/found", build->folder);
}

bool hpi_add_lint(hpi_build *build)
{
    hpi_command *command = create_lint(build, "pass the lint", "--facts");
    if (!command)
        return false;
    HPI_COMMAND_ADD(build, command, facts_path(build));
    add_source(build, command);
    if (build->options.no_contraction)
        HPI_COMMAND_ADD(build, command, "-ffp-contract=off");
    return true;
}

bool hpi_lint_wishes_to_gather(hpi_build *build)
{
    const char *found = hpi_build_read(build, facts_path(build), NULL);
    return found && strstr(found, "HPI_WISHES_TO_GATHER");
}

static const char *first_line(hpi_build *build, const hpi_command *command)
{
    const char *output = hpi_list_join(build, &command->output, "");
    return hpi_build_format(build, "%.*s", (int)strcspn(output, "\n"), output);
}

const char *hpi_build_try_lint(hpi_build *build)
{
    const hpi_command *command =
        hpi_build_make_folder(build) ? create_lint(build, "start the lint", "--version") : NULL;
    if (command)
        hpi_commands_run(build);
    build->commands = NULL;
    return command && command->never_started ? first_line(build, command) : NULL;
}

void hpi_build_note_no_lint(hpi_build *build, const char *why)
{
    hpi_log_append(build, hpi_build_format(build, "hipar: note: the lint cannot start here, so %s is not checked: %s\n",
                                           build->options.source, why));
}

void hpi_collect_lint(hpi_build *build)
{
    hpi_command *lint = build->commands;
    if (!lint || !lint->is_lint || lint->is_gathering)
        return;
    if (lint->never_started && lint->state == HPI_COMMAND_PASSED) {
        hpi_build_note_no_lint(build, first_line(build, lint));
        lint->output = (hpi_list){0};
    } else if (lint->never_started) {
        lint->purpose = "build, since the lint cannot start; --no-lint builds without it";
    } else if (lint->state == HPI_COMMAND_PASSED) {
        build->facts = hpi_build_read(build, facts_path(build), NULL);
        build->linted = build->facts != NULL;
        if (!build->linted)
            lint->state = HPI_COMMAND_FAILED; /* it ended early, and its status was lost */
    }
}

/* Runs the waiting commands, and gives the first that failed, or NULL. */
static hpi_command *run_for_failure(hpi_build *build)
{
    hpi_commands_run(build);
    hpi_command *command = build->commands;
    while (command && command->state != HPI_COMMAND_FAILED)
        command = command->next;
    build->commands = NULL;
    return command;
}

/* A mistake in C fails everywhere. Clang, through the lint, can tell it in the terms of the form that it is in. */
static hpi_command *find_mistake_in_c(hpi_build *build)
{
    hpi_command *compiler =
        hpi_build_find_tool(build, HPI_TOOL_CC) && hpi_add_host_syntax_check(build) ? run_for_failure(build) : NULL;
    hpi_command *lint = compiler && hpi_has_lint() ? create_lint(build, compiler->purpose, "--explain") : NULL;
    if (!lint)
        return compiler;
    add_source(build, lint);
    return run_for_failure(build) && strstr(first_line(build, lint), ": error: ") ? lint : compiler;
}

void hpi_explain_failure(hpi_build *build)
{
    hpi_command *const all = build->commands, *failed = run_for_failure(build);
    if (!failed) {
        build->commands = all;
        return;
    }
    hpi_command *mistake = failed->is_lint || failed->never_started ? NULL : find_mistake_in_c(build);
    build->fails_only_as_cxx = !mistake && !failed->is_lint && !failed->never_started && build->linted &&
                               !build->is_gathered && !strstr(build->facts, "HPI_SPEAKS_TO_GPUS");
    build->commands = mistake ? mistake : failed;
    build->commands->next = NULL;
    build->commands->first_error_only = true;
}
