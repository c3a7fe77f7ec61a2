/* Finds every file that a source could include, without running a compiler. It errs towards too many: it follows each
 * branch of an #if, and takes a name from every folder that has it. */
#include "commands.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_INPUTS = 10000 };

typedef struct scanner {
    hpi_build *build;
    hpi_list folders, seen;
    hpi_list present, absent; /* paths, so that the file system is asked about each once */
    hpi_input **last;
} scanner;

static const char *folder_of(hpi_build *build, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? hpi_build_format(build, "%.*s", (int)(slash - path), path) : ".";
}

static void add_text(scanner *s, const char *path, const char *text, size_t length)
{
    hpi_input *input = hpi_build_allocate(s->build, sizeof *input);
    if (!input)
        return;
    *input = (hpi_input){NULL, path, text, length};
    *s->last = input;
    s->last = &input->next;
}

/* A file counts again in another folder, since what it includes is looked for beside it. */
static void add_file(scanner *s, const char *path, const struct stat *file)
{
    hpi_build *build = s->build;
    struct stat folder;
    if (!S_ISREG(file->st_mode) || stat(hpi_build_format(build, "%s/", folder_of(build, path)), &folder) != 0)
        return;
    const char *identity = hpi_build_format(build, "%lx %lx %lx", file->st_ino, folder.st_ino, folder.st_dev);
    if (hpi_list_has(&s->seen, identity))
        return;
    HPI_LIST_ADD(build, &s->seen, identity);
    size_t length;
    const char *text = s->seen.count <= MAX_INPUTS ? hpi_build_read(build, path, &length) : NULL;
    if (text)
        add_text(s, path, text, length);
    else
        build->inputs_are_partial = true;
}

static bool try_file(scanner *s, const char *path)
{
    if (hpi_list_has(&s->present, path))
        return true;
    if (hpi_list_has(&s->absent, path))
        return false;
    struct stat file;
    const bool exists = stat(path, &file) == 0;
    HPI_LIST_ADD(s->build, exists ? &s->present : &s->absent, path);
    if (exists)
        add_file(s, path, &file);
    return exists;
}

