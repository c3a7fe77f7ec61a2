/* The maths of floats in a GPU's second image, which holds the kernels that have HP_QUICK_MATHS. That image's compiler
 * is told to divide roughly too. Each form is built on one instruction, which takes a subnormal for zero. */
#ifndef HIPAR_DETAIL_QUICK_MATHS_H
#define HIPAR_DETAIL_QUICK_MATHS_H
#if HPI_GPU_PASS

/* clang-format off */
#if HPI_NVIDIA_PASS
#define HPI_ROUGH(name, for_nvidia, for_amd) \
    HPI_SHARED float hpi_quick_##name(float x) \
    { \
        asm(#for_nvidia ".approx.ftz.f32 %0, %0;" : "+f"(x)); \
        return x; \
    }
#else
#define HPI_ROUGH(name, for_nvidia, for_amd) \
    HPI_SHARED float hpi_quick_##name(float x) { return for_amd; }
/* Older releases have no name for these two instructions, and give just them for the plain functions. */
#if __has_builtin(__builtin_amdgcn_exp2f)
#define HPI_ROUGH_EXP2 __builtin_amdgcn_exp2f
#define HPI_ROUGH_LOG2 __builtin_amdgcn_logf
#else
#define HPI_ROUGH_EXP2 __builtin_exp2f
#define HPI_ROUGH_LOG2 __builtin_log2f
#endif
#define HPI_TURNS(x) ((x) * 0.15915494f)
#endif

HPI_ROUGH(sqrt, sqrt, __builtin_amdgcn_sqrtf(x))
HPI_ROUGH(rsqrt, rsqrt, __builtin_amdgcn_rsqf(x))
HPI_ROUGH(exp2, ex2, HPI_ROUGH_EXP2(x))
HPI_ROUGH(log2, lg2, HPI_ROUGH_LOG2(x))
HPI_ROUGH(sin, sin, __builtin_amdgcn_sinf(HPI_TURNS(x)))
HPI_ROUGH(cos, cos, __builtin_amdgcn_cosf(HPI_TURNS(x)))

HPI_SHARED float hpi_quick_exp(float x) { return hpi_quick_exp2(x * 1.44269504f); }
HPI_SHARED float hpi_quick_log(float x) { return hpi_quick_log2(x) * 0.693147181f; }
HPI_SHARED float hpi_quick_log10(float x) { return hpi_quick_log2(x) * 0.301029996f; }
HPI_SHARED float hpi_quick_tan(float x) { return hpi_quick_sin(x) / hpi_quick_cos(x); }

/* The exact form takes a base that is not positive, and the powers such as 0 to the 0 that C defines by themselves. */
HPI_SHARED_CALL float hpi_unusual_power(float x, float y) { return hp_pow(x, y); }
HPI_SHARED float hpi_quick_pow(float x, float y)
{
    const float exponent = y * hpi_quick_log2(x);
    return __builtin_expect(fabsf(exponent) <= FLT_MAX, 1) ? hpi_quick_exp2(exponent) : hpi_unusual_power(x, y);
}

#define HPI_STAYS_EXACT(name) \
    HPI_SHARED double hpi_quick_##name(double x) { return hp_##name(x); } \
    HPI_SHARED float hpi_quick_##name##f(float x) { return hpi_quick_##name(x); } \
    namespace std { using ::hpi_quick_##name##f; }
HPI_STAYS_EXACT(sqrt) HPI_STAYS_EXACT(rsqrt) HPI_STAYS_EXACT(exp) HPI_STAYS_EXACT(exp2) HPI_STAYS_EXACT(log)
HPI_STAYS_EXACT(log2) HPI_STAYS_EXACT(log10) HPI_STAYS_EXACT(sin) HPI_STAYS_EXACT(cos) HPI_STAYS_EXACT(tan)
HPI_SHARED double hpi_quick_pow(double x, double y) { return hp_pow(x, y); }
HPI_SHARED float hpi_quick_powf(float x, float y) { return hpi_quick_pow(x, y); }
namespace std { using ::hpi_quick_powf; }
HPI_DEFINE_MIXED(hpi_quick_pow_mixed, hpi_quick_pow, hpi_as_real(a + b))
/* clang-format on */

#undef hp_sqrt
#define hp_sqrt(x) HPI_OWN_REAL_1(hpi_quick_sqrt, x)
#undef hp_rsqrt
#define hp_rsqrt(x) HPI_OWN_REAL_1(hpi_quick_rsqrt, x)
#undef hp_exp
#define hp_exp(x) HPI_OWN_REAL_1(hpi_quick_exp, x)
#undef hp_exp2
#define hp_exp2(x) HPI_OWN_REAL_1(hpi_quick_exp2, x)
#undef hp_log
#define hp_log(x) HPI_OWN_REAL_1(hpi_quick_log, x)
#undef hp_log2
#define hp_log2(x) HPI_OWN_REAL_1(hpi_quick_log2, x)
#undef hp_log10
#define hp_log10(x) HPI_OWN_REAL_1(hpi_quick_log10, x)
#undef hp_sin
#define hp_sin(x) HPI_OWN_REAL_1(hpi_quick_sin, x)
#undef hp_cos
#define hp_cos(x) HPI_OWN_REAL_1(hpi_quick_cos, x)
#undef hp_tan
#define hp_tan(x) HPI_OWN_REAL_1(hpi_quick_tan, x)
#undef hp_pow
#define hp_pow(x, y) HPI_REAL_2(quick_pow, x, y)

/* These were hipar's own. */
#undef exp2f
#define exp2f(...) hpi_quick_exp2f(__VA_ARGS__)
#undef log2f
#define log2f(...) hpi_quick_log2f(__VA_ARGS__)
#undef log10f
#define log10f(...) hpi_quick_log10f(__VA_ARGS__)
#undef powf
#define powf(...) hpi_quick_powf(__VA_ARGS__)

/* A program's own macro stays. */
#ifndef sqrtf
#define sqrtf(...) hpi_quick_sqrtf(__VA_ARGS__)
#endif
#ifndef expf
#define expf(...) hpi_quick_expf(__VA_ARGS__)
#endif
#ifndef logf
#define logf(...) hpi_quick_logf(__VA_ARGS__)
#endif
#ifndef sinf
#define sinf(...) hpi_quick_sinf(__VA_ARGS__)
#endif
#ifndef cosf
#define cosf(...) hpi_quick_cosf(__VA_ARGS__)
#endif
#ifndef tanf
#define tanf(...) hpi_quick_tanf(__VA_ARGS__)
#endif

#endif
#endif
