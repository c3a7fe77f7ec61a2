/* Going through a launch's list of arguments. Private.
 *
 * ISO C wants at least one argument for "...", so each list starts with a head that is not a kernel's argument. */
#ifndef HIPAR_LISTS_H
#define HIPAR_LISTS_H

/* clang-format off */
#define HPI_ARGS_HEAD(head, ...) head

/* Two of hp_launch_args()'s arguments: the array and its length. */
#define HPI_ARGS_TAIL(...) (const hp_arg[]){HPI_EACH_ARG(HPI_TAGGED, __VA_ARGS__)}, HPI_ARGS_COUNT(__VA_ARGS__)
#define HPI_TAGGED(a) hp_arg_of(a),
#define HPI_TAGGED_NONE {0, 0, 0, {0}}

/* Compiles only if the arguments suit the kernel's head, and gives the kernel. */
#define HPI_CHECKED(kernel, ...) HPI_CHECKED_(kernel, (0, 0, 0 HPI_EACH_ARG(HPI_SHOWN, __VA_ARGS__)))
#define HPI_CHECKED_(kernel, shown) ((void)__extension__ sizeof((&hpi_arguments_of_##kernel) shown), &kernel)
#define HPI_SHOWN(a) , HPI_STAND_IN(a)
#define HPI_SHOWN_NONE

#define HPI_EACH_ARG(m, ...) HPI_EACH_ARG_(HPI_ARGS_COUNT(__VA_ARGS__), m, __VA_ARGS__)
#define HPI_EACH_ARG_(n, ...) HPI_EACH_OF(n, __VA_ARGS__)
#define HPI_EACH_OF(n, ...) HPI_ARGS_##n(__VA_ARGS__)
#define HPI_ARGS_COUNT(...) HPI_ARGS_PICK(__VA_ARGS__, 64, 63, 62, 61, 60, 59, 58, 57, 56, 55, 54, 53, 52, 51, \
    50, 49, 48, 47, 46, 45, 44, 43, 42, 41, 40, 39, 38, 37, 36, 35, 34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, \
    22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ~)
#define HPI_ARGS_PICK(h, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, a18, a19, \
    a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34, a35, a36, a37, a38, a39, a40, a41, \
    a42, a43, a44, a45, a46, a47, a48, a49, a50, a51, a52, a53, a54, a55, a56, a57, a58, a59, a60, a61, a62, a63, \
    a64, n, ...) n
