#include "generator.h"

#include <stdarg.h>
#include <stdio.h>

const char kernel_prelude[] = "#include <hipar/kernel.h>\n"
                              "HP_FUNCTION uint32_t toggled(uint32_t a, uint32_t b) { return a ^ b; }\n"
                              "HP_FUNCTION uint32_t times(uint32_t a, uint32_t b) { return a * b; }\n";

const char plain_prelude[] = "#include <stdbool.h>\n#include <stdint.h>\n"
                             "static uint32_t toggled(uint32_t a, uint32_t b) { return a ^ b; }\n"
                             "static uint32_t times(uint32_t a, uint32_t b) { return a * b; }\n"
                             "static uint32_t hp_sum(uint32_t a, uint32_t b) { return a + b; }\n"
                             "static uint32_t hp_min(uint32_t a, uint32_t b) { return a < b ? a : b; }\n"
                             "static uint32_t hp_max(uint32_t a, uint32_t b) { return a > b ? a : b; }\n";

/* SplitMix64. */
int pick(writer *w, int low, int high)
{
    uint64_t bits = w->random += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return high > low ? low + (int)((bits ^ bits >> 31) % ((uint64_t)(high - low) + 1)) : low;
}

const char *pick_text(writer *w, const char *const *texts)
{
    int count = 0;
    while (texts[count])
        count++;
    return texts[pick(w, 0, count - 1)];
}

/* The first term always counts, and the last step loses none of it, so that a wrong value shows in the result. */
const char *expression(writer *w, const char *const *terms, int depth)
{
    if (depth == 0)
        return test_format("(uint32_t)%s", pick_text(w, terms));
    const char *a = expression(w, terms, depth - 1), *b = expression(w, terms, depth - 1);
    const int constant = pick(w, 1, 1 << 20), kind = pick(w, 0, 4);
    const char *mixed = kind == 0   ? test_format("(%s + %s * %du)", a, b, constant)
                        : kind == 1 ? test_format("(%s ^ %s >> %d)", a, b, constant % 31)
                        : kind == 2 ? test_format("hp_min(%s, %s * %du)", a, b, constant)
                        : kind == 3 ? test_format("hp_max(%s * %du, %s)", a, constant, b)
                                    : test_format("(%s %% 3 ? %s : %du)", a, b, constant);
    return depth < 2 ? mixed : test_format("((uint32_t)%s * 2654435761u + %s)", terms[0], mixed);
}

fold pick_fold(writer *w)
{
    static const fold folds[] = {{"hp_sum", "0u", ""}, {"hp_sum", "0u", ""},      {"hp_min", "~0u", ""},
                                 {"hp_max", "0u", ""}, {"toggled", "0u", ", 0u"}, {"times", "1u", ", 1u"}};
    return folds[pick(w, 0, sizeof folds / sizeof *folds - 1)];
}

__attribute__((format(printf, 2, 0))) static void add_line(const char **text, const char *format, va_list arguments)
{
    char line[4096];
    CHECK(vsnprintf(line, sizeof line, format, arguments) < (int)sizeof line);
    *text = test_format("%s%s\n", *text, line);
}

#define ADD_LINE(text) \
    do { \
        va_list arguments; \
        va_start(arguments, format); \
        add_line(text, format, arguments); \
        va_end(arguments); \
    } while (0)

void in_kernel(writer *w, const char *format, ...)
{
    ADD_LINE(&w->kernel);
}

void in_plain(writer *w, const char *format, ...)
{
    ADD_LINE(&w->plain);
}

void in_both(writer *w, const char *format, ...)
{
    ADD_LINE(&w->kernel);
    ADD_LINE(&w->plain);
}