/* The headers of the C library and of the vendors change only with the compiler's own. */
static bool is_standard(const char *name)
{
    static const char *const starts[] = {
        "assert.h",  "complex.h", "ctype.h",  "errno.h", "fenv.h", "features", "float.h", "inttypes.h", "limits.h",
        "locale.h",  "math.h",    "signal.h", "std",     "string", "tgmath.h", "time.h",  "unistd.h",   "wchar.h",
        "pthread.h", "bits/",     "gnu/",     "sys/",    "linux/", "hip/",     "hipar/",  "cuda"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (strncmp(name, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

/* Gives whether a compiler that has no system headers would find it. */
static bool try_name(scanner *s, const char *name, const char *beside)
{
    hpi_build *build = s->build;
    if (*name == '/')
        return try_file(s, name);
    bool found = beside && try_file(s, hpi_build_format(build, "%s/%s", beside, name));
    /* Where hipar is installed in /usr, the rest of its folder is the system's. */
    if (strncmp(name, "hipar/", strlen("hipar/")) == 0 || strcmp(build->options.prefix, "/usr") != 0)
        found |= try_file(s, hpi_build_format(build, "%s/%s", hpi_build_own_headers(build), name));
    for (size_t i = 0; i < s->folders.count; i++)
        found |= try_file(s, hpi_build_format(build, "%s/%s", s->folders.items[i], name));
    if (!is_standard(name))
        try_file(s, hpi_build_format(build, "/usr/include/%s", name));
    return found || access(hpi_build_format(build, "%s/%s", hpi_build_stand_in_headers(build), name), F_OK) == 0;
}

static const char *skip_blanks(const char *c)
{
    for (;;) {
        const char *end;
        if (*c && strchr(" \t\f\v(", *c))
            c++;
        else if (*c == '\\' && (c[1] == '\r' || c[1] == '\n'))
            c += c[1] == '\r' && c[2] == '\n' ? 3 : 2;
        else if (c[0] == '/' && c[1] == '*' && (end = strstr(c + 2, "*/")))
            c = end + 2;
        else
            return c;
    }
}

static bool is_directive(const char *text, const char *word)
{
    const char *line = word;
    while (line > text && line[-1] != '\n' && line[-1] != '\r')
        line--;
    line = skip_blanks(hpi_skip_byte_order_mark(line));
    return *line == '#' && skip_blanks(line + 1) == word;
}

/* The word is also the end of __has_include, and the start of include_next. */
static void scan(scanner *s, const hpi_input *input, const char *beside)
{
    hpi_build *build = s->build;
    if (strlen(input->text) != input->length)
        build->inputs_are_partial = true;
    for (const char *word = input->text; (word = strstr(word, "include")); word++) {
        const char *name = skip_blanks(word + strspn(word, "include_xt"));
        if (*name == '"' || *name == '<') {
            const int length = (int)strcspn(name + 1, *name == '"' ? "\"\n" : ">\n");
            if (!try_name(s, hpi_build_format(build, "%.*s", length, name + 1), *name == '"' ? beside : NULL) &&
                !hpi_build_owns_header(build, input->path))
                build->has_system_headers = true;
        } else if (is_directive(input->text, word)) {
            build->inputs_are_partial = true;
        }
    }
}

static void list_folders(scanner *s)
{
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    hpi_build *build = s->build;
    const hpi_build_options *options = &build->options;
    if (options->rtc)
        HPI_LIST_ADD(build, &s->folders, hpi_build_stand_in_headers(build));
    hpi_list_add(build, &s->folders, options->includes.items);
    hpi_list_add(build, &s->folders, options->system_includes.items);
    hpi_list_add(build, &s->folders, build->unseen.folders.items);
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *value = getenv(variables[i]);
        if (!value || !*value)
            continue;
        hpi_list_add_split(build, &s->folders, value, ":");
        /* An empty entry is the current folder. */
        if (strstr(hpi_build_format(build, ":%s:", value), "::"))
            HPI_LIST_ADD(build, &s->folders, ".");
    }
    HPI_LIST_ADD(build, &s->folders, "/usr/local/include");
}

bool hpi_build_find_inputs(hpi_build *build)
{
    const hpi_build_options *options = &build->options;
    scanner s = {.build = build, .last = &build->inputs};
    build->inputs = NULL;
    list_folders(&s);
    if (options->text)
        add_text(&s, options->source, options->text, strlen(options->text));
    else if (hpi_build_check_source(build))
        try_file(&s, options->source);
    if (!build->inputs)
        return false;
    for (size_t i = 0; i < options->forced_includes.count; i++)
        try_name(&s, options->forced_includes.items[i], ".");
    for (size_t i = 0; i < build->unseen.forced_includes.count; i++)
        try_name(&s, build->unseen.forced_includes.items[i], ".");
    for (const hpi_input *input = build->inputs; input; input = input->next)
        scan(&s, input, input->text == options->text ? NULL : folder_of(build, input->path));
    return !build->out_of_memory;
}

bool hpi_build_owns_header(hpi_build *build, const char *path)
{
    const char *own = NULL;
    for (const char *c = path; (c = strstr(c, "/hipar/")); c++)
        own = c;
    if (!own)
        return false;
    const char *installed = hpi_build_format(build, "%s%s", hpi_build_own_headers(build), own);
    return strcmp(installed, path) == 0 || access(installed, F_OK) == 0;
}

hpi_list hpi_build_user_headers(hpi_build *build)
{
    hpi_list texts = {0};
    for (const hpi_input *input = build->inputs ? build->inputs->next : NULL; input; input = input->next)
        if (!hpi_build_owns_header(build, input->path))
            HPI_LIST_ADD(build, &texts, input->text);
    return texts;
}

bool hpi_build_mentions(hpi_build *build, const char *word)
{
    if (!build->inputs && !hpi_build_find_inputs(build))
        return false;
    hpi_list texts = hpi_build_user_headers(build);
    HPI_LIST_ADD(build, &texts, build->inputs->text);
    hpi_list_add(build, &texts, build->options.macros.items);
    bool found = false;
    for (size_t i = 0; i < texts.count; i++)
        found |= strstr(texts.items[i], word) != NULL;
    return found;
}

bool hpi_build_embeds_only_gathered(hpi_build *build)
{
    return build->linted && !build->is_gathered && !strstr(build->facts, "HPI_SPEAKS_TO_GPUS") &&
           (build->inputs || hpi_build_find_inputs(build)) && build->has_system_headers;
}

bool hpi_build_may_print(hpi_build *build)
{
    return hpi_build_mentions(build, "printf") || !build->inputs || build->inputs_are_partial;
}
