#include "test.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

/* A long double holds every 64-bit integer exactly. */
static bool is_near(long double actual, long double expected, long double tolerance)
{
    return actual == expected || fabsl(actual - expected) <= tolerance;
}

void test_check_near(const char *file, int line, const char *what, long double actual, long double expected,
                     long double tolerance)
{
    if (!is_near(actual, expected, tolerance))
        test_fail(file, line, "%s is %.20Lg, not %.20Lg (within %Lg)", what, actual, expected, tolerance);
}

void test_check_element(const char *file, int line, const char *what, size_t index, long double actual,
                        long double expected, long double tolerance)
{
    if (!is_near(actual, expected, tolerance))
        test_check_near(file, line, test_format("%s[%zu]", what, index), actual, expected, tolerance);
}

void test_check_string(const char *file, int line, const char *what, const char *actual, const char *expected)
{
    if (!actual || strcmp(actual, expected) != 0)
        test_fail(file, line, "%s is \"%s\", not \"%s\"", what, actual ? actual : "(null)", expected);
}

/* The first of the NULL-ended `parts` that `text` lacks, or NULL. */
static const char *find_missing(const char *text, va_list parts)
{
    const char *part;
    while ((part = va_arg(parts, const char *)) && text && strstr(text, part))
        continue;
    return part;
}

void test_check_contains(const char *file, int line, const char *what, const char *text, ...)
{
    va_list parts;
    va_start(parts, text);
    const char *missing = find_missing(text, parts);
    va_end(parts);
    if (missing)
        test_fail(file, line, "%s lacks \"%s\":\n%s", what, missing, text ? text : "(null)");
}

void test_check_status(const char *file, int line, const char *what, hp_status actual, int expected, ...)
{
    va_list parts;
    va_start(parts, expected);
    const char *missing = find_missing(hp_last_error(), parts);
    va_end(parts);
    if ((int)actual != expected)
        test_fail(file, line, "%s gave status %d, not %d\n%s", what, (int)actual, expected,
                  actual == HP_OK ? "" : hp_last_error());
    else if (missing)
        test_fail(file, line, "the message of %s lacks \"%s\":\n%s", what, missing, hp_last_error());
}
