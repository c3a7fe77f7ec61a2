/* Makes a source from what `cc -E -dD -dI` wrote. The user's own headers stay in place. A system's header, or one of
 * hipar's, becomes its #include again, so that each compiler reads its own. */
#include "gather.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Up to this many lines are skipped with blank ones, which are allowed inside a macro's arguments. */
enum { MOST_BLANK_LINES = 5000 };

typedef struct flattener {
    FILE *out;
    const char *own_headers, *settings;
    const char *file, *shown_file; /* in quotes, as in a marker */
    long line, shown_line;
    int foreign_depth;
    const char *include; /* the latest, until its file is entered */
} flattener;

static void write_line(flattener *f, const char *line)
{
    if (!same(f->file, f->shown_file) || f->line < f->shown_line || f->line > f->shown_line + MOST_BLANK_LINES) {
        fprintf(f->out, "#line %ld %s\n", f->line > 0 ? f->line : 1, f->file);
        f->shown_file = f->file, f->shown_line = f->line;
    }
    for (; f->shown_line < f->line; f->shown_line++)
        fputc('\n', f->out);
    fprintf(f->out, "%s\n", line);
    f->shown_line++;
}

/* As in # 12 "name" 1 3, whose flags say that the file is entered, and is a system's. */
static void take_marker(flattener *f, const char *marker)
{
    char *name;
    const long line = strtol(marker + 1, &name, 10);
    const char *flags = strrchr(name, '"');
    if (!flags++)
        return;
    name += strspn(name, " ");
    const bool enters = strstr(flags, " 1"), returns = strstr(flags, " 2");
    if (enters && (f->foreign_depth || strstr(flags, " 3") || starts_with(name + 1, f->own_headers))) {
        if (!f->foreign_depth++ && f->include)
            write_line(f, f->include);
    } else if (returns && f->foreign_depth) {
        f->foreign_depth--;
    }
    f->include = enters || returns ? NULL : f->include;
    if (!f->foreign_depth)
        f->file = format("%.*s", (int)(flags - name), name), f->line = line;
}

/* Such as _GNU_SOURCE, or one of hipar's own settings. */
static bool is_setting(const flattener *f, const char *name)
{
    const char *end = name + strcspn(name, " (");
    return f->file[1] != '<' && *end != '(' &&
           ((*name == '_' && end - name > 7 &&
             (starts_with(end - 7, "_SOURCE") || starts_with(name, "_FILE_OFFSET"))) ||
            starts_with(name, "HP_ALL_MAPPINGS"));
}

static void take_line(flattener *f, char *line)
{
    if (line[0] == '#' && line[1] == ' ' && isdigit((unsigned char)line[2])) {
        take_marker(f, line);
        return;
    }
    if (f->foreign_depth)
        return;
    if (starts_with(line, "#include")) {
        f->include = format("%s", line);
    } else if (starts_with(line, "#define ") && is_setting(f, line + strlen("#define "))) {
        f->settings = format("%s%s\n", f->settings, line);
        write_line(f, line);
    } else if (line[strspn(line, " \t")] && !starts_with(line, "#define ") && !starts_with(line, "#undef ")) {
        write_line(f, line);
    }
    f->line++;
}

bool flatten(source *s, const char *path, const char *own_headers)
{
    FILE *in = fopen(path, "r");
    if (!in) {
        fprintf(stderr, "hipar-lint: error: cannot read %s: %s\n", path, strerror(errno));
        return false;
    }
    char *text, *line = NULL;
    size_t length, room = 0;
    flattener f = {need_memory(open_memstream(&text, &length)), own_headers, "", "\"\"", .shown_file = ""};
    while (getline(&line, &room, in) >= 0) {
        line[strcspn(line, "\r\n")] = '\0';
        take_line(&f, line);
    }
    fclose(in);
    free(line);
    s->text = closed_text(f.out, &text);
    s->length = (unsigned)length;
    s->settings = f.settings;
    return true;
}
