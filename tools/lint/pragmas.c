/* Judges the pragmas that bear on the functions that kernels reach. No kernel is compiled with OpenMP or OpenACC, and
 * a pragma about arithmetic is known to only some of its compilers. */
#include "lint.h"

#include <ctype.h>
#include <string.h>

enum { MOST_PUSHES = 16 };

/* The kinds from CONTRACTION on last until they are undone. */
typedef enum pragma_kind {
    HARMLESS,
    ATOMIC,
    PARALLEL,
    VECTORS,
    CONTRACTION,
    ENVIRONMENT,
    OPTIMISATION,
    FLOAT_CONTROL,
    KINDS
} pragma_kind;

/* The words are in lower case, with a space before each and nothing else between. */
typedef struct pragma {
    struct pragma *next;
    const char *order, *words, *text;
    const inclusion *in;
    const token *at;
} pragma;

typedef struct span {
    struct span *next;
    const char *first, *end;
    const function *function;
} span;

typedef struct survey {
    CXTranslationUnit unit;
    bool contracts;
    pragma *pragmas; /* in their order */
    span *spans;
    const inclusion *in;
    const token *at;
} survey;

static bool opens(const pragma *p, const char *words)
{
    return starts_with(p->words + 1, format("%s ", words));
}

static bool has_any(const pragma *p, const char *words)
{
    for (const char *word = p->words + 1; *word; word += strcspn(word, " ") + 1)
        if (is_one_of(format("%.*s", (int)strcspn(word, " "), word), words))
            return true;
    return false;
}

/* A loop means the same without simd, unless that also gives variables copies. */
static pragma_kind kind_of_directive(const pragma *p)
{
    static const char *const harmless[] = {"omp simd",        "omp declare", "omp begin declare",
                                           "omp end declare", "omp unroll",  "omp nothing",
                                           "omp assume",      "acc routine", "acc loop seq"};
    for (size_t i = 0; i < sizeof harmless / sizeof *harmless; i++)
        if (opens(p, harmless[i]) && !has_any(p, "private linear inscan"))
            return HARMLESS;
    return has_any(p, "atomic critical ordered flush") ? ATOMIC : PARALLEL;
}

static pragma_kind kind_of(const pragma *p)
{
    if (opens(p, "omp") || opens(p, "acc"))
        return kind_of_directive(p);
    if (opens(p, "ivdep") || opens(p, "gcc ivdep") || opens(p, "simd") ||
        (opens(p, "clang loop") && has_any(p, "vectorize vectorize_width") && !has_any(p, "disable")))
        return VECTORS;
    if (opens(p, "stdc fp_contract") || opens(p, "fp_contract") ||
        (opens(p, "clang fp") && has_any(p, "contract") &&
         !has_any(p, "reassociate reciprocal eval_method exceptions")))
        return CONTRACTION;
    if (opens(p, "stdc fenv_access") || opens(p, "stdc fenv_round") || opens(p, "fenv_access"))
        return ENVIRONMENT;
    if (opens(p, "gcc optimize"))
        return OPTIMISATION;
    return opens(p, "float_control") || opens(p, "clang fp") ? FLOAT_CONTROL : HARMLESS;
}

/* Whether it asks for what every compiler does anyway. */
static bool changes_nothing(const survey *s, const pragma *p)
{
    switch (kind_of(p)) {
    case CONTRACTION:
        return has_any(p, "default") || has_any(p, "off") != s->contracts;
    case ENVIRONMENT:
        return has_any(p, "off default fe_dynamic fe_tonearest");
    case OPTIMISATION:
        if (!s->contracts && has_any(p, "contract") && has_any(p, "off") && !has_any(p, "math ofast"))
            return true;
        return !has_any(p, "ofast math contract zeros precision constant store wrapv fwrapv");
    case FLOAT_CONTROL:
        return opens(p, "float_control pop") || opens(p, "float_control push") ||
               opens(p, "float_control except off") || opens(p, "clang fp reassociate off");
    default:
        return kind_of(p) == HARMLESS;
    }
}

static void refuse_pragma(const survey *s, const pragma *p)
{
    static const char own_arithmetic[] =
        "changes arithmetic on some compilers only, so devices would differ; remove it, or keep it to host code";
    static const char *const reasons[KINDS] = {
        [ATOMIC] = "does nothing in a kernel, whose items would race; write hp_atomic_add or its like, or use "
                   "HP_REDUCE_ARRAY, and keep the pragma to a function that only the host calls",
        [PARALLEL] = "does nothing in a kernel; remove it, and write HP_RANGE or hp_for_each for a parallel loop, and "
                     "HP_REDUCE or hp_reduce for a reduction",
        [VECTORS] = "lets one compiler reorder this loop, so devices may differ; remove it, and mark pointers "
                    "HP_RESTRICT",
        [CONTRACTION] = "reaches some compilers only, so devices would differ; remove it, and choose for all of them "
                        "with hipar-cc -ffp-contract=off or without",
        [ENVIRONMENT] = own_arithmetic,
        [OPTIMISATION] = own_arithmetic,
        [FLOAT_CONTROL] = own_arithmetic,
    };
    if (opens(p, "omp atomic"))
        wish_to_gather();
    refuse_at(s->unit, p->at->location, "#pragma %s %s", p->text, reasons[kind_of(p)]);
}

/* ---- Where they stand ---- */

