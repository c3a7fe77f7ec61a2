/* Tagged kernel arguments, and the macros that turn a launch's argument list into an array of them. */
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
    uint32_t hpi_hints; /* hp_hint_key, and HPI_ARG_RAW; or a result's hpi_number_kind */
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

/** A struct, by value. */
#define hp_arg_struct(...) hp_arg_bytes(&(__VA_ARGS__), sizeof(__VA_ARGS__))

/** A run-time-sized local array of `count` elements, zero included. */
#define hp_arg_local(count) hpi_arg_local(HPI_CAST(int64_t, count))

static inline hp_arg hpi_arg_result(uint32_t kind, void *variable, size_t bytes, int number)
{
    hp_arg arg = {kind, HPI_CAST(uint32_t, number), bytes, {0}};
    arg.hpi_value.pointer = variable;
    return arg;
}

/** hp_arg_result(&x), in place of an HP_REDUCE's buffer: the launch waits for its queue, once, and sets the host's
 *  variable x, which must have the reduction's type. A recording and hp_tune() refuse it. */
#define hp_arg_result(pointer) hpi_arg_result(HPI_ARG_RESULT, pointer, sizeof *(pointer), HPI_KIND_AT(pointer))

/** The same with no wait. x has every bit set, which is a NaN, until the next wait on the queue or on the launch's
 * event. It must last until then. */
#define hp_arg_result_async(pointer) \
    hpi_arg_result(HPI_ARG_LATER_RESULT, pointer, sizeof *(pointer), HPI_KIND_AT(pointer))

static inline hp_arg hpi_arg_hinted(hp_arg arg, unsigned keys)
{
    if (arg.hpi_kind < HPI_ARG_RESULT)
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

/** hp_arg_of(x): the hp_arg for a number, a buffer or an hp_arg. Any other type fails to compile. */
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
}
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

/* ISO C wants at least one argument for "...", so each list starts with a head that is not a kernel argument.
 * HPI_ARGS_TAIL gives two of hp_launch_args()'s arguments: the array and its length. */
#define HPI_ARGS_HEAD(head, ...) head
#define HPI_ARGS_TAIL(...) HPI_ARGS_COUNTED(HPI_ARGS_COUNT(__VA_ARGS__), __VA_ARGS__)
#define HPI_ARGS_COUNTED(n, ...) HPI_ARGS_ARRAY(n, __VA_ARGS__)
#define HPI_ARGS_ARRAY(n, ...) (const hp_arg[]){HPI_ARGS_##n(__VA_ARGS__)}, n
#define HPI_ARGS_COUNT(...) HPI_ARGS_PICK(__VA_ARGS__, 64, 63, 62, 61, 60, 59, 58, 57, 56, 55, 54, 53, 52, 51, \
    50, 49, 48, 47, 46, 45, 44, 43, 42, 41, 40, 39, 38, 37, 36, 35, 34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, \
    22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ~)
#define HPI_ARGS_PICK(h, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, a18, a19, \
    a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34, a35, a36, a37, a38, a39, a40, a41, \
    a42, a43, a44, a45, a46, a47, a48, a49, a50, a51, a52, a53, a54, a55, a56, a57, a58, a59, a60, a61, a62, a63, \
    a64, n, ...) n
