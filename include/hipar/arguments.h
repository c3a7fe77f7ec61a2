/* Tagged kernel arguments. */
#ifndef HIPAR_ARGUMENTS_H
#define HIPAR_ARGUMENTS_H

#include <hipar/buffer.h>
#include <hipar/numbers.h>

enum hpi_arg_kind {
    HPI_ARG_SIGNED = 1,
    HPI_ARG_UNSIGNED = 2,
    HPI_ARG_REAL = 3,
    HPI_ARG_BUFFER = 4,
    HPI_ARG_POINTER = 5,
    HPI_ARG_BYTES = 6,
    HPI_ARG_LOCAL = 7,
    HPI_ARG_RESULT = 8,
    HPI_ARG_LATER_RESULT = 9
};

#define HPI_ARG_RAW 0x80000000u

/** One argument of a launch. Make it with hp_arg_of() or another hp_arg_ call. */
typedef struct hp_arg {
    uint32_t hpi_kind;
    uint32_t hpi_hints; /* hp_hint_key, and HPI_ARG_RAW; or a struct's or a result's hpi_number_kind */
    size_t hpi_bytes;   /* a struct's or result's size, or the alignment demanded of a buffer or pointer */
    union {
        int64_t integer;
        uint64_t natural;
        double real;
        hp_buffer *buffer;
        const void *pointer;
    } hpi_value;
} hp_arg;

#define HPI_ARG_MAKER(function, type, kind, member) \
    static inline hp_arg function(type value) \
    { \
        hp_arg arg = {kind, 0, 0, {0}}; \
        arg.hpi_value.member = value; \
        return arg; \
    }

HPI_ARG_MAKER(hpi_arg_signed, int64_t, HPI_ARG_SIGNED, integer)
HPI_ARG_MAKER(hpi_arg_unsigned, uint64_t, HPI_ARG_UNSIGNED, natural)
HPI_ARG_MAKER(hpi_arg_real, double, HPI_ARG_REAL, real)
HPI_ARG_MAKER(hpi_arg_buffer, hp_buffer *, HPI_ARG_BUFFER, buffer)
HPI_ARG_MAKER(hpi_arg_local, int64_t, HPI_ARG_LOCAL, integer)

#define HPI_ARG_OF_REAL(T, suffix, kind, name) \
    static inline hp_arg name##_##suffix(T value) \
    { \
        return hpi_arg_real(HPI_CAST(double, value)); \
    }
HPI_EACH_REAL(HPI_ARG_OF_REAL, hpi_arg_real)

/* The function that makes the hp_arg of a number. */
#define HPI_ARG_OF_HPI_BOOLEAN(real) hpi_arg_unsigned
#define HPI_ARG_OF_HPI_CHARACTER(real) hpi_arg_signed
#define HPI_ARG_OF_HPI_SIGNED(real) hpi_arg_signed
#define HPI_ARG_OF_HPI_UNSIGNED(real) hpi_arg_unsigned
#define HPI_ARG_OF_HPI_REAL(real) real

/** hp_arg_pointer(p): a plain device pointer, or NULL. Its length is unknown, and its accesses order nothing. */
HPI_ARG_MAKER(hp_arg_pointer, const void *, HPI_ARG_POINTER, pointer)

/** A struct of `bytes` at `value`, which must stay valid until the launch call returns. */
static inline hp_arg hp_arg_bytes(const void *value, size_t bytes)
{
    hp_arg arg = {HPI_ARG_BYTES, 0, bytes, {0}};
    arg.hpi_value.pointer = value;
    return arg;
}

static inline hp_arg hpi_arg_struct(const void *value, size_t bytes, int kind)
{
    hp_arg arg = hp_arg_bytes(value, bytes);
    arg.hpi_hints = HPI_CAST(uint32_t, kind);
    return arg;
}

/** A struct, by value. */
#define hp_arg_struct(...) hpi_arg_struct(&(__VA_ARGS__), sizeof(__VA_ARGS__), HPI_KIND_AT(&(__VA_ARGS__)))

/** A run-time-sized local array of `count` elements, zero included. */
#define hp_arg_local(elements) hpi_arg_local(HPI_AXIS_OF(elements).count)

static inline hp_arg hpi_arg_result(uint32_t kind, void *variable, size_t bytes, int number)
{
    hp_arg arg = {kind, HPI_CAST(uint32_t, number), bytes, {0}};
    arg.hpi_value.pointer = variable;
    return arg;
}

