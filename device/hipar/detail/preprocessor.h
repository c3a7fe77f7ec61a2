/* Preprocessor tools: defaults for optional arguments, and a loop over the items of HP_KERNEL. */
#ifndef HIPAR_DETAIL_PREPROCESSOR_H
#define HIPAR_DETAIL_PREPROCESSOR_H

#define HPI_JOIN(a, b) HPI_JOIN_(a, b)
#define HPI_JOIN_(a, b) a##b
#define HPI_QUOTE(...) HPI_QUOTE_(__VA_ARGS__)
#define HPI_QUOTE_(...) #__VA_ARGS__
#define HPI_OPEN(...) __VA_ARGS__
#define HPI_NOTHING(...)
#define HPI_CALL(macro, ...) macro(__VA_ARGS__)
#define HPI_SITE __FILE__ ":" HPI_QUOTE(__LINE__)

#define HPI_1ST(...) HPI_1ST_(__VA_ARGS__, ~)
#define HPI_1ST_(a, ...) a
#define HPI_2ND(...) HPI_2ND_(__VA_ARGS__, ~)
#define HPI_2ND_(a, b, ...) b
#define HPI_3RD(...) HPI_3RD_(__VA_ARGS__, ~)
#define HPI_3RD_(a, b, c, ...) c
#define HPI_4TH(...) HPI_4TH_(__VA_ARGS__, ~)
#define HPI_4TH_(a, b, c, d, ...) d
#define HPI_5TH(...) HPI_5TH_(__VA_ARGS__, ~)
#define HPI_5TH_(a, b, c, d, e, ...) e
#define HPI_6TH(...) HPI_6TH_(__VA_ARGS__, ~)
#define HPI_6TH_(a, b, c, d, e, f, ...) f
#define HPI_7TH(...) HPI_7TH_(__VA_ARGS__, ~)
#define HPI_7TH_(a, b, c, d, e, f, g, ...) g

/* Nothing if `pick`, such as HPI_3RD, finds no argument. Else a word that no compiler accepts after an expression. */
#define HPI_WITHOUT(pick, ...) \
    HPI_2ND(pick(__VA_ARGS__, HPI_ABSENT, HPI_ABSENT, HPI_ABSENT, HPI_ABSENT, HPI_ABSENT, HPI_ABSENT)(), \
            hpi_too_many_arguments)
#define HPI_ABSENT() ~,

/* The second of one or two arguments, or else `missing`. */
#define HPI_OPTIONAL(missing, ...) HPI_2ND(__VA_ARGS__, missing) HPI_WITHOUT(HPI_3RD, __VA_ARGS__)

/* One to three arguments as exactly three, the missing ones being `rest`. */
#define HPI_THREE(rest, ...) \
    HPI_1ST(__VA_ARGS__), HPI_2ND(__VA_ARGS__, rest), HPI_3RD(__VA_ARGS__, rest, rest) HPI_WITHOUT(HPI_4TH, __VA_ARGS__)

/* The same for one to six, each as an int64_t. */
#define HPI_SIX(rest, ...) HPI_SIX_(HPI_WITHOUT(HPI_7TH, __VA_ARGS__), __VA_ARGS__, rest, rest, rest, rest, rest, ~)
#define HPI_SIX_(end, a, b, c, d, e, f, ...) \
    (int64_t)(a), (int64_t)(b), (int64_t)(c), (int64_t)(d), (int64_t)(e), (int64_t)(f)end

#define HPI_ONE_TO_SIX(...) HPI_7TH(__VA_ARGS__, 6, 5, 4, 3, 2, 1)

/* One to six integers and then a value, as that value and then six indices. */
#define HPI_VALUE_AND_SIX(x, ...) \
    HPI_7TH(__VA_ARGS__, HPI_AFTER_6, HPI_AFTER_5, HPI_AFTER_4, HPI_AFTER_3, HPI_AFTER_2, HPI_AFTER_1)(x, __VA_ARGS__)
