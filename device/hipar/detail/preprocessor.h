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

/* clang-format off */
#define HPI_END (_END, ~)
#define HPI_EACH(rule, k, ...) \
    HPI_EACH_0(rule, k, __VA_ARGS__, HPI_END, HPI_END, HPI_END, HPI_END, HPI_END, HPI_END, HPI_END, HPI_END, HPI_END)
#define HPI_EIGHT(r, k, a, b, c, d, e, f, g, h, ...) \
    HPI_RULE(r, k, a) HPI_RULE(r, k, b) HPI_RULE(r, k, c) HPI_RULE(r, k, d) \
    HPI_RULE(r, k, e) HPI_RULE(r, k, f) HPI_RULE(r, k, g) HPI_RULE(r, k, h)
#define HPI_REST(a, b, c, d, e, f, g, h, ...) __VA_ARGS__
#define HPI_MORE(level, a, b, c, d, e, f, g, h, next, ...) HPI_2ND(HPI_IS_END next, HPI_EACH_##level)
#define HPI_IS_END(kind, ...) HPI_IS##kind##_ITEM
#define HPI_IS_END_ITEM ~, HPI_NOTHING
#define HPI_EACH_0(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(1, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_1(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(2, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_2(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(3, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_3(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(4, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_4(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(5, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_5(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(6, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_6(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(7, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_7(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(8, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_8(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(9, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_9(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(10, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_10(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(11, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_11(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(12, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_12(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(13, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_13(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(14, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_14(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(15, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_15(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(16, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_16(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(17, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_17(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(18, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_18(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(19, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_19(r, k, ...) HPI_EIGHT(r, k, __VA_ARGS__) HPI_MORE(20, __VA_ARGS__)(r, k, HPI_REST(__VA_ARGS__))
#define HPI_EACH_20(r, k, ...) a_kernel_has_too_many_arguments
/* clang-format on */

#endif
