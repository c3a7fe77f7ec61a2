/* Cuts a compiler's messages down to its first error, and moves that from hipar's headers to the user's line. */
#include "commands.h"

#include <ctype.h>
#include <string.h>

enum { MOST_LINES = 8, MOST_QUOTED = 3 };

static const char *error_in(const char *line)
{
    const char *error = strstr(line, ": error");
    return *line == ' ' ? NULL : error ? error : strstr(line, ": fatal error");
}

/* "file:line" if the line names a place in the user's own files, as gcc, clang or nvcc do. Else NULL. */
static const char *user_site(hpi_build *build, const char *line)
{
    const char *site = NULL, *number = strstr(line, " at line "), *file = number ? strstr(number, " of ") : NULL;
    if (file) {
        number += strlen(" at line ");
        file += strlen(" of ") + (file[strlen(" of ")] == '"');
        site = hpi_build_format(build, "%.*s:%.*s", (int)strcspn(file, "\""), file, (int)strspn(number, "0123456789"),
                                number);
    } else if (*line != ' ' && strncmp(line, "In file included", strlen("In file included")) != 0) {
        for (const char *c = strchr(line, ':'); c && !site; c = strchr(c + 1, ':'))
            if (isdigit((unsigned char)c[1]))
                site = hpi_build_format(build, "%.*s", (int)(c + 1 + strspn(c + 1, "0123456789") - line), line);
    }
    return site && !strstr(site, "include/hipar/") && strncmp(site, "/usr/", strlen("/usr/")) != 0 ? site : NULL;
}

static bool has_hidden_name(const char *text)
{
    return strstr(text, "hpi_") || strstr(text, "HPI_");
}

/* A kernel's body is a function with a long list of hidden parameters, which g++ spells out before each local name. */
static const char *without_body(hpi_build *build, const char *error)
{
    const char *body = strstr(error, "hpi_body_"), *end = body ? strstr(body, ")::") : NULL;
    if (!body)
        return error;
    const char *rest = end ? end + strlen(")::") : body + strlen("hpi_body_");
    return hpi_build_format(build, "%.*s%s", (int)(body - error), error, without_body(build, rest));
}

const char *hpi_first_error(hpi_build *build, const hpi_list *lines)
{
    size_t first = 0, end;
    while (first < lines->count && !error_in(lines->items[first]))
        first++;
    if (first == lines->count || strstr(lines->items[first], "[-Werror"))
        return NULL;
    for (end = first + 1; end < lines->count && !error_in(lines->items[end]);)
        end++;

    hpi_list shown = {0};
    const char *error = lines->items[first], *site = NULL;
    const bool at_home = user_site(build, error) != NULL;
    for (size_t i = first + 1; i < end && !at_home && !site; i++)
        site = user_site(build, lines->items[i]);
    /* g++ says first what a template was required by. */
    for (size_t i = first; i-- > 0 && !at_home && !site && strstr(lines->items[i], "required from");)
        site = user_site(build, lines->items[i]);
    if (site)
        return hpi_build_format(build, "%s%s\n", site, without_body(build, error_in(error)));

    /* With the source line that it quotes, unless its macros are expanded; or else with what came before, as from a
     * linker. */
    for (size_t i = at_home || first >= MOST_LINES - MOST_QUOTED ? first : 0;
         i < end && i <= first + MOST_QUOTED &&
         (i <= first || (*lines->items[i] == ' ' && !strstr(lines->items[i], "detected during") &&
                         !has_hidden_name(lines->items[i])));
         i++)
        HPI_LIST_ADD(build, &shown, i == first ? without_body(build, error) : lines->items[i], "\n");
    return hpi_list_join(build, &shown, "");
}
