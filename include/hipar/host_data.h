/* Holding the host's side of a write, a read, a fill or a mirror to the buffer's type. Private.
 *
 * Each such call has a macro of its own name, which tells the library what the pointer points to, and evaluates every
 * argument once. In C, braces with a comma in them hide which argument is the pointer, and the plain call is made. */
#ifndef HIPAR_HOST_DATA_H
#define HIPAR_HOST_DATA_H

#include <hipar/mirror.h>

/* Refuses host memory of the type `host`, unless that is unknown, for a buffer of another. `pattern` is NULL but in a
 * fill. It clears `*event` if it fails, and leaves all else that is wrong to the call itself. */
HP_API hp_status hpi_host_data_check(const char *call, hp_type host, const hp_buffer *buffer, const void *pattern,
                                     size_t pattern_bytes, hp_event **event) __asm__("hp_host_data_check");

/* The same for the array of a new mirror of `type`. */
HP_API hp_status hpi_host_array_check(const char *call, hp_type host, hp_type type,
                                      hp_buffer **out) __asm__("hp_host_array_check");

/* clang-format off */
/* Characters are left out, since they stand for any bytes. */
#define HPI_EACH_HOST_TYPE(each, Bool) \
    each(Bool, b, HPI_BOOLEAN, ~) each(short, s, HPI_SIGNED, ~) each(unsigned short, us, HPI_UNSIGNED, ~) \
    HPI_EACH_NUMBER(each, ~)

/* The structs of <hipar/shared.h>, whose sizes a host program may never see. */
#define HPI_EACH_HOST_STRUCT(each) \
    each(hp_complex_float, zf, 8, HPI_COMPLEX) each(hp_complex_double, zd, 16, HPI_COMPLEX) \
    each(hp_indexed_int, pi, 16, HPI_INDEXED_INT) each(hp_indexed_int64, pl, 16, HPI_INDEXED_INT64) \
    each(hp_indexed_float, pf, 16, HPI_INDEXED_FLOAT) each(hp_indexed_double, pd, 16, HPI_INDEXED_DOUBLE) \
    each(hp_half, h, 2, HPI_HALF) each(hp_bfloat16, bf, 2, HPI_BFLOAT16)

