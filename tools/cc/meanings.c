/* The C compiler's options that change what a kernel means. GPU compilers lack them, or take them another way. */
#include "cc.h"

#include <fnmatch.h>
#include <limits.h>

static const struct {
    const char *patterns, *remedy;
} refusals[] = {
    {"-Ofast -ffast-math -funsafe-math-optimizations -fassociative-math -freciprocal-math -ffinite-math-only "
     "-fno-signed-zeros -fno-honor-* -fapprox-func -f?(f)p-model=@(fast|aggressive)* "
     "-ffp-eval-method=@(double|extended) "
     "-fdenormal-fp-math*=p* -mrecip?(=!(none)) -mdaz-ftz -ftz -fast -fimf-* -mlow-precision-* -mfpmath=!(sse) "
     "-mpc@(32|64)",
     "leave it out; reductions vectorise without it"},
    {"-fsingle-precision-constant", "write float constants with an f, as in 0.5f"},
    {CHAR_MIN < 0 ? "-funsigned-char -fno-signed-char" : "-fsigned-char -fno-unsigned-char",
     "write signed char or unsigned char in the source"},
    {"-fwrapv -fno-strict-overflow", "use an unsigned type where a number should wrap"},
    {"-fshort-enums -fshort-wchar -fpack-struct* -funsigned-bitfields -fno-signed-bitfields -mms-bitfields "
     "-fsso-struct* "
     "-m16 -m32 -mx32 -mabi=ilp32",
     "lay the type out in the source, with types of fixed width"},
    {"-Wp,?(*,)-[DU][!_]* -Wp,?(*,)-@(I|include)*", "give -D, -U, -I or -include itself, which every compiler gets"},
};

bool cc_check_host_option(hpi_build *build, const char *option)
{
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        hpi_list patterns = {0};
        hpi_list_add_split(build, &patterns, refusals[i].patterns, " ");
        for (size_t j = 0; j < patterns.count; j++)
            if (fnmatch(patterns.items[j], option, FNM_EXTMATCH) == 0)
                return hpi_build_fail(build, "%s would change the kernels' results on the CPU alone; %s", option,
                                      refusals[i].remedy);
    }
    return true;
}
