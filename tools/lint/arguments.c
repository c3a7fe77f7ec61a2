/* Arguments of the language's own functions, where their values are known: flags and axes. */
#include "lint.h"

#include <string.h>

/* hpi_flags(given, allowed, rivals, "file:line: what is wrong") */
static void check_flags(const walk *w, node *call, const value *arguments)
{
    const uint64_t given = arguments[0].identity, allowed = arguments[1].identity, rivals = arguments[2].identity;
    if (!arguments[0].known)
        check_inlined(w, call, "a test of flags");
    else if ((given & ~allowed) || (given & rivals) == rivals)
        refuse_in(w, w->frame, call, "flags", "%s", strrchr(string_of(child(call, 4)), ':') + 2);
}

void check_known_arguments(const walk *w, node *call, const value *arguments)
{
    const char *name = callee_of(call);
    if (is_dead(w))
        return;
    if (same(name, "hpi_flags"))
        check_flags(w, call, arguments);
    else if (same(name, "hpi_holds"))
        check_inlined(w, call, "hp_assert");
    else if (is_one_of(name, "hpi_along hpi_first hpi_covered") && arguments[1].known && arguments[1].identity > 2)
        refuse_in(w, w->frame, call, "axis", "there is no axis %lld; write 0 for x, 1 for y or 2 for z",
                  (long long)arguments[1].identity);
}