#define HPI_AFTER_1(x, value) HPI_AFTER_2(x, 0, value)
#define HPI_AFTER_2(x, y, value) HPI_AFTER_3(x, y, 0, value)
#define HPI_AFTER_3(x, y, z, value) HPI_AFTER_4(x, y, z, 0, value)
#define HPI_AFTER_4(x, y, z, a, value) HPI_AFTER_5(x, y, z, a, 0, value)
#define HPI_AFTER_5(x, y, z, a, b, value) HPI_AFTER_6(x, y, z, a, b, 0, value)
#define HPI_AFTER_6(x, y, z, a, b, c, value) value, HPI_SIX(0, (x) | 0, (y) | 0, (z) | 0, (a) | 0, (b) | 0, (c) | 0)

/* `yes` if x starts with a parenthesis, else `no`. */
#define HPI_IF_TUPLE(x, yes, no) HPI_3RD(HPI_TUPLE_PROBE x, yes, no)
#define HPI_TUPLE_PROBE(...) ~, ~

/* An item is (KIND, fields...). HPI_EACH(RULE, kernel, items...) expands RULE_KIND(kernel, fields...) for each item
 * whose kind has that rule, and skips the others. A rule wraps what it gives in HPI_GIVE. */
#define HPI_GIVE(...) ~, (__VA_ARGS__)
#define HPI_RULE(rule, k, item) HPI_RULE_1(rule, k, HPI_OPEN item)
#define HPI_RULE_1(rule, k, ...) HPI_RULE_2(rule, k, __VA_ARGS__)
#define HPI_RULE_2(rule, k, kind, ...) HPI_RULE_3(rule##kind(k, __VA_ARGS__), (), ~)
#define HPI_RULE_3(...) HPI_RULE_4(__VA_ARGS__)
#define HPI_RULE_4(unused, given, ...) HPI_OPEN given

/* Each level copies the items that are left, so there are few levels, of 8, 8 and then 32 items. */
/* clang-format off */
#define HPI_END (_END, ~)
#define HPI_8_ENDS HPI_END, HPI_END, HPI_END, HPI_END, HPI_END, HPI_END, HPI_END, HPI_END
#define HPI_EACH(rule, k, ...) \
    HPI_EACH_0(rule, k, __VA_ARGS__, HPI_END, HPI_END, HPI_END, HPI_END, HPI_END, HPI_END, HPI_END, HPI_END, HPI_END)
#define HPI_UNLESS_END(next, level) HPI_2ND(HPI_IS_END next, level)
#define HPI_IS_END(kind, ...) HPI_IS##kind##_ITEM
#define HPI_IS_END_ITEM ~, HPI_NOTHING
#define HPI_EACH_0(r, k, a, b, c, d, e, f, g, h, next, ...) \
    HPI_RULE(r, k, a) HPI_RULE(r, k, b) HPI_RULE(r, k, c) HPI_RULE(r, k, d) \
    HPI_RULE(r, k, e) HPI_RULE(r, k, f) HPI_RULE(r, k, g) HPI_RULE(r, k, h) HPI_UNLESS_END(next, HPI_EACH_1)(r, k, next, __VA_ARGS__)
#define HPI_EACH_1(r, k, a, b, c, d, e, f, g, h, next, ...) \
    HPI_RULE(r, k, a) HPI_RULE(r, k, b) HPI_RULE(r, k, c) HPI_RULE(r, k, d) \
    HPI_RULE(r, k, e) HPI_RULE(r, k, f) HPI_RULE(r, k, g) HPI_RULE(r, k, h) \
    HPI_UNLESS_END(next, HPI_EACH_2)(r, k, next, __VA_ARGS__, HPI_8_ENDS, HPI_8_ENDS, HPI_8_ENDS)
