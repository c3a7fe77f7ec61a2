/* Reads directives that Clang skipped too, since `#ifdef _OPENMP` hides from a kernel just the pragma that it needs.
 * Macros that may give a _Pragma are expanded here, by each definition that some compiler would see. */
#include "pragmas.h"

#include <string.h>

enum { MOST_DEPTH = 16, MOST_TOKENS = 20000 };

typedef struct macro {
    struct macro *next;
    const inclusion *in;
    const token *name;
    run parameters, body; /* `parameters.first` is NULL if it takes none */
    bool gives_pragma, expanding;
} macro;

typedef struct token_list {
    token *items;
    size_t count, capacity;
} token_list;

static inclusion *inclusions;
static macro *macros;
static second_reading *second;

/* ---- Files ---- */

const char *order_of(const inclusion *in, unsigned offset)
{
    return format("%s%010u", in->order, offset);
}

typedef struct reading {
    CXTranslationUnit unit;
    inclusion **last;
    bool matters;
} reading;

static bool has_pragma(const char *text, size_t size)
{
    const char *end = text + size;
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), "ragma", strlen("ragma"))); at++)
        if (!starts_with(at, "ragma once"))
            return true;
    return false;
}

/* A system header counts if it is written for kernels, or for OpenMP or OpenACC. */
static bool is_users(CXTranslationUnit unit, CXFile file, const char *text, size_t size)
{
    static const char *const words[] = {"HP_", "\"omp ", "(omp ", "\"acc ", "(acc "};
    if (is_hipars_header(file))
        return false;
    bool counts = !is_system_file(unit, file);
    for (size_t i = 0; i < sizeof words / sizeof *words && !counts; i++)
        counts = memmem(text, size, words[i], strlen(words[i])) != NULL;
    return counts;
}

static void look_for_pragmas(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    (void)stack, (void)depth;
    reading *r = data;
    size_t size;
    const char *text = clang_getFileContents(r->unit, file, &size);
    r->matters = r->matters || (text && has_pragma(text, size) && is_users(r->unit, file, text, size));
}

static void add_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    reading *r = data;
    size_t size;
    const char *text = clang_getFileContents(r->unit, file, &size);
    if (!text || !is_users(r->unit, file, text, size))
        return;
    inclusion *added = allocate(sizeof *added);
    *added = (inclusion){.file = file, .order = "1"};
    for (unsigned level = depth; level-- > 0;) {
        CXFile includer;
        unsigned offset;
        clang_getFileLocation(stack[level], &includer, NULL, NULL, &offset);
        if (!includer) /* the command line */
            added->order = "0";
        added->order = order_of(added, offset);
    }
    *r->last = added;
    r->last = &added->next;
}

run directive_at(const token *t, const char *name)
{
    if (!t->starts_line || !same(t->text, "#") || t[1].starts_line || !is_one_of(t[1].text, name))
        return (run){0};
    run words = {t + 2, t + 2};
    while (!words.end->starts_line)
        words.end++;
    return words;
}

/* ---- Conditions ---- */

static bool depends_on_compiler(run condition)
{
    static const char *const starts[] = {"__GNUC", "__clang", "__INTEL", "__NV", "__CUDA", "__HIP", "__has_"};
    for (const token *t = condition.first; t && t < condition.end; t++) {
        if (strstr(t->text, "_OPENMP") || strstr(t->text, "_OPENACC"))
            return true;
        for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
            if (starts_with(t->text, starts[i]))
                return true;
    }
    return false;
}

/* The offsets of the skipped text around `t`. Both are zero if there is none. */
static void find_skipped(const inclusion *in, const token *t, unsigned *from, unsigned *to)
{
    *from = *to = 0;
    second->unit = second->unit ? second->unit : second->parse(second->context);
    if (!second->unit)
        return;
    CXSourceRangeList *skipped =
        clang_getSkippedRanges(second->unit, clang_getFile(second->unit, text_of(clang_getFileName(in->file))));
    for (unsigned i = 0; i < skipped->count; i++) {
        unsigned start, end;
        clang_getFileLocation(clang_getRangeStart(skipped->ranges[i]), NULL, NULL, NULL, &start);
        clang_getFileLocation(clang_getRangeEnd(skipped->ranges[i]), NULL, NULL, NULL, &end);
        if (start <= t->offset && t->offset < end)
            *from = start, *to = end;
    }
    clang_disposeSourceRangeList(skipped);
}

standing standing_of(const inclusion *in, const token *t)
{
    unsigned from, to;
    find_skipped(in, t, &from, &to);
    if (from == to)
        return SEEN;
    /* Back through the conditions around it, to the #if of the one that began the skipping. */
    bool elsewhere = false, in_code = false, taken = true;
    const token *c = t;
    for (int closed = 0; c-- > in->tokens.first;) {
        const run opening = directive_at(c, "if ifdef ifndef"), other = directive_at(c, "elif else");
        const run condition = opening.first ? opening : other;
        closed += (directive_at(c, "endif").first != NULL) - (opening.first != NULL);
        if (!condition.first || closed > 0 || (closed == 0 && opening.first))
            continue;
        if (taken && same(text_in(condition), "0"))
            return NEVER;
        elsewhere |= depends_on_compiler(condition);
        if (opening.first && c->offset <= from)
            break;
        taken = opening.first != NULL;
        elsewhere &= !opening.first;
        closed = 0;
    }
    for (c = in->tokens.first; c < in->tokens.end; c++)
        in_code |= from <= c->offset && c->offset < to && same(c->text, ";");
    return !elsewhere ? NEVER : in_code ? ELSEWHERE_IN_CODE : ELSEWHERE;
}