#define HPI_ARGS_0(h) {0, 0, 0, {0}}
#define HPI_ARGS_1(h, a) hp_arg_of(a)
#define HPI_ARGS_2(h, a, ...) hp_arg_of(a), HPI_ARGS_1(~, __VA_ARGS__)
#define HPI_ARGS_3(h, a, ...) hp_arg_of(a), HPI_ARGS_2(~, __VA_ARGS__)
#define HPI_ARGS_4(h, a, ...) hp_arg_of(a), HPI_ARGS_3(~, __VA_ARGS__)
#define HPI_ARGS_5(h, a, ...) hp_arg_of(a), HPI_ARGS_4(~, __VA_ARGS__)
#define HPI_ARGS_6(h, a, ...) hp_arg_of(a), HPI_ARGS_5(~, __VA_ARGS__)
#define HPI_ARGS_7(h, a, ...) hp_arg_of(a), HPI_ARGS_6(~, __VA_ARGS__)
#define HPI_ARGS_8(h, a, ...) hp_arg_of(a), HPI_ARGS_7(~, __VA_ARGS__)
#define HPI_ARGS_9(h, a, ...) hp_arg_of(a), HPI_ARGS_8(~, __VA_ARGS__)
#define HPI_ARGS_10(h, a, ...) hp_arg_of(a), HPI_ARGS_9(~, __VA_ARGS__)
#define HPI_ARGS_11(h, a, ...) hp_arg_of(a), HPI_ARGS_10(~, __VA_ARGS__)
#define HPI_ARGS_12(h, a, ...) hp_arg_of(a), HPI_ARGS_11(~, __VA_ARGS__)
#define HPI_ARGS_13(h, a, ...) hp_arg_of(a), HPI_ARGS_12(~, __VA_ARGS__)
#define HPI_ARGS_14(h, a, ...) hp_arg_of(a), HPI_ARGS_13(~, __VA_ARGS__)
#define HPI_ARGS_15(h, a, ...) hp_arg_of(a), HPI_ARGS_14(~, __VA_ARGS__)
#define HPI_ARGS_16(h, a, ...) hp_arg_of(a), HPI_ARGS_15(~, __VA_ARGS__)
#define HPI_ARGS_17(h, a, ...) hp_arg_of(a), HPI_ARGS_16(~, __VA_ARGS__)
#define HPI_ARGS_18(h, a, ...) hp_arg_of(a), HPI_ARGS_17(~, __VA_ARGS__)
#define HPI_ARGS_19(h, a, ...) hp_arg_of(a), HPI_ARGS_18(~, __VA_ARGS__)
#define HPI_ARGS_20(h, a, ...) hp_arg_of(a), HPI_ARGS_19(~, __VA_ARGS__)
#define HPI_ARGS_21(h, a, ...) hp_arg_of(a), HPI_ARGS_20(~, __VA_ARGS__)
#define HPI_ARGS_22(h, a, ...) hp_arg_of(a), HPI_ARGS_21(~, __VA_ARGS__)
#define HPI_ARGS_23(h, a, ...) hp_arg_of(a), HPI_ARGS_22(~, __VA_ARGS__)
#define HPI_ARGS_24(h, a, ...) hp_arg_of(a), HPI_ARGS_23(~, __VA_ARGS__)
#define HPI_ARGS_25(h, a, ...) hp_arg_of(a), HPI_ARGS_24(~, __VA_ARGS__)
#define HPI_ARGS_26(h, a, ...) hp_arg_of(a), HPI_ARGS_25(~, __VA_ARGS__)
#define HPI_ARGS_27(h, a, ...) hp_arg_of(a), HPI_ARGS_26(~, __VA_ARGS__)
#define HPI_ARGS_28(h, a, ...) hp_arg_of(a), HPI_ARGS_27(~, __VA_ARGS__)
#define HPI_ARGS_29(h, a, ...) hp_arg_of(a), HPI_ARGS_28(~, __VA_ARGS__)
#define HPI_ARGS_30(h, a, ...) hp_arg_of(a), HPI_ARGS_29(~, __VA_ARGS__)
#define HPI_ARGS_31(h, a, ...) hp_arg_of(a), HPI_ARGS_30(~, __VA_ARGS__)
#define HPI_ARGS_32(h, a, ...) hp_arg_of(a), HPI_ARGS_31(~, __VA_ARGS__)
#define HPI_ARGS_33(h, a, ...) hp_arg_of(a), HPI_ARGS_32(~, __VA_ARGS__)
#define HPI_ARGS_34(h, a, ...) hp_arg_of(a), HPI_ARGS_33(~, __VA_ARGS__)
#define HPI_ARGS_35(h, a, ...) hp_arg_of(a), HPI_ARGS_34(~, __VA_ARGS__)
#define HPI_ARGS_36(h, a, ...) hp_arg_of(a), HPI_ARGS_35(~, __VA_ARGS__)
#define HPI_ARGS_37(h, a, ...) hp_arg_of(a), HPI_ARGS_36(~, __VA_ARGS__)
#define HPI_ARGS_38(h, a, ...) hp_arg_of(a), HPI_ARGS_37(~, __VA_ARGS__)
#define HPI_ARGS_39(h, a, ...) hp_arg_of(a), HPI_ARGS_38(~, __VA_ARGS__)
#define HPI_ARGS_40(h, a, ...) hp_arg_of(a), HPI_ARGS_39(~, __VA_ARGS__)
#define HPI_ARGS_41(h, a, ...) hp_arg_of(a), HPI_ARGS_40(~, __VA_ARGS__)
#define HPI_ARGS_42(h, a, ...) hp_arg_of(a), HPI_ARGS_41(~, __VA_ARGS__)
#define HPI_ARGS_43(h, a, ...) hp_arg_of(a), HPI_ARGS_42(~, __VA_ARGS__)
#define HPI_ARGS_44(h, a, ...) hp_arg_of(a), HPI_ARGS_43(~, __VA_ARGS__)
#define HPI_ARGS_45(h, a, ...) hp_arg_of(a), HPI_ARGS_44(~, __VA_ARGS__)
#define HPI_ARGS_46(h, a, ...) hp_arg_of(a), HPI_ARGS_45(~, __VA_ARGS__)
#define HPI_ARGS_47(h, a, ...) hp_arg_of(a), HPI_ARGS_46(~, __VA_ARGS__)
#define HPI_ARGS_48(h, a, ...) hp_arg_of(a), HPI_ARGS_47(~, __VA_ARGS__)
#define HPI_ARGS_49(h, a, ...) hp_arg_of(a), HPI_ARGS_48(~, __VA_ARGS__)
#define HPI_ARGS_50(h, a, ...) hp_arg_of(a), HPI_ARGS_49(~, __VA_ARGS__)
#define HPI_ARGS_51(h, a, ...) hp_arg_of(a), HPI_ARGS_50(~, __VA_ARGS__)
#define HPI_ARGS_52(h, a, ...) hp_arg_of(a), HPI_ARGS_51(~, __VA_ARGS__)
#define HPI_ARGS_53(h, a, ...) hp_arg_of(a), HPI_ARGS_52(~, __VA_ARGS__)
#define HPI_ARGS_54(h, a, ...) hp_arg_of(a), HPI_ARGS_53(~, __VA_ARGS__)
#define HPI_ARGS_55(h, a, ...) hp_arg_of(a), HPI_ARGS_54(~, __VA_ARGS__)
#define HPI_ARGS_56(h, a, ...) hp_arg_of(a), HPI_ARGS_55(~, __VA_ARGS__)
#define HPI_ARGS_57(h, a, ...) hp_arg_of(a), HPI_ARGS_56(~, __VA_ARGS__)
#define HPI_ARGS_58(h, a, ...) hp_arg_of(a), HPI_ARGS_57(~, __VA_ARGS__)
#define HPI_ARGS_59(h, a, ...) hp_arg_of(a), HPI_ARGS_58(~, __VA_ARGS__)
#define HPI_ARGS_60(h, a, ...) hp_arg_of(a), HPI_ARGS_59(~, __VA_ARGS__)
#define HPI_ARGS_61(h, a, ...) hp_arg_of(a), HPI_ARGS_60(~, __VA_ARGS__)
#define HPI_ARGS_62(h, a, ...) hp_arg_of(a), HPI_ARGS_61(~, __VA_ARGS__)
#define HPI_ARGS_63(h, a, ...) hp_arg_of(a), HPI_ARGS_62(~, __VA_ARGS__)
#define HPI_ARGS_64(h, a, ...) hp_arg_of(a), HPI_ARGS_63(~, __VA_ARGS__)
/* clang-format on */
#endif

#endif
