/* NVRTC has assert() built in. It ends the process or the context, which hp_assert() does not. */
#ifndef HIPAR_RTC_ASSERT_H
#define HIPAR_RTC_ASSERT_H

#ifdef NDEBUG
#undef assert
#define assert(condition) ((void)0)
#elif !defined(assert)
#define assert(condition) ((condition) ? (void)0 : __builtin_trap())
#endif

#endif