/* ---- Macros ---- */

static void add_macro(const inclusion *in, run words)
{
    macro *added = allocate(sizeof *added);
    const token *name = words.first, *next = name + 1;
    *added = (macro){macros, in, name, .body = {next, words.end}};
    if (next < words.end && same(next->text, "(") && next->offset == name->offset + strlen(name->text)) {
        added->parameters = (run){next + 1, find_outside(next + 1, ")")};
        added->body.first = added->parameters.end + 1;
    }
    macros = added;
}

static void mark_users_of(const char *name)
{
    for (macro *m = macros; m; m = m->next) {
        for (const token *t = m->body.first; t < m->body.end && !m->gives_pragma; t++) {
            m->gives_pragma = same(t->text, name);
            if (m->gives_pragma)
                mark_users_of(m->name->text);
        }
    }
}

const inclusion *read_inclusions(CXTranslationUnit unit, second_reading *again)
{
    reading r = {unit, &inclusions, false};
    second = again;
    clang_getInclusions(unit, look_for_pragmas, &r);
    if (r.matters)
        clang_getInclusions(unit, add_inclusion, &r);
    for (inclusion *s = inclusions; s; s = s->next) {
        const inclusion *first = inclusions;
        while (!clang_File_isEqual(first->file, s->file))
            first = first->next;
        s->tokens = first == s ? tokens_of(unit, s->file) : first->tokens;
        for (const token *t = s->tokens.first; first == s && t < s->tokens.end; t++) {
            const run words = directive_at(t, "define");
            if (words.first != words.end)
                add_macro(s, words);
        }
    }
    mark_users_of("_Pragma");
    return inclusions;
}

static void append(token_list *list, run r)
{
    for (const token *t = r.first; t < r.end && list->count < MOST_TOKENS; t++) {
        list->items = with_room(list->items, list->count, &list->capacity, sizeof *list->items);
        list->items[list->count++] = *t;
    }
}

/* The list must not grow afterwards. */
static run finished(token_list *list)
{
    list->items = with_room(list->items, list->count, &list->capacity, sizeof *list->items);
    list->items[list->count] = (token){.text = ""};
    return (run){list->items, list->items + list->count};
}

/* The argument of the call at `name` that a word of the macro's body stands for, or else that word. */
static run argument_for(const macro *m, const token *name, const token *word)
{
    const token *given = name + 2;
    for (const token *p = m->parameters.first; p && p < m->parameters.end && *given->text; p += 2) {
        const bool is_rest = same(p->text, "...");
        const token *end = find_outside(given, is_rest || same(p[1].text, "...") ? ")" : ", )");
        if (same(word->text, is_rest ? "__VA_ARGS__" : p->text))
            return (run){given, end};
        given = end + same(end->text, ",");
    }
    return (run){word, word + 1};
}

/* A # is left out, since a pragma's words matter and their quotes do not. */
static run substituted(const macro *m, const token *name)
{
    token_list list = {0};
    for (const token *word = m->body.first; word < m->body.end; word++)
        if (!is_one_of(word->text, "# ##"))
            append(&list, argument_for(m, name, word));
    return finished(&list);
}

/* Gives the token after what it expanded. A macro that gives no pragma is expanded only within one that does. */
static const token *expand(token_list *list, const token *t, int depth)
{
    const token *after = t + 1;
    bool expanded = false;
    for (macro *m = macros; m && t->is_name && depth < MOST_DEPTH && list->count < MOST_TOKENS; m = m->next) {
        if (!same(m->name->text, t->text) || m->expanding || (m->parameters.first && !same(t[1].text, "(")) ||
            (m->gives_pragma ? standing_of(m->in, m->name) == NEVER : expanded || !depth))
            continue;
        const run body = substituted(m, t);
        m->expanding = expanded = true;
        for (const token *word = body.first; word < body.end;)
            word = expand(list, word, depth + 1);
        m->expanding = false;
        after = m->parameters.first ? find_outside(t + 2, ")") : t;
        after += *after->text != '\0';
    }
    if (!expanded)
        append(list, (run){t, t + 1});
    return after;
}

void find_pragma_operators(const token *t, void (*found)(const char *words, void *context), void *context)
{
    token_list list = {0};
    if (same(t->text, "_Pragma") && same(t[1].text, "("))
        for (const token *word = t, *close = find_outside(t + 2, ")"); word <= close && *word->text;)
            word = expand(&list, word, 1);
    else if (t->is_name)
        expand(&list, t, 0);
    const run all = finished(&list);
    for (t = all.first; t < all.end; t++) {
        if (!same(t->text, "_Pragma") || !same(t[1].text, "("))
            continue;
        const char *words = "";
        for (const token *word = t + 2, *close = find_outside(word, ")"); word < close; word++)
            words = format("%s %s", words, word->text);
        found(words, context);
    }
}
