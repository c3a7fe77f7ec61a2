/* What a kernel's head declares for host code: two functions that are never defined, and whose parameters the compiler
 * checks. HP_KERNEL declares them again, and hp_call() shows its arguments to the second. */
#ifndef HIPAR_DETAIL_HEAD_H
#define HIPAR_DETAIL_HEAD_H

#include <hipar/detail/dialect.h>
#include <hipar/lang/definition.h>

/* What may stand for each kind of parameter. An hp_arg may be of any kind, so the launch checks that. */
struct hp_arg;
struct hp_buffer;
struct hpi_number;
struct hpi_an_hp_arg;
#if defined(__CUDACC_RTC__)
#define HPI_DECLARE_HEAD(...)
#else
#ifdef __cplusplus
#define HPI_ACCEPTS(name, bare) \
    struct name { \
        name(struct bare *); \
        name(struct hp_arg *); \
    }
#else
#define HPI_ACCEPTS(name, bare) \
    typedef union __attribute__((transparent_union)) { \
        struct bare *hpi_bare; \
        struct hp_arg *hpi_wrapped; \
    } name
#endif
HPI_ACCEPTS(hpi_a_buffer, hp_buffer);
HPI_ACCEPTS(hpi_a_number_or_hp_arg_struct, hpi_number);
HPI_ACCEPTS(hpi_an_hp_arg_local, hpi_an_hp_arg);

#define HPI_DECLARE_HEAD(k, ...) \
    void hpi_head_of_##k(int HPI_EACH(HPI_TYPED, k, __VA_ARGS__)); \
    int hpi_arguments_of_##k(int hpi_queue, int hpi_kernel, int hpi_range HPI_EACH(HPI_TAKEN, k, __VA_ARGS__));
#endif

/* clang-format off */
#define HPI_TYPED_PARAMETER(k, T, qualifier, name, about, ...) HPI_GIVE(HPI_UNLESS_GLOBAL about (, T qualifier(hp_shape, , )))
#define HPI_UNLESS_GLOBAL(kind, ...) HPI_2ND(HPI_SKIP_##kind, HPI_OPEN)
#define HPI_SKIP_HPI_GLOBAL_COPY ~, HPI_NOTHING
#define HPI_SKIP_HPI_GLOBAL_POINTER ~, HPI_NOTHING
#define HPI_TAKEN_BY_HPI_GLOBAL_COPY(name)
#define HPI_TAKEN_BY_HPI_GLOBAL_POINTER(name)
#define HPI_TAKEN_PARAMETER(k, T, qualifier, name, about, ...) HPI_GIVE(HPI_TAKEN_BY about (name))
#define HPI_TAKEN_BY(kind, ...) HPI_TAKEN_BY_##kind
#define HPI_TAKEN_BY_HPI_VALUE(name) , hpi_a_number_or_hp_arg_struct name
#define HPI_TAKEN_BY_HPI_POINTER(name) , hpi_a_buffer name
#define HPI_TAKEN_BY_HPI_LOCAL(name) , hpi_an_hp_arg_local name
#define HPI_TAKEN_BY_HPI_SHAPE(name)
#define HPI_TAKEN_BY_HPI_SEGMENTS(name)
#define HPI_TAKEN_BY_HPI_COPIES(name)
/* clang-format on */

#endif
