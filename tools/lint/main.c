/* hipar-lint checks a kernel file against the rules of the language. hipar-cc runs it.
 *
 *     hipar-lint [--explain | --facts OUTPUT] FILE -- PREPROCESSOR-OPTIONS
 *     hipar-lint --gather OUTPUT HIPAR-HEADERS PREPROCESSED... -- PREPROCESSOR-OPTIONS
 *
 * --explain reads the file as the C compiler does, and only explains its first mistake, if there is one. --facts writes
 * the header that facts.h describes. --gather writes the unit that gather/gather.h describes. */
#include "gather/gather.h"
#include "lint.h"
#include "typos.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct request {
    const char *source, *facts;
    const char *text; /* the source itself, if it is no file */
    bool explains, contracts;
    CXIndex index;
    char **options;
    int option_count;
} request;

/* Slips that C's compilers only warn of. */
#define SLIPS \
    "-Werror=uninitialized", "-Wno-sometimes-uninitialized", "-Werror=int-conversion", \
        "-Werror=incompatible-pointer-types", "-Wno-incompatible-pointer-types-discards-qualifiers", \
        "-Werror=implicit-function-declaration", "-Wno-implicit-int", "-Werror=duplicate-decl-specifier"

/* The text of a macro from the command line cannot be read back, so one with a comma or a pragma is defined again in a
 * file. */
static const char *defines_to_read(const request *r)
{
    const char *text = "";
    for (int i = 0; i < r->option_count; i++) {
        const char *name = r->options[i] + 2, *equals = strchr(r->options[i], '=');
        if (!starts_with(r->options[i], "-D") && !starts_with(r->options[i], "-U"))
            continue;
        const int length = (int)strcspn(name, "=");
        const bool plain = !strpbrk(name, "\r\n\\") && strcspn(name, "(") >= (size_t)length;
        if (plain && (*text || (equals && (strchr(equals, ',') || strstr(equals, "_Pragma")))))
            text = format("%s#undef %.*s\n%s", text, length, name,
                          name[-1] == 'U' ? "" : format("#define %.*s %s\n", length, name, equals ? equals + 1 : "1"));
    }
    return text;
}

static CXTranslationUnit parse(const request *r, unsigned flags)
{
    char program[PATH_MAX] = "";
    const char *folder = realpath("/proc/self/exe", program) ? dirname(program) : ".";
    const char *text = defines_to_read(r);
    struct CXUnsavedFile files[] = {{"/hipar-defines.h", text, strlen(text)},
                                    {r->source, r->text, r->text ? strlen(r->text) : 0}};
    /* The C compiler's own headers come last, for such as omp.h. gcc's gives __malloc__ arguments. */
    const char *const own[] = {"-xc",
                               "-std=gnu11",
                               "-Wno-everything",
                               SLIPS,
                               r->explains ? "-UHPI_LINT" : "-DHPI_LINT",
                               format("-resource-dir=%s/clang", folder),
                               "-D__malloc__(...)=__malloc__",
                               "-include",
                               files[0].Filename,
                               "-ferror-limit=0",
                               HIPAR_C_INCLUDE_OPTIONS};
    const int own_count = sizeof own / sizeof *own;
    const char **arguments = allocate((size_t)(own_count + r->option_count) * sizeof *arguments);
    memcpy(arguments, own, sizeof own);
    memcpy(arguments + own_count, r->options, (size_t)r->option_count * sizeof *r->options);
    CXTranslationUnit unit = NULL;
    const enum CXErrorCode error = clang_parseTranslationUnit2(
        r->index, r->source, arguments, own_count + r->option_count, files, r->text ? 2 : 1, flags, &unit);
    if (error != CXError_Success)
        fprintf(stderr, "%s:1: error: libclang failed with code %d; --no-lint builds without the lint\n", r->source,
                error);
    return unit;
}

static CXTranslationUnit parse_directives(const void *r)
{
    return parse(r, CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_SkipFunctionBodies);
}

static CXTranslationUnit parse_text(const void *context, const char *name, const char *text)
{
    request r = *(const request *)context;
    r.source = name, r.text = text;
    return parse(&r, CXTranslationUnit_KeepGoing);
}

