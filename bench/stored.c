/* Reading a stored run, as --json writes it. */
#include "bench.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static int next_mark(FILE *file)
{
    char mark;
    return fscanf(file, " %c", &mark) == 1 ? (unsigned char)mark : EOF;
}

static bool read_rows(FILE *file, bench_stored *to)
{
    int mark = next_mark(file);
    while (mark == 0xEF || mark == 0xBB || mark == 0xBF) /* a byte order mark */
        mark = next_mark(file);
    if (mark != '{')
        return false;
    for (mark = next_mark(file); mark == '"' && to->count < MAX_ROWS; mark = mark == ',' ? next_mark(file) : mark) {
        if (fscanf(file, "%63[^\"]\" : %lf", to->names[to->count], &to->ratios[to->count]) != 2)
            return false;
        to->count++;
        mark = next_mark(file);
    }
    return mark == '}' && next_mark(file) == EOF;
}

bool read_stored(const char *path, bench_stored *to)
{
    FILE *const file = fopen(path, "r");
    if (!file) {
        fprintf(stderr, "hipar-bench: cannot read %s: %s\n", path, strerror(errno));
        return false;
    }
    const bool sound = read_rows(file, to);
    fclose(file);
    if (!sound)
        fprintf(stderr, "hipar-bench: %s is not {\"row\": ratio, ...}, as --json writes it\n", path);
    return sound;
}

double stored_ratio(const bench_stored *stored, const char *row)
{
    for (int i = 0; i < stored->count; i++)
        if (strcmp(stored->names[i], row) == 0)
            return stored->ratios[i];
    return 0;
}
