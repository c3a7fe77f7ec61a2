#include "statement.h"

#include "memory/buffer.h"

#include <ctype.h>
#include <string.h>

enum { MAX_SUBSCRIPTS = HP_MAX_RANK, MAX_NESTING = 64 };

static const char call[] = HPI_STATEMENT_KERNEL;

typedef struct parameter {
    const char *name, *type, *hint;
    bool is_memory, is_const;
    bool has_rows; /* the statement gives it several subscripts, or it has an origin */
} parameter;

typedef struct translator {
    hpi_build *arena;
    parameter parameters[HPI_MAX_NAMED];
    size_t count;
} translator;

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

static bool is_hint(const char *word)
{
    return strcmp(word, "HP_STREAMING") == 0 || strcmp(word, "HP_REUSED") == 0 || strcmp(word, "HP_LOW_LATENCY") == 0;
}

static hp_status declare(translator *t, const hp_named_arg *arg)
{
    const uint32_t kind = arg->hpi_arg.hpi_kind;
    parameter *p = &t->parameters[t->count];
    *p = (parameter){.hint = "0", .is_memory = kind == HPI_ARG_BUFFER || kind == HPI_ARG_POINTER};
    if (!arg->hpi_declaration)
        return hpi_fail_null(call, "a declaration");
    hpi_list words = {0}, type = {0};
    hpi_list_add_split(t->arena, &words, arg->hpi_declaration, " \t\r\n");
    bool plain = true;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        plain &= !word[word_length(word)];
        if (is_hint(word))
            p->hint = word;
        else if (strcmp(word, "const") == 0)
            p->is_const = true;
        else
            HPI_LIST_ADD(t->arena, &type, word);
    }
    if (!plain || type.count < 2)
        return hpi_fail(HP_ERROR_INVALID, "%s: '%s' is not a type and a name, as in 'const float x', with no * or []",
                        call, arg->hpi_declaration);
    p->name = type.items[--type.count];
    p->type = hpi_list_join(t->arena, &type, " ");
    t->count++;
    return HP_OK;
}

/* The end of the word, string, comment or single character at `c`. */
static const char *token_end(const char *c)
{
    if (word_length(c))
        return c + word_length(c);
    if (c[0] == '/' && c[1] == '/')
        return c + strcspn(c, "\n");
    if (c[0] == '/' && c[1] == '*')
        return strstr(c + 2, "*/") ? strstr(c + 2, "*/") + 2 : c + strlen(c);
    if (*c != '"' && *c != '\'')
        return c + 1;
    const char *end = c + 1;
    while (*end && *end != *c)
        end += end[0] == '\\' && end[1] ? 2 : 1;
    return *end ? end + 1 : end;
}

static bool is_blank(const char *c)
{
    return isspace((unsigned char)*c) || (c[0] == '/' && (c[1] == '/' || c[1] == '*'));
}

/* If a subscript comes next, gives its opening bracket in `*open` and returns its closing one. Else NULL. */
static const char *find_subscript(const char *c, const char *end, const char **open)
{
    while (c < end && is_blank(c))
        c = token_end(c);
    if (c >= end || *c != '[')
        return NULL;
    *open = c;
    for (int depth = 0; c < end; c = token_end(c))
        if ((depth += (*c == '[') - (*c == ']')) == 0)
            return c;
    return NULL;
}

static parameter *find_memory(translator *t, const char *word, size_t length)
{
    for (parameter *p = t->parameters; p < t->parameters + t->count; p++)
        if (p->is_memory && strlen(p->name) == length && memcmp(p->name, word, length) == 0)
            return p;
    return NULL;
}

/* Writes A[y][x] as hp_at(A, (x), (y)), which follows the buffer's pitch, and leaves all else as it is. */
static const char *translate(translator *t, const char *c, const char *end, int nesting)
{
    hpi_list parts = {0};
    const char *copied = c;
    while (c < end) {
        const char *word = c, *open[MAX_SUBSCRIPTS], *close[MAX_SUBSCRIPTS];
        c = token_end(c);
        parameter *array = nesting < MAX_NESTING ? find_memory(t, word, (size_t)(c - word)) : NULL;
        int count = 0;
        while (array && count < MAX_SUBSCRIPTS &&
               (close[count] = find_subscript(count ? close[count - 1] + 1 : c, end, &open[count])))
            count++;
        if (count < 2)
            continue;
        array->has_rows = true;
        HPI_LIST_ADD(t->arena, &parts,
                     hpi_build_format(t->arena, "%.*shp_at(%s", (int)(word - copied), copied, array->name));
        copied = c = close[count - 1] + 1;
        while (count--)
            HPI_LIST_ADD(t->arena, &parts, ", (", translate(t, open[count] + 1, close[count], nesting + 1), ")");
        HPI_LIST_ADD(t->arena, &parts, ")");
    }
    HPI_LIST_ADD(t->arena, &parts, hpi_build_format(t->arena, "%.*s", (int)(end - copied), copied));
    return hpi_list_join(t->arena, &parts, "");
}

static hp_status check_shape(parameter *p, const hp_arg *arg)
{
    const hp_buffer *buffer = arg->hpi_kind == HPI_ARG_BUFFER ? arg->hpi_value.buffer : NULL;
    const bool raw = arg->hpi_hints & HPI_ARG_RAW;
    if (buffer && p->has_rows && !buffer->shaped)
        return hpi_fail(HP_ERROR_INVALID,
                        "%s: %s has several subscripts, but its buffer has no shape; see hp_buffer_view_shaped()", call,
                        p->name);
    if (buffer && !p->has_rows && !raw && hpi_region_has_gaps(&buffer->region))
        return hpi_fail(HP_ERROR_INVALID, "%s: %s has gaps between its rows, so it needs a subscript for each axis",
                        call, p->name);
    p->has_rows |= buffer && buffer->has_origin && !raw;
    return HP_OK;
}

static const char *item_for(hpi_build *arena, const parameter *p)
{
    if (!p->is_memory)
        return hpi_build_format(arena, ", HP_VALUE(%s, %s)", p->type, p->name);
    return hpi_build_format(arena, ", HP_%s%s(%s, %s, %s)", p->is_const ? "IN" : "INOUT", p->has_rows ? "_ARRAY" : "",
                            p->type, p->name, p->hint);
}

hp_status hpi_statement_source(hpi_build *arena, int dimensions, const char *statement, const hp_named_arg *args,
                               size_t count, const char **out)
{
    static const char *const indices[] = {"i", "j, i", "k, j, i"};
    translator t = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        HPI_TRY(declare(&t, &args[i]));
    statement = hpi_skip_byte_order_mark(statement);
    const char *body = translate(&t, statement, statement + strlen(statement), 0);

    hpi_list text = {0};
    HPI_LIST_ADD(arena, &text, "#include <hipar/kernel.h>\n#line 1 \"<declarations>\"\nHP_KERNEL(", call, ", HP_RANGE(",
                 indices[dimensions - 1], ")");
    for (size_t i = 0; i < count; i++) {
        HPI_TRY(check_shape(&t.parameters[i], &args[i].hpi_arg));
        HPI_LIST_ADD(arena, &text, item_for(arena, &t.parameters[i]));
    }
    HPI_LIST_ADD(arena, &text, ")\n{\n#line 1 \"<statement>\"\n", body, "\n;}\n");
    *out = hpi_list_join(arena, &text, "");
    return arena->out_of_memory ? hpi_fail_memory(call) : HP_OK;
}