static void add_pragma(const char *text, void *context)
{
    survey *s = context;
    char *words = allocate(strlen(text) + sizeof "  "), *end = words;
    *end++ = ' ';
    for (const char *c = text; *c; c++) {
        if (isalnum((unsigned char)*c) || *c == '_')
            *end++ = (char)tolower((unsigned char)*c);
        else if (end[-1] != ' ')
            *end++ = ' ';
    }
    if (end[-1] != ' ')
        *end = ' ';
    text += strspn(text, " \"");
    const size_t first = strcspn(text, " (\""), second = strcspn(text + first + (text[first] == ' '), " (\"");
    pragma *added = allocate(sizeof *added), **place = &s->pragmas;
    *added = (pragma){NULL,  order_of(s->in, s->at->offset),
                      words, format("%.*s", (int)(first + (second && text[first] == ' ' ? second + 1 : 0)), text),
                      s->in, s->at};
    while (*place && strcmp((*place)->order, added->order) <= 0)
        place = &(*place)->next;
    added->next = *place;
    *place = added;
}

static void find_pragmas(survey *s)
{
    for (s->at = s->in->tokens.first; s->at < s->in->tokens.end; s->at++) {
        const run words = directive_at(s->at, "pragma"),
                  other = directive_at(s->at, "define undef if ifdef ifndef elif");
        const char *text = "";
        for (const token *t = words.first; t != words.end; t++)
            text = format("%s %s", text, t->text);
        if (words.first)
            add_pragma(text, s);
        else if (other.first)
            s->at = other.end - 1;
        else
            find_pragma_operators(s->at, add_pragma, s);
    }
}

static const char *order_at(const inclusion *inclusions, CXSourceLocation location)
{
    CXFile file;
    unsigned offset;
    clang_getExpansionLocation(location, &file, NULL, NULL, &offset);
    while (inclusions && !clang_File_isEqual(inclusions->file, file))
        inclusions = inclusions->next;
    return inclusions ? order_of(inclusions, offset) : NULL;
}

static void find_spans(survey *s, const inclusion *inclusions, const function *functions)
{
    for (const function *f = functions; f; f = f->next) {
        const CXSourceRange extent = clang_getCursorExtent(f->definition->cursor);
        span *added = allocate(sizeof *added);
        *added = (span){s->spans, order_at(inclusions, clang_getRangeStart(extent)),
                        order_at(inclusions, clang_getRangeEnd(extent)), f};
        s->spans = added->first && added->end ? added : s->spans;
    }
}

/* The function that holds it, or NULL. Of several that one macro defines, it may belong to one that only the host runs.
 */
static const span *span_around(const survey *s, const pragma *p)
{
    const span *found = NULL;
    for (const span *one = s->spans; one; one = one->next)
        if (strcmp(one->first, p->order) <= 0 && strcmp(p->order, one->end) <= 0 &&
            (!found || !*role_of(one->function->definition) ||
             (one->function->walked && *role_of(found->function->definition))))
            found = one;
    return found;
}

static bool uses_atomics(node *at)
{
    bool uses = same(callee_of(at), "hpi_lint_atomic");
    for (int i = 0; i < child_count(at) && !uses; i++)
        uses = uses_atomics(child(at, i));
    return uses;
}

/* A kernel does not need the OpenMP of a branch that has statements of its own, unless the other one lacks atomics. */
static bool bears_on(const pragma *p, const function *holder)
{
    const standing where = standing_of(p->in, p->at);
    if (where == ELSEWHERE_IN_CODE && kind_of(p) <= PARALLEL)
        return kind_of(p) == ATOMIC && !uses_atomics(holder->definition);
    return where != NEVER;
}

/* Follows the pragmas outside functions, up to one that a kernel reaches. */
static void check_before(const survey *s, const span *reached)
{
    const pragma *in_force[KINDS][MOST_PUSHES] = {0};
    int pushes[KINDS] = {0};
    for (const pragma *p = s->pragmas; p && strcmp(p->order, reached->first) < 0; p = p->next) {
        const bool by_gcc =
            opens(p, "gcc push_options") || opens(p, "gcc pop_options") || opens(p, "gcc reset_options");
        const pragma_kind kind = by_gcc ? OPTIMISATION : kind_of(p);
        if (kind < CONTRACTION || span_around(s, p) || standing_of(p->in, p->at) == NEVER)
            continue;
        const pragma **now = &in_force[kind][pushes[kind]];
        if (has_any(p, "push push_options") && pushes[kind] < MOST_PUSHES - 1) {
            now[1] = now[0];
            now++, pushes[kind]++;
        }
        if (has_any(p, "pop pop_options"))
            pushes[kind] -= pushes[kind] > 0;
        else if (!changes_nothing(s, p))
            *now = p;
        else if (kind <= ENVIRONMENT || opens(p, "gcc reset_options"))
            *now = NULL;
    }
    for (int kind = CONTRACTION; kind < KINDS; kind++)
        if (in_force[kind][pushes[kind]])
            refuse_pragma(s, in_force[kind][pushes[kind]]);
}

void check_pragmas(CXTranslationUnit unit, const function *functions, const unit_settings *settings)
{
    survey s = {.unit = unit, .contracts = settings->contracts};
    const inclusion *inclusions = read_inclusions(unit, settings->again);
    for (s.in = inclusions; s.in; s.in = s.in->next)
        find_pragmas(&s);
    if (!s.pragmas)
        return;
    find_spans(&s, inclusions, functions);
    bool lasting = false;
    for (const pragma *p = s.pragmas; p; p = p->next) {
        if (changes_nothing(&s, p))
            continue;
        const span *holder = span_around(&s, p);
        lasting |= !holder && kind_of(p) >= CONTRACTION;
        if (holder && holder->function->walked && bears_on(p, holder->function))
            refuse_pragma(&s, p);
    }
    for (const span *one = s.spans; one && lasting; one = one->next)
        if (one->function->walked)
            check_before(&s, one);
}
