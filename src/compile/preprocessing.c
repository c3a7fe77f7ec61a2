/* Reads what a C compiler's options tell its preprocessor. */
#include "commands.h"

#include <string.h>

typedef enum meaning { QUOTED, FOLDER, SYSTEM, AFTER, FORCED, DEFINED, UNDEFINED, NOTHING, MEANING_COUNT } meaning;

/* Each takes a value, in its own word or the next. A name stands before those that it starts with. */
static const struct {
    const char *name;
    meaning meaning;
} known[] = {
    {"-iquote", QUOTED},
    {"-I", FOLDER},
    {"--include-path=", FOLDER},
    {"--include-directory=", FOLDER},
    {"-isystem", SYSTEM},
    {"-idirafter", AFTER},
    {"-include-pch", NOTHING},
    {"-include", FORCED},
    {"--include=", FORCED},
    {"-imacros", FORCED},
    {"--pre-include=", FORCED},
    {"-D", DEFINED},
    {"--define-macro=", DEFINED},
    {"-U", UNDEFINED},
    {"--undefine-macro=", UNDEFINED},
    {"-Xlinker", NOTHING},
    {"-Xassembler", NOTHING},
    {"-mllvm", NOTHING},
};

/* The options with those that are passed on to the preprocessor unwrapped, and with each @FILE read. */
static hpi_list unwrap(hpi_build *build, const hpi_list *options)
{
    hpi_list words = {0}, bare = {0};
    for (size_t i = 0; i < options->count; i++) {
        const char *text = *options->items[i] == '@' ? hpi_build_read(build, options->items[i] + 1, NULL) : NULL;
        if (text)
            hpi_list_add_words(build, &words, text);
        else
            HPI_LIST_ADD(build, &words, options->items[i]);
    }
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (strncmp(word, "-Wp,", strlen("-Wp,")) == 0)
            hpi_list_add_split(build, &bare, word + strlen("-Wp,"), ",");
        else if (strcmp(word, "-Xpreprocessor") != 0 && strcmp(word, "-Xclang") != 0)
            HPI_LIST_ADD(build, &bare, word);
    }
    return bare;
}

hpi_preprocessing hpi_preprocessing_of(hpi_build *build, const hpi_list *options)
{
    const hpi_list words = unwrap(build, options);
    hpi_list values[MEANING_COUNT] = {{0}};
    hpi_preprocessing found = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        for (size_t k = 0; k < sizeof known / sizeof *known; k++) {
            const size_t length = strlen(known[k].name);
            if (strncmp(word, known[k].name, length) != 0)
                continue;
            const meaning means = known[k].meaning;
            const char *value = word[length] ? word + length : words.items[++i];
            if (value && (means == DEFINED || means == UNDEFINED))
                HPI_LIST_ADD(build, &found.macros,
                             hpi_build_format(build, "-%c%s", means == DEFINED ? 'D' : 'U', value));
            else
                HPI_LIST_ADD(build, &values[means], value);
            break;
        }
    }
    for (int kind = QUOTED; kind <= AFTER; kind++)
        hpi_list_add(build, &found.folders, values[kind].items);
    found.forced_includes = values[FORCED];
    return found;
}
