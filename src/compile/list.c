/* Lists of strings that a build owns. */
#include "commands.h"

#include <string.h>

void hpi_list_add(hpi_build *build, hpi_list *list, const char *const *items)
{
    for (; items && *items; items++) {
        if (list->count + 1 >= list->capacity) {
            const size_t capacity = 2 * list->capacity + 16;
            const char **grown = hpi_build_allocate(build, capacity * sizeof *grown);
            if (!grown)
                return;
            for (size_t i = 0; i < list->count; i++)
                grown[i] = list->items[i];
            list->items = grown;
            list->capacity = capacity;
        }
        list->items[list->count++] = *items;
    }
}

void hpi_list_add_split(hpi_build *build, hpi_list *list, const char *text, const char *separators)
{
    while (*(text += strspn(text, separators))) {
        const size_t length = strcspn(text, separators);
        char *part = hpi_build_allocate(build, length + 1);
        if (!part)
            return;
        HPI_LIST_ADD(build, list, memcpy(part, text, length));
        text += length;
    }
}

void hpi_list_add_words(hpi_build *build, hpi_list *list, const char *text)
{
    static const char blanks[] = " \t\r\n";
    char *word = hpi_build_allocate(build, strlen(text) + 1);
    while (word && *(text += strspn(text, blanks))) {
        HPI_LIST_ADD(build, list, word);
        for (char quote = 0; *text && (quote || !strchr(blanks, *text)); text++) {
            if (*text == quote)
                quote = 0;
            else if (!quote && (*text == '"' || *text == '\''))
                quote = *text;
            else if (*text == '\\' && text[1] && quote != '\'' && (!quote || strchr("\"\\$`", text[1])))
                *word++ = *++text;
            else
                *word++ = *text;
        }
        word++;
    }
}

bool hpi_list_has(const hpi_list *list, const char *item)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], item) == 0)
            return true;
    return false;
}

const char *hpi_list_join(hpi_build *build, const hpi_list *list, const char *separator)
{
    size_t bytes = 1;
    for (size_t i = 0; i < list->count; i++)
        bytes += strlen(list->items[i]) + strlen(separator);
    char *text = hpi_build_allocate(build, bytes);
    if (!text)
        return "";
    char *end = text;
    for (size_t i = 0; i < list->count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), list->items[i]);
    return text;
}
