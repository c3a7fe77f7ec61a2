#include "terms.h"

#include <hipar/facts.h>
#include <string.h>

/* The sum or product of two offsets fits 64 bits, and each fits an int. */
enum { MOST_OFFSET = 1 << 30 };

term term_between(int index, int64_t low, int64_t high)
{
    const bool fits = low >= -MOST_OFFSET && high <= MOST_OFFSET && low <= high;
    return fits ? (term){true, false, index, (int)low, (int)high} : (term){0};
}

term constant_term(int64_t constant)
{
    return term_between(HPI_AT_CONSTANT, constant, constant);
}

bool is_exact(term t)
{
    return t.known && t.low == t.high;
}

bool is_constant_term(term t)
{
    return is_exact(t) && t.index == HPI_AT_CONSTANT;
}

bool is_zero(term t)
{
    return is_constant_term(t) && t.low == 0;
}

term term_hull(term a, term b)
{
    if (!a.known || !b.known || a.index != b.index)
        return (term){0};
    return (term){true, a.narrow || b.narrow, a.index, a.low < b.low ? a.low : b.low,
                  a.high > b.high ? a.high : b.high};
}

static term of_constants(const char *symbol, int64_t a, int64_t b)
{
    if (is_one_of(symbol, "< <= > >= == !="))
        return constant_term(*symbol == '!' ? a != b : strchr(symbol, a < b ? '<' : a > b ? '>' : '=') != NULL);
    if (is_one_of(symbol, "&& ||"))
        return constant_term(*symbol == '&' ? a && b : a || b);
    switch (*symbol) {
    case '/':
    case '%':
        return b ? constant_term(*symbol == '/' ? a / b : a % b) : (term){0};
    case '&':
        return constant_term(a & b);
    case '|':
        return constant_term(a | b);
    case '^':
        return constant_term(a ^ b);
    case '<':
    case '>':
        return a >= 0 && b >= 0 && b < 31 ? constant_term(*symbol == '<' ? a << b : a >> b) : (term){0};
    default:
        return (term){0};
    }
}

static term scaled(term t, int64_t factor)
{
    if (t.index != HPI_AT_CONSTANT)
        return factor == 1 ? t : (term){0};
    return term_between(t.index, factor * (factor < 0 ? t.high : t.low), factor * (factor < 0 ? t.low : t.high));
}

term term_operated(const char *symbol, term a, term b)
{
    if (!a.known || !b.known)
        return (term){0};
    const bool a_is_plain = a.index == HPI_AT_CONSTANT, b_is_plain = b.index == HPI_AT_CONSTANT;
    term result = {0};
    if (*symbol == '+' && (a_is_plain || b_is_plain))
        result = term_between(a_is_plain ? b.index : a.index, (int64_t)a.low + b.low, (int64_t)a.high + b.high);
    else if (*symbol == '-' && (b_is_plain || (a.index == b.index && !a.narrow && !b.narrow)))
        result = term_between(b_is_plain ? a.index : HPI_AT_CONSTANT, (int64_t)a.low - b.high, (int64_t)a.high - b.low);
    else if (*symbol == '*' && (is_constant_term(a) || is_constant_term(b)))
        result = is_constant_term(b) ? scaled(a, b.low) : scaled(b, a.low);
    else if (same(symbol, "|") && is_zero(b))
        result = a;
    else if (is_constant_term(a) && is_constant_term(b))
        result = of_constants(symbol, a.low, b.low);
    result.narrow = result.known && (a.narrow || b.narrow);
    return result;
}

term term_converted(term t, CXType type)
{
    if (!t.known || !is_integer(type))
        return (term){0};
    const long long bytes = clang_Type_getSizeOf(type);
    if (t.index != HPI_AT_CONSTANT) {
        t.narrow |= bytes == 4;
        return bytes >= 4 ? t : (term){0};
    }
    const int most = type.kind == CXType_Bool ? 1 : bytes == 1 ? INT8_MAX : bytes == 2 ? INT16_MAX : MOST_OFFSET;
    const bool is_signed = type.kind >= CXType_SChar && type.kind <= CXType_Int128;
    return t.high <= most && t.low >= (is_signed ? -most : 0) ? t : (term){0};
}
