/* Follows how values come from a running part: by which fold, or after which test of it. */
#include "lint.h"

#include <string.h>

static bool is_idempotent(relation fold)
{
    return fold >= MINIMUM && fold <= BIT_OR;
}

/* All that two lineages have, with the given relation. */
static lineage both(lineage a, lineage b, relation how)
{
    object *part = a.part ? a.part : b.part;
    object *other = b.part != part && b.part ? b.part : a.other_part ? a.other_part : b.other_part;
    return (lineage){part, other, part ? how : UNCLEAR, a.hides_nan ? a.hides_nan : b.hides_nan};
}

static bool is_unclear(lineage l)
{
    return l.part && l.relation == UNCLEAR;
}

lineage either(lineage a, lineage b)
{
    if (is_unclear(a) || is_unclear(b))
        return both(a, b, UNCLEAR);
    if (!a.part || !b.part)
        return both(a, b, (a.part ? a : b).relation == NO_FOLD ? NO_FOLD : REPLACED);
    if (a.relation == b.relation || a.relation == ITSELF || b.relation == ITSELF)
        return both(a, b, a.relation == ITSELF ? b.relation : a.relation);
    return both(a, b, a.relation == CHOSEN || b.relation == CHOSEN ? CHOSEN : NO_FOLD);
}

static bool continues(lineage l, relation fold)
{
    return !l.part || l.relation == ITSELF || l.relation == fold || (l.relation == CHOSEN && is_idempotent(fold));
}

static lineage folded(relation fold, lineage a, lineage b)
{
    if (is_unclear(a) || is_unclear(b))
        return both(a, b, UNCLEAR);
    const bool counts_twice = a.part && b.part && !is_idempotent(fold);
    return both(a, b, continues(a, fold) && continues(b, fold) && !counts_twice ? fold : NO_FOLD);
}

static bool is_comparison(lineage l)
{
    return l.part && (l.relation == BELOW || l.relation == ABOVE);
}

static lineage compared(bool left_is_less, lineage a, lineage b, bool real)
{
    const relation own = (a.part ? a : b).relation;
    if (!a.part == !b.part || (own != ITSELF && own != MINIMUM && own != MAXIMUM))
        return both(a, b, NO_FOLD);
    lineage test = both(a, b, left_is_less == !a.part ? BELOW : ABOVE);
    test.hides_nan = real ? "comparing and assigning" : test.hides_nan;
    return test;
}

lineage negated(lineage test)
{
    if (test.part && test.relation != UNCLEAR)
        test.relation = test.relation == BELOW ? ABOVE : test.relation == ABOVE ? BELOW : NO_FOLD;
    return test;
}

/* A comparison with the part stays one beside other conditions, unless one of those asks for a NaN. */
static lineage connected(relation fold, value a, value b)
{
    const lineage first = a.from.part ? a.from : b.from;
    if (!is_comparison(first))
        return folded(fold, a.from, b.from);
    lineage test = both(a.from, b.from, first.relation);
    test.hides_nan = fold == ANY && (a.tests_nan || b.tests_nan) ? NULL : test.hides_nan;
    return test;
}

static lineage lineage_of_operation(const char *symbol, value a, value b, bool real)
{
    const bool boolean = (a.from.part ? b : a).boolean;
    if (is_one_of(symbol, "+ += ++ --") || (is_one_of(symbol, "- -=") && !b.from.part))
        return folded(SUM, a.from, b.from);
    if (is_one_of(symbol, "* *=") || (real && is_one_of(symbol, "/ /=") && !b.from.part))
        return folded(PRODUCT, a.from, b.from);
    if (is_one_of(symbol, "|| | |="))
        return connected(same(symbol, "||") || boolean ? ANY : BIT_OR, a, b);
    if (is_one_of(symbol, "&& & &="))
        return connected(same(symbol, "&&") || boolean ? ALL : BIT_AND, a, b);
    if (is_one_of(symbol, "^ ^="))
        return folded(BIT_XOR, a.from, b.from);
    if (is_one_of(symbol, "< <= > >="))
        return compared(*symbol == '<', a.from, b.from, real);
    return both(a.from, b.from, *symbol ? NO_FOLD : UNCLEAR);
}

value operated(value result, const char *symbol, value a, value b, CXType operand_type)
{
    if (a.from.part || b.from.part)
        result.from = lineage_of_operation(symbol, a, b, is_real(operand_type));
    result.boolean =
        is_one_of(symbol, "< <= > >= == != && ||") || (a.boolean && b.boolean && is_one_of(symbol, "& | ^"));
    result.tests_nan = a.tests_nan || b.tests_nan || (is_one_of(symbol, "== !=") && a.identity == b.identity);
    return result;
}

/* "hpi_min" for hpi_min_f, and "fmax" for fmaxf. */
static const char *family_of(const char *name)
{
    if (starts_with(name, "hpi_"))
        return format("%.*s", (int)(strrchr(name, '_') - name), name);
    return is_one_of(name, "fminf fmaxf fmaf") ? format("%.*s", (int)strlen(name) - 1, name) : name;
}

lineage called(const char *name, const value *arguments, int count)
{
    static const struct {
        const char *families;
        relation of_reals, of_integers;
    } folds[] = {
        {"hpi_cadd", SUM, SUM},
        {"hpi_cmul", PRODUCT, PRODUCT},
        {"hpi_min hpi_argmin", MINIMUM, MINIMUM},
        {"hpi_max hpi_argmax", MAXIMUM, MAXIMUM},
        {"hpi_nanmin hpi_nanargmin fmin", NAN_MINIMUM, MINIMUM},
        {"hpi_nanmax hpi_nanargmax fmax", NAN_MAXIMUM, MAXIMUM},
    };
    lineage all = {0};
    for (int i = 0; i < count; i++)
        all = both(all, arguments[i].from, NO_FOLD);
    if (!all.part)
        return all;

    const char *family = family_of(name);
    const lineage a = arguments[0].from, b = count > 1 ? arguments[1].from : (lineage){0};
    for (size_t i = 0; i < sizeof folds / sizeof *folds; i++) {
        if (is_one_of(family, folds[i].families)) {
            const bool real = all.part->reduction->holds_reals;
            all = folded(real ? folds[i].of_reals : folds[i].of_integers, a, b);
            all.hides_nan = real && *family == 'f' ? format("%s()", name) : all.hides_nan;
            return all;
        }
    }
    if (is_one_of(family, "fma hpi_fma") && count == 3 && !a.part && !b.part)
        return folded(SUM, arguments[2].from, a);
    if (same(family, "hpi_csub") && !b.part)
        return folded(SUM, a, b);
    const bool builds = is_one_of(family, "hpi_complex hpi_indexed") || starts_with(name, "__builtin_expect");
    return builds ? both(a, b, a.relation == b.relation || starts_with(name, "__") ? a.relation : UNCLEAR) : all;
}

lineage under_guards(const walk *w, const guard *first, lineage replacement)
{
    for (const guard *g = w->guards; g && g != first && !replacement.part; g = g->outer) {
        const relation test = g->test.relation;
        if (g->test.part)
            replacement = both(g->test, replacement, test == BELOW ? MINIMUM : test == ABOVE ? MAXIMUM : CHOSEN);
    }
    return replacement;
}

void add_guard(walk *w, lineage test)
{
    guard *added = allocate(sizeof *added);
    *added = (guard){w->guards, test};
    w->guards = added;
}