#define HPI_HOST_LIST(...) __VA_ARGS__
#define HPI_HOST_BODY(call, host, check, checked, arguments) \
    { \
        const hp_status hpi_status = check(#call, host, HPI_HOST_LIST checked); \
        return hpi_status != HP_OK ? hpi_status : call(queue, HPI_HOST_LIST arguments); \
    }

typedef void hpi_pointee;

#ifdef __cplusplus
extern "C++" {
template <class Other>
struct hpi_host {
    static hp_type type() { return hpi_type(0, HPI_NOT_A_NUMBER); }
};
template <class Element, size_t count>
struct hpi_host<Element[count]> : hpi_host<Element> {};
#define HPI_HOST_NUMBER(T, suffix, kind, unused) HPI_HOST_KNOWN(T, suffix, sizeof(T), kind)
#define HPI_HOST_KNOWN(T, suffix, bytes, kind) \
    template <> \
    struct hpi_host<T> { \
        static hp_type type() { return hpi_type(bytes, kind); } \
    };
HPI_EACH_HOST_TYPE(HPI_HOST_NUMBER, bool)
HPI_EACH_HOST_STRUCT(HPI_HOST_KNOWN)
}

/* The second overload takes what only converts to a pointer, such as NULL. */
#define HPI_HOST_DEFINE(name, call, check, checked, parameters, arguments) \
    extern "C++" { \
    template <class hpi_pointee> \
    static inline hp_status name(hp_queue *queue, HPI_HOST_LIST parameters) \
        HPI_HOST_BODY(call, hpi_host<hpi_pointee>::type(), check, checked, arguments) \
    static inline hp_status name(hp_queue *queue, HPI_HOST_LIST parameters) \
    { \
        return call(queue, HPI_HOST_LIST arguments); \
    } \
    }
#define HPI_HOST_FORM(...) HPI_HOST_CHECKED
#define HPI_HOST_CHECKED(plain, checked, pointer_in, ...) checked(__VA_ARGS__)
#else
/* Only a parameter's type can stand for arrays of any extents. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wvla"
#define HPI_HOST_TAKERS_(T, name) \
    typedef void (*name##1)(T *), (*name##2)(T (*)[*]), (*name##3)(T (*)[*][*]), (*name##4)(T (*)[*][*][*]);
#define HPI_HOST_TAKERS(T, suffix, kind, unused) \
    HPI_HOST_TAKERS_(T, hpi_v##suffix) HPI_HOST_TAKERS_(const T, hpi_k##suffix) \
    enum { hpi_h##suffix = 256 * sizeof(T) + kind };
HPI_EACH_HOST_TYPE(HPI_HOST_TAKERS, _Bool)
#pragma GCC diagnostic pop

/* There are no arrays of a struct that is only declared, so these go by plain pointers alone. */
#define HPI_HOST_POINTERS(T, suffix, bytes, kind) \
    typedef void (*hpi_v##suffix)(T *), (*hpi_k##suffix)(const T *); \
    enum { hpi_h##suffix = 256 * (bytes) + (kind) };
#define HPI_HOST_STRUCT(tag, suffix, bytes, kind) HPI_HOST_POINTERS(struct tag, suffix, bytes, kind)
#define HPI_EACH_HOST_COMPLEX(each) each(float _Complex, cf, 8, HPI_COMPLEX) each(double _Complex, cd, 16, HPI_COMPLEX)
HPI_EACH_HOST_STRUCT(HPI_HOST_STRUCT)
HPI_EACH_HOST_COMPLEX(HPI_HOST_POINTERS)

static inline hp_type hpi_host_type(int code)
{
    return hpi_type((size_t)code / 256, code % 256);
}

/* This text is short, since programs' own macros turn such calls into strings. */
#define HPI_HOST_CASES_(name, code) name##1:code,name##2:code,name##3:code,name##4:code,
#define HPI_HOST_CASES(T, suffix, kind, unused) \
    HPI_HOST_CASES_(hpi_v##suffix, hpi_h##suffix) HPI_HOST_CASES_(hpi_k##suffix, hpi_h##suffix)
#define HPI_HOST_TWO_CASES(T, suffix, bytes, kind) hpi_v##suffix:hpi_h##suffix,hpi_k##suffix:hpi_h##suffix,

/* The type of the numbers at p, or in the arrays at p. It does not evaluate p. */
#define HPI_HOST_TYPE(p) \
    hpi_host_type(__extension__ _Generic(({ typedef __typeof__((void)0, (p)) hpi_given; (void (*)(hpi_given))0; }), \
                                         HPI_EACH_HOST_TYPE(HPI_HOST_CASES, _Bool) HPI_EACH_HOST_STRUCT(HPI_HOST_TWO_CASES) \
                                         HPI_EACH_HOST_COMPLEX(HPI_HOST_TWO_CASES) default: 0))

#define HPI_HOST_DEFINE(name, call, check, checked, parameters, arguments) \
    static inline hp_status name(hp_type hpi_of_host, hp_queue *queue, HPI_HOST_LIST parameters) \
        HPI_HOST_BODY(call, hpi_of_host, check, checked, arguments)

/* HPI_HOST_FORM(list) names the checked form if the list has just eight items, and otherwise the plain one. */
#define HPI_HOST_FORM(...) HPI_HOST_FORM_(__VA_ARGS__, HPI_HOST_EIGHT, ~, ~, ~, ~, ~, ~, ~, ~)
#define HPI_HOST_FORM_(a, b, c, d, e, f, g, h, ninth, ...) HPI_HOST_2ND(ninth(), HPI_HOST_PLAIN, ~)
#define HPI_HOST_EIGHT() ~, HPI_HOST_CHECKED
#define HPI_HOST_2ND(...) HPI_HOST_2ND_(__VA_ARGS__)
#define HPI_HOST_2ND_(a, b, ...) b
#define HPI_HOST_4TH(a, b, c, d, ...) d
#define HPI_HOST_5TH(a, b, c, d, e, ...) e
#define HPI_HOST_PLAIN(plain, checked, pointer_in, ...) plain(__VA_ARGS__)
#define HPI_HOST_CHECKED(plain, checked, pointer_in, ...) checked(HPI_HOST_TYPE(pointer_in(__VA_ARGS__, ~)), __VA_ARGS__)
#endif

#define HPI_HOST_CALLS(name, call, async_call, pattern, pattern_bytes, parameters, arguments) \
    HPI_HOST_DEFINE(name, call, hpi_host_data_check, (buffer, pattern, pattern_bytes, HPI_NULL), \
                    (hp_buffer *buffer, HPI_HOST_LIST parameters), (buffer, HPI_HOST_LIST arguments)) \
    HPI_HOST_DEFINE(name##_async, async_call, hpi_host_data_check, (buffer, pattern, pattern_bytes, event), \
                    (hp_buffer *buffer, HPI_HOST_LIST parameters, hp_wait_list wait, hp_event **event), \
                    (buffer, HPI_HOST_LIST arguments, wait, event))

HPI_HOST_DEFINE(hpi_host_mirror, hp_buffer_create_mirror, hpi_host_array_check, (type, out),
                (hp_type type, hp_shape shape, hpi_pointee *array, const hp_buffer_options *options, hp_buffer **out),
                (type, shape, array, options, out))
HPI_HOST_CALLS(hpi_host_write, hp_buffer_write, hp_buffer_write_async, HPI_NULL, 0,
               (size_t offset, size_t bytes, const hpi_pointee *source), (offset, bytes, source))
HPI_HOST_CALLS(hpi_host_read, hp_buffer_read, hp_buffer_read_async, HPI_NULL, 0,
               (size_t offset, size_t bytes, hpi_pointee *destination), (offset, bytes, destination))
HPI_HOST_CALLS(hpi_host_fill, hp_buffer_fill, hp_buffer_fill_async, pattern, pattern_bytes,
               (size_t offset, size_t bytes, const hpi_pointee *pattern, size_t pattern_bytes),
               (offset, bytes, pattern, pattern_bytes))
HPI_HOST_CALLS(hpi_host_write_box, hp_buffer_write_box, hp_buffer_write_box_async, HPI_NULL, 0,
               (hp_box box, const hpi_pointee *source, hp_pitch pitch), (box, source, pitch))
HPI_HOST_CALLS(hpi_host_read_box, hp_buffer_read_box, hp_buffer_read_box_async, HPI_NULL, 0,
               (hp_box box, hpi_pointee *destination, hp_pitch pitch), (box, destination, pitch))
HPI_HOST_CALLS(hpi_host_fill_box, hp_buffer_fill_box, hp_buffer_fill_box_async, pattern, pattern_bytes,
               (hp_box box, const hpi_pointee *pattern, size_t pattern_bytes), (box, pattern, pattern_bytes))

/* Behind these, the analyser would see each read as one that may leave its destination unwritten. */
#ifndef __clang_analyzer__
#define hp_buffer_create_mirror(...) \
    HPI_HOST_FORM(~, ~, __VA_ARGS__)(hp_buffer_create_mirror, hpi_host_mirror, HPI_HOST_4TH, __VA_ARGS__)
#define hp_buffer_write(...) \
    HPI_HOST_FORM(~, ~, ~, __VA_ARGS__)(hp_buffer_write, hpi_host_write, HPI_HOST_5TH, __VA_ARGS__)
#define hp_buffer_write_async(...) \
    HPI_HOST_FORM(~, __VA_ARGS__)(hp_buffer_write_async, hpi_host_write_async, HPI_HOST_5TH, __VA_ARGS__)
#define hp_buffer_read(...) \
    HPI_HOST_FORM(~, ~, ~, __VA_ARGS__)(hp_buffer_read, hpi_host_read, HPI_HOST_5TH, __VA_ARGS__)
#define hp_buffer_read_async(...) \
    HPI_HOST_FORM(~, __VA_ARGS__)(hp_buffer_read_async, hpi_host_read_async, HPI_HOST_5TH, __VA_ARGS__)
#define hp_buffer_fill(...) \
    HPI_HOST_FORM(~, ~, __VA_ARGS__)(hp_buffer_fill, hpi_host_fill, HPI_HOST_5TH, __VA_ARGS__)
#define hp_buffer_fill_async(...) \
    HPI_HOST_FORM(__VA_ARGS__)(hp_buffer_fill_async, hpi_host_fill_async, HPI_HOST_5TH, __VA_ARGS__)
#define hp_buffer_write_box(...) \
    HPI_HOST_FORM(~, ~, ~, __VA_ARGS__)(hp_buffer_write_box, hpi_host_write_box, HPI_HOST_4TH, __VA_ARGS__)
#define hp_buffer_write_box_async(...) \
    HPI_HOST_FORM(~, __VA_ARGS__)(hp_buffer_write_box_async, hpi_host_write_box_async, HPI_HOST_4TH, __VA_ARGS__)
#define hp_buffer_read_box(...) \
    HPI_HOST_FORM(~, ~, ~, __VA_ARGS__)(hp_buffer_read_box, hpi_host_read_box, HPI_HOST_4TH, __VA_ARGS__)
#define hp_buffer_read_box_async(...) \
    HPI_HOST_FORM(~, __VA_ARGS__)(hp_buffer_read_box_async, hpi_host_read_box_async, HPI_HOST_4TH, __VA_ARGS__)
#define hp_buffer_fill_box(...) \
    HPI_HOST_FORM(~, ~, ~, __VA_ARGS__)(hp_buffer_fill_box, hpi_host_fill_box, HPI_HOST_4TH, __VA_ARGS__)
#define hp_buffer_fill_box_async(...) \
    HPI_HOST_FORM(~, __VA_ARGS__)(hp_buffer_fill_box_async, hpi_host_fill_box_async, HPI_HOST_4TH, __VA_ARGS__)
#endif
/* clang-format on */

#endif
