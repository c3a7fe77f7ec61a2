/* What the environment asks for. */
#define _GNU_SOURCE
#include "parts.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Without the white space around it: a job script saved with CRLF leaves a carriage return in a variable. */
static const char *trimmed(const char *variable, size_t *length)
{
    const char *text = secure_getenv(variable);
    if (!text)
        text = "";
    while (isspace((unsigned char)*text))
        text++;
    *length = strlen(text);
    while (*length && isspace((unsigned char)text[*length - 1]))
        --*length;
    return text;
}

static hp_status read_switch(const char *variable, bool *on)
{
    size_t length;
    const char *text = trimmed(variable, &length);
    if (length > 1 || (length && *text != '0' && *text != '1'))
        return hpi_fail(HP_ERROR_INVALID, "%s is '%.*s'; set it to 1 or 0", variable, (int)length, text);
    *on = *text == '1';
    return HP_OK;
}

/* Launchers come before Slurm, whose variable an mpirun inside a job step inherits unchanged. */
static long world_rank(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK",
                                            "PALS_RANKID",          "SLURM_PROCID"};
    return hpi_first_number(variables, sizeof variables / sizeof *variables, -1);
}

hp_status hpi_trace_settings_read(hpi_trace_settings *out)
{
    HPI_TRY(read_switch("HIPAR_PROFILE", &out->profile));
    HPI_TRY(read_switch("HIPAR_RANGES", &out->ranges));
    size_t length;
    const char *path = trimmed("HIPAR_TRACE", &length);
    if (length >= sizeof out->path)
        return hpi_fail(HP_ERROR_LIMIT, "HIPAR_TRACE has %zu bytes, and a path may have %zu", length,
                        sizeof out->path - 1);
    memcpy(out->path, path, length);
    out->path[length] = '\0';
    out->rank = world_rank();
    return HP_OK;
}