static bool write_facts(const char *path, function *functions)
{
    FILE *file = fopen(path, "w");
    if (file && has_gpu_words())
        fputs("#define HPI_SPEAKS_TO_GPUS\n", file);
    else if (file && wishes_to_gather())
        fputs("#define HPI_WISHES_TO_GATHER\n", file);
    functions = anything_refused() ? NULL : functions;
    if (file) {
        fputs(lines_of_calls(functions), file);
        write_phases(file);
    }
    for (function *f = functions; file && f; f = f->next)
        if (f->is_kernel)
            write_facts_of(file, f);
    const bool written = file && !ferror(file);
    if (file && fclose(file) == 0 && written)
        return true;
    fprintf(stderr, "hipar-lint: error: cannot write %s: %s\n", path, strerror(errno));
    return false;
}

static int lint_file(const request *r)
{
    CXTranslationUnit unit = parse(r, CXTranslationUnit_None);
    bool finished = unit != NULL;
    const bool is_only_in_host_code = unit && r->facts && !has_mistake(unit, true);
    const bool excuses_host_code = is_gathered && !r->explains;
    if (unit && has_mistake(unit, excuses_host_code)) {
        /* Again, and more slowly, to learn which names are macros. */
        clang_disposeTranslationUnit(unit);
        unit = parse(r, CXTranslationUnit_DetailedPreprocessingRecord);
        if (is_only_in_host_code)
            wish_to_gather();
        if (unit)
            explain_mistake(unit, excuses_host_code);
        finished = anything_refused() && (!is_only_in_host_code || write_facts(r->facts, NULL));
    } else if (unit && !r->explains) {
        second_reading again = {parse_directives, r, NULL};
        function *functions = lint_unit(unit, &(unit_settings){r->contracts, &again});
        clang_disposeTranslationUnit(again.unit);
        finished = !r->facts || write_facts(r->facts, functions);
    }
    clang_disposeTranslationUnit(unit);
    return !finished ? LINT_FAILED : anything_refused() ? LINT_REFUSED : LINT_PASSED;
}

static void read_options(request *r, char **options, char **end)
{
    r->options = options;
    r->option_count = (int)(end - options);
    r->contracts = true;
    for (char **option = options; option < end; option++) {
        r->contracts &= !same(*option, "-ffp-contract=off");
        is_gathered |= same(*option, "-DHPI_IS_GATHERED");
    }
    r->index = clang_createIndex(0, 0);
}

static int finish(const request *r, int status)
{
    clang_disposeIndex(r->index);
    support_release();
    return status;
}

static int gather_files(char **words, char **end)
{
    request r = {0};
    char **last = words + 2;
    while (last < end - 1 && !same(*last, "--"))
        last++;
    read_options(&r, last + 1, end);
    return finish(&r, gather(words[0], words + 2, (int)(last - words) - 2, words[1], parse_text, &r));
}

int main(int argc, char **argv)
{
    if (argc == 2 && same(argv[1], "--version")) {
        printf("hipar-lint, with %s\n", text_of(clang_getClangVersion()));
        support_release();
        return LINT_PASSED;
    }
    if (argc > 5 && same(argv[1], "--gather"))
        return gather_files(argv + 2, argv + argc);
    request r = {.explains = argc > 1 && same(argv[1], "--explain"),
                 .facts = argc > 2 && same(argv[1], "--facts") ? argv[2] : NULL};
    const int file = r.facts ? 3 : r.explains ? 2 : 1;
    if (argc < file + 2 || !same(argv[file + 1], "--")) {
        fputs("usage: hipar-lint [--explain | --facts OUTPUT] FILE -- [-I FOLDER] [-D MACRO] [-ffp-contract=off] ...\n",
              stderr);
        return LINT_FAILED;
    }
    r.source = argv[file];
    FILE *readable = fopen(r.source, "r");
    if (!readable) {
        fprintf(stderr, "hipar-lint: error: cannot read %s: %s\n", r.source, strerror(errno));
        return LINT_FAILED;
    }
    fclose(readable);
    read_options(&r, argv + file + 2, argv + argc);
    return finish(&r, lint_file(&r));
}
