/* hipar-lint FILE -- PREPROCESSOR-OPTIONS: checks a kernel file against the rules of the language. hipar-cc runs it. */
#include "lint.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* A form that is out of place shows as a hidden name that is not declared. */
static bool explain_undeclared(CXSourceLocation location, const char *message)
{
    const char *hidden = starts_with(message, "use of undeclared identifier") ? strstr(message, "'hpi_") : NULL;
    if (!hidden)
        return false;
    hidden = format("%.*s", (int)strcspn(hidden + 1, "'"), hidden + 1);
    if (starts_with(hidden, "hpi_part_")) {
        const char *name = hidden + strlen("hpi_part_");
        refuse_at(location, name,
                  "no reduction of '%s' surrounds hp_part(%s); put hp_reduce(g, op, %s) before the phase, or pass "
                  "a helper &hp_part(%s)",
                  name, name, name, name);
    } else if (starts_with(hidden, "hpi_shape_of_")) {
        const char *name = hidden + strlen("hpi_shape_of_");
        refuse_at(location, name,
                  "'%s' has no shape; declare it with hp_local_tile, HP_IN_ARRAY or their like, or write "
                  "hp_packed(%s, nx, ny)",
                  name, name);
    } else if (same(hidden, "hpi_entry")) {
        refuse_at(location, hidden, "hp_each_entry stands outside the body of an HP_SEGMENTS kernel; move it there");
    }
    return anything_refused();
}

/* A mistake in C is the compilers' to refuse. They may also accept what Clang does not, so it is only a warning. */
static bool is_readable(CXTranslationUnit unit)
{
    bool readable = true;
    for (unsigned i = 0; readable && i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        readable = clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error;
        const CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
        const char *message = text_of(clang_getDiagnosticSpelling(diagnostic));
        if (!readable && !explain_undeclared(location, message))
            warn_at(location, "the lint is off for this file, since Clang cannot read it: %s", message);
        clang_disposeDiagnostic(diagnostic);
    }
    return readable;
}

static int lint_file(const char *path, char **options, int option_count)
{
    static const char *const own[] = {"-xc", "-std=gnu11", "-w", "-fno-spell-checking", "-DHPI_LINT"};
    const int own_count = sizeof own / sizeof *own;
    const char **arguments = allocate((size_t)(own_count + option_count) * sizeof *arguments);
    memcpy(arguments, own, sizeof own);
    memcpy(arguments + own_count, options, (size_t)option_count * sizeof *options);

    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit unit = NULL;
    const enum CXErrorCode error = clang_parseTranslationUnit2(index, path, arguments, own_count + option_count, NULL,
                                                               0, CXTranslationUnit_None, &unit);
    if (error != CXError_Success)
        fprintf(stderr, "%s:1: error: libclang failed with code %d; --no-lint builds without the lint\n", path, error);
    else if (is_readable(unit))
        lint_unit(unit);
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return error != CXError_Success ? LINT_FAILED : anything_refused() ? LINT_REFUSED : LINT_PASSED;
}

int main(int argc, char **argv)
{
    if (argc < 3 || !same(argv[2], "--")) {
        fputs("usage: hipar-lint FILE -- [-I FOLDER] [-D MACRO] ...\n", stderr);
        return LINT_FAILED;
    }
    FILE *source = fopen(argv[1], "r");
    if (!source) {
        fprintf(stderr, "hipar-lint: error: cannot read %s: %s\n", argv[1], strerror(errno));
        return LINT_FAILED;
    }
    fclose(source);
    const int status = lint_file(argv[1], argv + 3, argc - 3);
    support_release();
    return status;
}