/** hp_arg_result(&x), in place of an HP_REDUCE's buffer or an HP_SELECT's count: the launch waits for its queue, once,
 *  and sets the host's variable x, which must have that result's type. A recording and hp_tune() refuse it. */
#define hp_arg_result(pointer) hpi_arg_result(HPI_ARG_RESULT, pointer, sizeof *(pointer), HPI_KIND_AT(pointer))

/** The same with no wait. x has every bit set, which is a NaN, until the next wait on the queue or on the launch's
 *  event. It must last until then. */
#define hp_arg_result_async(pointer) \
    hpi_arg_result(HPI_ARG_LATER_RESULT, pointer, sizeof *(pointer), HPI_KIND_AT(pointer))

static inline hp_arg hpi_arg_hinted(hp_arg arg, unsigned keys)
{
    if (arg.hpi_kind != HPI_ARG_BYTES && arg.hpi_kind < HPI_ARG_RESULT)
        arg.hpi_hints |= keys & ~HPI_ARG_RAW;
    return arg;
}

static inline hp_arg hpi_arg_raw(hp_arg arg)
{
    arg.hpi_hints |= HPI_ARG_RAW;
    return arg;
}

static inline hp_arg hpi_arg_aligned(hp_arg arg, size_t bytes)
{
    if (arg.hpi_kind != HPI_ARG_BYTES && arg.hpi_kind < HPI_ARG_RESULT)
        arg.hpi_bytes = bytes;
    return arg;
}

/** A shaped buffer for a plain pointer, where the kernel means to index by the pitch or to read the bytes as another
 *  type. It is ordered between queues like any buffer. */
#define hp_arg_raw(x) hpi_arg_raw(hp_arg_of(x))

/** A buffer with a set of hp_hint_key, for this launch alone. */
#define hp_arg_hinted(x, keys) hpi_arg_hinted(hp_arg_of(x), keys)

/** A buffer or pointer with a property: the launch fails unless its address and pitch are multiples of `bytes`. */
#define hp_arg_aligned(x, bytes) hpi_arg_aligned(hp_arg_of(x), bytes)

struct hpi_number;

/** hp_arg_of(x): the hp_arg for a number, a buffer or an hp_arg. Any other type fails to compile. HPI_STAND_IN(x) has a
 *  type that says which, for hp_call(). */
#ifdef __cplusplus
extern "C++" {
#define HPI_ARG_OVERLOAD(type, make) \
    static inline hp_arg hp_arg_of(type value) \
    { \
        return make(value); \
    }
#define HPI_ARG_NUMBER(T, suffix, kind, name) HPI_ARG_OVERLOAD(T, HPI_ARG_OF_##kind(name##_##suffix))
HPI_EACH_NUMBER(HPI_ARG_NUMBER, hpi_arg_real)
HPI_ARG_OVERLOAD(hp_buffer *, hpi_arg_buffer)
HPI_ARG_OVERLOAD(hp_arg, hp_arg)
hp_buffer *hpi_stand_in(hp_buffer *);
hp_arg *hpi_stand_in(hp_arg);
template <class Number>
hpi_number *hpi_stand_in(Number);
}
#define HPI_STAND_IN(x) hpi_stand_in(x)
#else
static inline hp_arg hpi_arg_same(hp_arg arg)
{
    return arg;
}

/* Never defined or called: the compiler's complaint about it tells the user what to write. */
struct hpi_not_an_argument {
    int unused;
};
hp_arg hpi_wrap_this_in_hp_arg_struct_or_hp_arg_pointer(struct hpi_not_an_argument argument);

/* clang-format off */
#define HPI_ARG_CASE(T, suffix, kind, name) T: HPI_ARG_OF_##kind(name##_##suffix),
#define hp_arg_of(x) \
    (__extension__ _Generic((x), HPI_EACH_NARROW(HPI_ARG_CASE, hpi_arg_real) HPI_EACH_NUMBER(HPI_ARG_CASE, hpi_arg_real) \
        hp_buffer *: hpi_arg_buffer, hp_arg: hpi_arg_same, \
        default: hpi_wrap_this_in_hp_arg_struct_or_hp_arg_pointer))(x)

#define HPI_STAND_IN(x) \
    __extension__ _Generic((x), hp_buffer *: (hp_buffer *)0, hp_arg: (hp_arg *)0, default: (struct hpi_number *)0)
/* clang-format on */
#endif

#endif
