/* HIP's headers for AMD, under a clang that may be much newer than they are. */
#ifndef HIPAR_TARGET_HIP_ON_CLANG_H
#define HIPAR_TARGET_HIP_ON_CLANG_H

/* Headers before ROCm 7 need this macro, which clang 22 no longer has. */
#if __clang_major__ >= 22 && !defined(__AMDGCN_WAVEFRONT_SIZE)
#if defined(__GFX8__) || defined(__GFX9__)
#define __AMDGCN_WAVEFRONT_SIZE 64 /* NOLINT(bugprone-reserved-identifier) */
#else
#define __AMDGCN_WAVEFRONT_SIZE 32 /* NOLINT(bugprone-reserved-identifier) */
#endif
#endif

#include <hip/hip_runtime.h>

#endif
