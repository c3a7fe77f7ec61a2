/* Checks a printf format against its values. What passes prints the same on every device. */
#include "lint.h"

#include <string.h>

enum { MOST_VALUES = 32 };

typedef struct printing {
    node *call;
    const char *name;
    int next; /* the call's child that is the next value */
} printing;

static bool is_text(CXType type)
{
    const enum CXTypeKind element =
        clang_getCanonicalType(is_array(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type)).kind;
    return is_pointer(type) &&
           (element == CXType_Char_S || element == CXType_Char_U || element == CXType_SChar || element == CXType_UChar);
}

/* The conversion that suits a type, or NULL. */
static const char *conversion_for(CXType type)
{
    if (is_integer(type))
        return clang_Type_getSizeOf(type) < 8 ? "%d" : clang_Type_getSizeOf(type) == 8 ? "%ld" : NULL;
    return is_real(type) ? "%g" : is_text(type) ? "%s" : is_pointer(type) ? "%p" : NULL;
}

/* `fitting` lists the conversions, as conversion_for() gives them, whose types `written` can print. */
static bool take_value(printing *p, const char *written, const char *fitting)
{
    if (p->next == child_count(p->call)) {
        refuse(p->call, "format", "%s has no value for '%s'", p->name, written);
        return false;
    }
    node *argument = child(p->call, p->next++);
    const char *suited = conversion_for(type_of(argument));
    if (suited && is_one_of(suited, fitting))
        return true;
    refuse(p->call, "format", "%s cannot print a value of type '%s' with '%s'; %s", p->name,
           text_of(clang_getTypeSpelling(clang_getCursorType(as_written(argument)->cursor))), written,
           suited ? format("write '%s'", suited) : "print its parts");
    return false;
}

/* `start` is a '%'. Gives what follows the conversion, or NULL if it was refused. */
static const char *check_conversion(printing *p, const char *start)
{
    const char *c = start + 1 + strspn(start + 1, "-+ #0");
    int stars = *c == '*';
    c += *c == '*' ? 1 : strspn(c, "0123456789");
    if (*c == '.') {
        stars += *++c == '*';
        c += *c == '*' ? 1 : strspn(c, "0123456789");
    }
    const char *length = format("%.*s", (int)strspn(c, "hlzjt"), c);
    c += strlen(length);
    const char *written = format("%.*s", (int)(c - start) + (*c > ' '), start), *fitting = NULL;
    if (*c && strchr("diouxX", *c) && (!*length || is_one_of(length, "hh h l ll z j t")))
        fitting = same(p->name, "hp_printf") ? "%d %ld" : *length && *length != 'h' ? "%ld" : "%d";
    else if (*c && strchr("aAeEfFgG", *c) && (!*length || same(length, "l")))
        fitting = "%g";
    else if (*c && strchr("csp", *c) && !*length)
        fitting = *c == 'c' ? "%d" : *c == 's' ? "%s" : "%s %p";
    if (!fitting) {
        refuse(p->call, "format",
               "%s has no conversion '%s'; it has d, i, o, u, x, a, e, f, g, c, s and p, and %%%% for a percent sign",
               p->name, written);
        return NULL;
    }
    while (stars--)
        if (!take_value(p, "*", "%d"))
            return NULL;
    return take_value(p, written, fitting) ? c + 1 : NULL;
}

void check_format(node *call, int first, const char *name)
{
    printing p = {call, name, first + 1};
    const char *c =
        as_written(child(call, first))->kind == CXCursor_StringLiteral ? string_of(child(call, first)) : NULL;
    if (!c) {
        refuse(call, "format", "the format of %s must be a string literal; print other text with \"%%s\"", name);
        return;
    }
    if (child_count(call) - p.next > MOST_VALUES) {
        refuse(call, "format", "%s takes at most %d values; use several calls", name, MOST_VALUES);
        return;
    }
    while ((c = strchr(c, '%')))
        if (!(c = c[1] == '%' ? c + 2 : check_conversion(&p, c)))
            return;
    if (p.next < child_count(call))
        refuse(call, "format", "%s has more values than its format prints", name);
}
