/* The kernel language. Include this in a file that hipar-cc compiles, or in a .hip file.
 *
 * lang/ holds the public forms and their contracts. They have three meanings: cpu/, plain C in which a phase is a loop;
 * simt/, C++ in which an item is a thread; and lint/, markers for hipar-lint. This file alone chooses among them. */
#ifndef HIPAR_KERNEL_H
#define HIPAR_KERNEL_H

#include <hipar/shared.h>

#if defined(HPI_GATHERING)
#elif defined(HPI_TARGET_CHECK)
#include <hipar/target/check.h>

#include <hipar/simt/language.h>
#elif defined(__HIP__)
#include <hipar/target/amd.h>

#include <hipar/simt/language.h>
#elif defined(__CUDACC__)
#include <hipar/target/nvidia.h>

#include <hipar/simt/language.h>
#elif defined(HPI_LINT)
#include <hipar/lint/language.h>
#else
#include <hipar/cpu/language.h>
#endif

#ifdef HPI_FUSING
#include <hipar/detail/fusing.h>
#endif

#endif
