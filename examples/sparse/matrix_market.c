#define _POSIX_C_SOURCE 200809L
#include "matrix_market.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <strings.h>

enum field { REAL, INTEGER, PATTERN };
enum symmetry { GENERAL, SYMMETRIC, SKEW_SYMMETRIC };
enum { MAX_WORDS = 6 };

typedef struct reader {
    FILE *file;
    read_error *error;
    bool failed;

    long line;
    char *text, *words[MAX_WORDS];
    size_t text_capacity;
    int word_count;

    int field, symmetry, rows, cols, declared;
    entry *entries;
    size_t count, capacity;
} reader;

/* Keeps the first complaint, and returns false. */
__attribute__((format(printf, 2, 3))) static bool refuse(reader *in, const char *format, ...)
{
    if (in->failed)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(in->error->text, sizeof in->error->text, format, arguments);
    va_end(arguments);
    in->error->line = in->line;
    in->failed = true;
    return false;
}

/* Splits the next line that is not blank into words. False at the end of the file, and on failure. */
static bool next_line(reader *in)
{
    static const char spaces[] = " \t\r\n\v\f", byte_order_mark[] = "\xef\xbb\xbf";
    for (ssize_t length; (length = getline(&in->text, &in->text_capacity, in->file)) >= 0;) {
        char *start = in->text, *rest;
        if (++in->line == 1 && strncmp(start, byte_order_mark, 3) == 0)
            start += 3;
        if (memchr(in->text, 0, (size_t)length))
            return refuse(in, "this is not plain text; unpack the file, or save it as ASCII or UTF-8");
        in->word_count = 0;
        while (in->word_count < MAX_WORDS &&
               (in->words[in->word_count] = strtok_r(in->word_count ? NULL : start, spaces, &rest)))
            in->word_count++;
        if (in->word_count > 0)
            return true;
    }
    if (!feof(in->file))
        return refuse(in, "%s", strerror(errno));
    in->line += in->line == 0;
    return false;
}

static bool next_data_line(reader *in)
{
    while (next_line(in))
        if (in->words[0][0] != '%')
            return true;
    return false;
}

static int find_word(const char *word, const char *first, const char *second, const char *third)
{
    return !strcasecmp(word, first) ? 0 : !strcasecmp(word, second) ? 1 : !strcasecmp(word, third) ? 2 : -1;
}

static bool read_banner(reader *in)
{
    if (!next_line(in) || in->word_count != 5 || strcasecmp(in->words[0], "%%MatrixMarket") != 0)
        return refuse(in, "expected '%%%%MatrixMarket matrix coordinate FIELD SYMMETRY'");
    if (strcasecmp(in->words[1], "matrix") != 0)
        return refuse(in, "the object is '%.40s'; it must be matrix", in->words[1]);
    if (strcasecmp(in->words[2], "coordinate") != 0)
        return refuse(in, "the format is '%.40s'; it must be coordinate", in->words[2]);
    in->field = find_word(in->words[3], "real", "integer", "pattern");
    if (in->field < 0)
        return refuse(in, "the field is '%.40s'; it must be real, integer or pattern", in->words[3]);
    in->symmetry = find_word(in->words[4], "general", "symmetric", "skew-symmetric");
    if (in->symmetry < 0)
        return refuse(in, "the symmetry is '%.40s'; it must be general, symmetric or skew-symmetric", in->words[4]);
    return true;
}

static bool parse_whole(reader *in, const char *word, const char *what, int low, int high, int *out)
{
    char *end;
    const long long number = strtoll(word, &end, 10);
    if (*end || number < low || number > high)
        return refuse(in, "%s is '%.40s'; it must be a whole number from %d to %d", what, word, low, high);
    *out = (int)number;
    return true;
}

static bool parse_value(reader *in, const char *word, double *out)
{
    char *end;
    *out = strtod(word, &end);
    const char *allowed = in->field == INTEGER ? "+-0123456789" : "+-0123456789.eE";
    if (*end || word[strspn(word, allowed)] || !isfinite(*out))
        return refuse(in, "the value is '%.40s'; it must be a finite %s number", word,
                      in->field == INTEGER ? "whole" : "decimal");
    return true;
}

static bool read_sizes(reader *in)
{
    if (!next_data_line(in) || in->word_count != 3)
        return refuse(in, "expected the sizes, as 'ROWS COLUMNS ENTRIES'");
    if (!parse_whole(in, in->words[0], "the number of rows", 0, MATRIX_MARKET_MAX_SIDE, &in->rows) ||
        !parse_whole(in, in->words[1], "the number of columns", 0, MATRIX_MARKET_MAX_SIDE, &in->cols) ||
        !parse_whole(in, in->words[2], "the number of entries", 0, INT_MAX, &in->declared))
        return false;
    if (in->symmetry != GENERAL && in->rows != in->cols)
        return refuse(in, "a matrix with symmetry must be square, but this is %d by %d", in->rows, in->cols);
    return true;
}

/* The list grows with what the file holds, so a wrong count on its size line costs no memory. */
static bool append(reader *in, int row, int column, double value)
{
    if (in->count == INT_MAX)
        return refuse(in, "with symmetry expanded there are more than %d entries", INT_MAX);
    if (in->count == in->capacity) {
        in->capacity = 2 * in->capacity + 1024;
        entry *grown = realloc(in->entries, in->capacity * sizeof *grown);
        if (!grown)
            return refuse(in, "no memory for %zu entries", in->capacity);
        in->entries = grown;
    }
    in->entries[in->count++] = (entry){row - 1, column - 1, value};
    return true;
}

static bool parse_entry(reader *in)
{
    int row = 0, column = 0;
    double value = 1;
    if (in->word_count != (in->field == PATTERN ? 2 : 3))
        return refuse(in, "expected an entry, as 'ROW COLUMN%s'", in->field == PATTERN ? "" : " VALUE");
    if (!parse_whole(in, in->words[0], "the row", 1, in->rows, &row) ||
        !parse_whole(in, in->words[1], "the column", 1, in->cols, &column) ||
        (in->field != PATTERN && !parse_value(in, in->words[2], &value)))
        return false;
    if (in->symmetry == SKEW_SYMMETRIC && row == column && value != 0)
        return refuse(in, "the diagonal of a skew-symmetric matrix must be zero");

    const bool mirrored = in->symmetry != GENERAL && row != column;
    return append(in, row, column, value) &&
           (!mirrored || append(in, column, row, in->symmetry == SYMMETRIC ? value : -value));
}

static bool read_entries(reader *in)
{
    for (int i = 0; i < in->declared; i++) {
        if (!next_data_line(in))
            return refuse(in, "the file ends after %d of its %d entries", i, in->declared);
        if (!parse_entry(in))
            return false;
    }
    if (next_data_line(in))
        return refuse(in, "there are more entries than the %d declared", in->declared);
    return !in->failed;
}

bool matrix_market_read(const char *path, csr *matrix, read_error *error)
{
    reader in = {.file = fopen(path, "r"), .error = error};
    if (!in.file)
        return refuse(&in, "%s", strerror(errno));
    const bool read = read_banner(&in) && read_sizes(&in) && read_entries(&in);
    if (read)
        *matrix = csr_from_entries(in.rows, in.cols, in.entries, (int)in.count);
    free(in.entries);
    free(in.text);
    fclose(in.file);
    return read;
}

csr matrix_market_load(const char *path)
{
    csr matrix;
    read_error error;
    if (matrix_market_read(path, &matrix, &error))
        return matrix;
    if (error.line > 0)
        fail("%s: line %ld: %s", path, error.line, error.text);
    fail("%s: %s", path, error.text);
}
