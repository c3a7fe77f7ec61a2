/* This folder stands in for the standard headers, which hipRTC and NVRTC lack. Targets are LP64. */
#ifndef HIPAR_RTC_STDDEF_H
#define HIPAR_RTC_STDDEF_H

typedef unsigned long size_t;
typedef long ptrdiff_t;

#ifndef NULL
#define NULL nullptr
#endif

#ifdef __clang__
#undef offsetof
#define offsetof(type, member) __builtin_offsetof(type, member)
#elif !defined(offsetof)
#define offsetof(type, member) ((size_t)__INTADDR__(&((type *)0)->member))
#endif

#endif