#define HPI_THIRTY_TWO(r, k, \
    i0, i1, i2, i3, i4, i5, i6, i7, i8, i9, i10, i11, i12, i13, i14, i15, i16, i17, i18, i19, \
    i20, i21, i22, i23, i24, i25, i26, i27, i28, i29, i30, i31, ...) \
    HPI_RULE(r, k, i0) HPI_RULE(r, k, i1) HPI_RULE(r, k, i2) HPI_RULE(r, k, i3) HPI_RULE(r, k, i4) \
    HPI_RULE(r, k, i5) HPI_RULE(r, k, i6) HPI_RULE(r, k, i7) HPI_RULE(r, k, i8) HPI_RULE(r, k, i9) \
    HPI_RULE(r, k, i10) HPI_RULE(r, k, i11) HPI_RULE(r, k, i12) HPI_RULE(r, k, i13) HPI_RULE(r, k, i14) \
    HPI_RULE(r, k, i15) HPI_RULE(r, k, i16) HPI_RULE(r, k, i17) HPI_RULE(r, k, i18) HPI_RULE(r, k, i19) \
    HPI_RULE(r, k, i20) HPI_RULE(r, k, i21) HPI_RULE(r, k, i22) HPI_RULE(r, k, i23) HPI_RULE(r, k, i24) \
    HPI_RULE(r, k, i25) HPI_RULE(r, k, i26) HPI_RULE(r, k, i27) HPI_RULE(r, k, i28) HPI_RULE(r, k, i29) \
    HPI_RULE(r, k, i30) HPI_RULE(r, k, i31)
#define HPI_AFTER_32( \
    i0, i1, i2, i3, i4, i5, i6, i7, i8, i9, i10, i11, i12, i13, i14, i15, i16, i17, i18, i19, \
    i20, i21, i22, i23, i24, i25, i26, i27, i28, i29, i30, i31, ...) __VA_ARGS__
#define HPI_EACH_2(r, k, ...) HPI_THIRTY_TWO(r, k, __VA_ARGS__) HPI_EACH_2_(r, k, HPI_AFTER_32(__VA_ARGS__))
#define HPI_EACH_2_(r, k, ...) HPI_UNLESS_END(HPI_1ST(__VA_ARGS__), HPI_EACH_3)(r, k, __VA_ARGS__)
#define HPI_EACH_3(r, k, ...) HPI_THIRTY_TWO(r, k, __VA_ARGS__) HPI_EACH_3_(r, k, HPI_AFTER_32(__VA_ARGS__))
#define HPI_EACH_3_(r, k, ...) HPI_UNLESS_END(HPI_1ST(__VA_ARGS__), HPI_EACH_4)(r, k, __VA_ARGS__)
#define HPI_EACH_4(r, k, ...) HPI_THIRTY_TWO(r, k, __VA_ARGS__) HPI_EACH_4_(r, k, HPI_AFTER_32(__VA_ARGS__))
#define HPI_EACH_4_(r, k, ...) HPI_UNLESS_END(HPI_1ST(__VA_ARGS__), HPI_EACH_5)(r, k, __VA_ARGS__)
#define HPI_EACH_5(r, k, ...) HPI_THIRTY_TWO(r, k, __VA_ARGS__) HPI_EACH_5_(r, k, HPI_AFTER_32(__VA_ARGS__))
#define HPI_EACH_5_(r, k, ...) HPI_UNLESS_END(HPI_1ST(__VA_ARGS__), HPI_EACH_6)(r, k, __VA_ARGS__)
#define HPI_EACH_6(r, k, ...) HPI_THIRTY_TWO(r, k, __VA_ARGS__) HPI_EACH_6_(r, k, HPI_AFTER_32(__VA_ARGS__))
#define HPI_EACH_6_(r, k, ...) HPI_UNLESS_END(HPI_1ST(__VA_ARGS__), HPI_EACH_7)(r, k, __VA_ARGS__)
#define HPI_EACH_7(r, k, ...) a_kernel_has_too_many_arguments
/* clang-format on */

#endif
