/* Which mapping each draft takes. Only a trace tells, and tracing changes the times, so a second process makes it. */
#include "corpus.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *read_text(const char *path)
{
    FILE *const file = fopen(path, "r");
    if (!file)
        return NULL;
    const long bytes = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *const text = bytes > 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)bytes + 1) : NULL;
    if (text)
        text[fread(text, 1, (size_t)bytes, file)] = 0;
    fclose(file);
    return text;
}

char *trace_row(const bench_settings *settings, const char *row)
{
    char folder[BENCH_PATH], setting[BENCH_PATH + 32];
    if (!make_folder(folder, sizeof folder))
        return NULL;
    snprintf(setting, sizeof setting, "HIPAR_TRACE=%s/trace.json", folder);
    const char *const command[] = {"env",        setting,    bench_program(),  row,
                                   "--rounds=1", "--bodies", settings->bodies, settings->quick ? "--quick" : NULL,
                                   NULL};
    run_program_quietly(command);
    char *const trace = read_text(strchr(setting, '=') + 1);
    remove_folder(folder);
    return trace;
}

const char *chosen_mapping(const char *trace, const corpus_body *body)
{
    static const char key[] = "\"mapping\":\"";
    char name[128];
    snprintf(name, sizeof name, "\"draft_%s\"", body->name);
    const char *const slice = trace ? strstr(trace, name) : NULL;
    const char *const found = slice ? strstr(slice, key) : NULL;
    for (int side = DRAFT + 1; found && side <= LAST_MAPPING; side++)
        if (strncmp(found + strlen(key), corpus_side_names[side], strlen(corpus_side_names[side])) == 0)
            return corpus_side_names[side];
    return "-";
}
