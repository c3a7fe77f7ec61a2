/* Reading hints, from lists and from text. */
#include "device.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const key_names[] = {"low_traffic", "high_bandwidth", "low_latency", "priority", "occupancy"};
enum { KEYS = sizeof key_names / sizeof *key_names };

static bool is_blank(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    return !*text;
}

static bool spells(const char *text, const char *word)
{
    while (isspace((unsigned char)*text))
        text++;
    return strncasecmp(text, word, strlen(word)) == 0 && is_blank(text + strlen(word));
}

static bool parse_value(const char *text, int *value)
{
    static const struct {
        const char *word;
        int value;
    } words[] = {{"true", 1}, {"false", 0}, {"high", 1}, {"low", -1}};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (spells(text, words[i].word)) {
            *value = words[i].value;
            return true;
        }
    }
    char *end;
    *value = (int)hpi_max(hpi_min(strtol(text, &end, 10), INT_MAX), INT_MIN);
    return end != text && is_blank(end);
}

hp_hint hp_hint_parse(const char *key, const char *value)
{
    int number;
    for (int i = 0; key && value && i < KEYS; i++)
        if (spells(key, key_names[i]) && parse_value(value, &number))
            return (hp_hint){1U << i, number};
    return (hp_hint){0, 0};
}

const char *hp_hint_name(unsigned key)
{
    for (int i = 0; i < KEYS; i++)
        if (key == 1U << i)
            return key_names[i];
    return NULL;
}

hpi_hints hpi_hints_read(const hp_hint *list, size_t count)
{
    hpi_hints hints = {0};
    for (size_t i = 0; list && i < count; i++) {
        const hp_hint hint = list[i];
        if (!hp_hint_name(hint.key))
            continue;
        const bool on = hint.value > 0 || (hint.value < 0 && hint.key == HP_HINT_PRIORITY);
        hints.wanted = on ? hints.wanted | hint.key : hints.wanted & ~hint.key;
        if (hint.key == HP_HINT_PRIORITY)
            hints.priority = hint.value;
        if (hint.key == HP_HINT_OCCUPANCY)
            hints.occupancy = hint.value;
    }
    if (hints.wanted & HP_HINT_LOW_LATENCY) {
        hints.wanted &= ~(unsigned)HP_HINT_PRIORITY;
        hints.priority = INT_MAX;
    }
    return hints;
}