#define HPI_ARGS_0(m, h) m##_NONE
#define HPI_ARGS_1(m, h, a) m(a)
#define HPI_ARGS_2(m, h, a, ...) m(a) HPI_ARGS_1(m, ~, __VA_ARGS__)
#define HPI_ARGS_3(m, h, a, ...) m(a) HPI_ARGS_2(m, ~, __VA_ARGS__)
#define HPI_ARGS_4(m, h, a, ...) m(a) HPI_ARGS_3(m, ~, __VA_ARGS__)
#define HPI_ARGS_5(m, h, a, ...) m(a) HPI_ARGS_4(m, ~, __VA_ARGS__)
#define HPI_ARGS_6(m, h, a, ...) m(a) HPI_ARGS_5(m, ~, __VA_ARGS__)
#define HPI_ARGS_7(m, h, a, ...) m(a) HPI_ARGS_6(m, ~, __VA_ARGS__)
#define HPI_ARGS_8(m, h, a, ...) m(a) HPI_ARGS_7(m, ~, __VA_ARGS__)
#define HPI_ARGS_9(m, h, a, ...) m(a) HPI_ARGS_8(m, ~, __VA_ARGS__)
#define HPI_ARGS_10(m, h, a, ...) m(a) HPI_ARGS_9(m, ~, __VA_ARGS__)
#define HPI_ARGS_11(m, h, a, ...) m(a) HPI_ARGS_10(m, ~, __VA_ARGS__)
#define HPI_ARGS_12(m, h, a, ...) m(a) HPI_ARGS_11(m, ~, __VA_ARGS__)
#define HPI_ARGS_13(m, h, a, ...) m(a) HPI_ARGS_12(m, ~, __VA_ARGS__)
#define HPI_ARGS_14(m, h, a, ...) m(a) HPI_ARGS_13(m, ~, __VA_ARGS__)
#define HPI_ARGS_15(m, h, a, ...) m(a) HPI_ARGS_14(m, ~, __VA_ARGS__)
#define HPI_ARGS_16(m, h, a, ...) m(a) HPI_ARGS_15(m, ~, __VA_ARGS__)
#define HPI_ARGS_17(m, h, a, ...) m(a) HPI_ARGS_16(m, ~, __VA_ARGS__)
#define HPI_ARGS_18(m, h, a, ...) m(a) HPI_ARGS_17(m, ~, __VA_ARGS__)
#define HPI_ARGS_19(m, h, a, ...) m(a) HPI_ARGS_18(m, ~, __VA_ARGS__)
#define HPI_ARGS_20(m, h, a, ...) m(a) HPI_ARGS_19(m, ~, __VA_ARGS__)
#define HPI_ARGS_21(m, h, a, ...) m(a) HPI_ARGS_20(m, ~, __VA_ARGS__)
#define HPI_ARGS_22(m, h, a, ...) m(a) HPI_ARGS_21(m, ~, __VA_ARGS__)
#define HPI_ARGS_23(m, h, a, ...) m(a) HPI_ARGS_22(m, ~, __VA_ARGS__)
#define HPI_ARGS_24(m, h, a, ...) m(a) HPI_ARGS_23(m, ~, __VA_ARGS__)
#define HPI_ARGS_25(m, h, a, ...) m(a) HPI_ARGS_24(m, ~, __VA_ARGS__)
#define HPI_ARGS_26(m, h, a, ...) m(a) HPI_ARGS_25(m, ~, __VA_ARGS__)
#define HPI_ARGS_27(m, h, a, ...) m(a) HPI_ARGS_26(m, ~, __VA_ARGS__)
#define HPI_ARGS_28(m, h, a, ...) m(a) HPI_ARGS_27(m, ~, __VA_ARGS__)
#define HPI_ARGS_29(m, h, a, ...) m(a) HPI_ARGS_28(m, ~, __VA_ARGS__)
#define HPI_ARGS_30(m, h, a, ...) m(a) HPI_ARGS_29(m, ~, __VA_ARGS__)
#define HPI_ARGS_31(m, h, a, ...) m(a) HPI_ARGS_30(m, ~, __VA_ARGS__)
#define HPI_ARGS_32(m, h, a, ...) m(a) HPI_ARGS_31(m, ~, __VA_ARGS__)
#define HPI_ARGS_33(m, h, a, ...) m(a) HPI_ARGS_32(m, ~, __VA_ARGS__)
#define HPI_ARGS_34(m, h, a, ...) m(a) HPI_ARGS_33(m, ~, __VA_ARGS__)
#define HPI_ARGS_35(m, h, a, ...) m(a) HPI_ARGS_34(m, ~, __VA_ARGS__)
#define HPI_ARGS_36(m, h, a, ...) m(a) HPI_ARGS_35(m, ~, __VA_ARGS__)
#define HPI_ARGS_37(m, h, a, ...) m(a) HPI_ARGS_36(m, ~, __VA_ARGS__)
#define HPI_ARGS_38(m, h, a, ...) m(a) HPI_ARGS_37(m, ~, __VA_ARGS__)
#define HPI_ARGS_39(m, h, a, ...) m(a) HPI_ARGS_38(m, ~, __VA_ARGS__)
#define HPI_ARGS_40(m, h, a, ...) m(a) HPI_ARGS_39(m, ~, __VA_ARGS__)
#define HPI_ARGS_41(m, h, a, ...) m(a) HPI_ARGS_40(m, ~, __VA_ARGS__)
#define HPI_ARGS_42(m, h, a, ...) m(a) HPI_ARGS_41(m, ~, __VA_ARGS__)
#define HPI_ARGS_43(m, h, a, ...) m(a) HPI_ARGS_42(m, ~, __VA_ARGS__)
#define HPI_ARGS_44(m, h, a, ...) m(a) HPI_ARGS_43(m, ~, __VA_ARGS__)
#define HPI_ARGS_45(m, h, a, ...) m(a) HPI_ARGS_44(m, ~, __VA_ARGS__)
#define HPI_ARGS_46(m, h, a, ...) m(a) HPI_ARGS_45(m, ~, __VA_ARGS__)
#define HPI_ARGS_47(m, h, a, ...) m(a) HPI_ARGS_46(m, ~, __VA_ARGS__)
#define HPI_ARGS_48(m, h, a, ...) m(a) HPI_ARGS_47(m, ~, __VA_ARGS__)
#define HPI_ARGS_49(m, h, a, ...) m(a) HPI_ARGS_48(m, ~, __VA_ARGS__)
#define HPI_ARGS_50(m, h, a, ...) m(a) HPI_ARGS_49(m, ~, __VA_ARGS__)
#define HPI_ARGS_51(m, h, a, ...) m(a) HPI_ARGS_50(m, ~, __VA_ARGS__)
#define HPI_ARGS_52(m, h, a, ...) m(a) HPI_ARGS_51(m, ~, __VA_ARGS__)
#define HPI_ARGS_53(m, h, a, ...) m(a) HPI_ARGS_52(m, ~, __VA_ARGS__)
#define HPI_ARGS_54(m, h, a, ...) m(a) HPI_ARGS_53(m, ~, __VA_ARGS__)
#define HPI_ARGS_55(m, h, a, ...) m(a) HPI_ARGS_54(m, ~, __VA_ARGS__)
#define HPI_ARGS_56(m, h, a, ...) m(a) HPI_ARGS_55(m, ~, __VA_ARGS__)
#define HPI_ARGS_57(m, h, a, ...) m(a) HPI_ARGS_56(m, ~, __VA_ARGS__)
#define HPI_ARGS_58(m, h, a, ...) m(a) HPI_ARGS_57(m, ~, __VA_ARGS__)
#define HPI_ARGS_59(m, h, a, ...) m(a) HPI_ARGS_58(m, ~, __VA_ARGS__)
#define HPI_ARGS_60(m, h, a, ...) m(a) HPI_ARGS_59(m, ~, __VA_ARGS__)
#define HPI_ARGS_61(m, h, a, ...) m(a) HPI_ARGS_60(m, ~, __VA_ARGS__)
#define HPI_ARGS_62(m, h, a, ...) m(a) HPI_ARGS_61(m, ~, __VA_ARGS__)
#define HPI_ARGS_63(m, h, a, ...) m(a) HPI_ARGS_62(m, ~, __VA_ARGS__)
#define HPI_ARGS_64(m, h, a, ...) m(a) HPI_ARGS_63(m, ~, __VA_ARGS__)
/* clang-format on */

#endif
