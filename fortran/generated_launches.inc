! Written by scripts/generate-fortran.

recursive integer function launch_kernel(queue, kernel, range, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, &
        a13, a14, a15, a16, a17, a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34, &
        a35, a36, a37, a38, a39, a40, a41, a42, a43, a44, a45, a46, a47, a48, a49, a50, a51, a52, a53, a54, a55, a56, &
        a57, a58, a59, a60, a61, a62, a63, a64, options, wait, event) result(status)
    type(hp_queue), intent(in) :: queue
    type(hp_kernel), intent(in) :: kernel
    type(hp_range), intent(in) :: range
    class(*), intent(in), optional, target :: a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, &
        a17, a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34, a35, a36, a37, a38, &
        a39, a40, a41, a42, a43, a44, a45, a46, a47, a48, a49, a50, a51, a52, a53, a54, a55, a56, a57, a58, a59, a60, &
        a61, a62, a63, a64
    type(hp_launch_options), intent(in), optional :: options
    type(hp_event), intent(in), optional :: wait(:)
    type(hp_event), intent(out), optional :: event
    type(hp_argument) :: args(64)
    integer :: count
    count = 0
    if (present(a1)) call add_argument(args, count, 1, a1)
    if (present(a2)) call add_argument(args, count, 2, a2)
    if (present(a3)) call add_argument(args, count, 3, a3)
    if (present(a4)) call add_argument(args, count, 4, a4)
    if (present(a5)) call add_argument(args, count, 5, a5)
    if (present(a6)) call add_argument(args, count, 6, a6)
    if (present(a7)) call add_argument(args, count, 7, a7)
    if (present(a8)) call add_argument(args, count, 8, a8)
    if (present(a9)) call add_argument(args, count, 9, a9)
    if (present(a10)) call add_argument(args, count, 10, a10)
    if (present(a11)) call add_argument(args, count, 11, a11)
    if (present(a12)) call add_argument(args, count, 12, a12)
    if (present(a13)) call add_argument(args, count, 13, a13)
    if (present(a14)) call add_argument(args, count, 14, a14)
    if (present(a15)) call add_argument(args, count, 15, a15)
    if (present(a16)) call add_argument(args, count, 16, a16)
    if (present(a17)) call add_argument(args, count, 17, a17)
    if (present(a18)) call add_argument(args, count, 18, a18)
    if (present(a19)) call add_argument(args, count, 19, a19)
    if (present(a20)) call add_argument(args, count, 20, a20)
    if (present(a21)) call add_argument(args, count, 21, a21)
    if (present(a22)) call add_argument(args, count, 22, a22)
    if (present(a23)) call add_argument(args, count, 23, a23)
    if (present(a24)) call add_argument(args, count, 24, a24)
    if (present(a25)) call add_argument(args, count, 25, a25)
    if (present(a26)) call add_argument(args, count, 26, a26)
    if (present(a27)) call add_argument(args, count, 27, a27)
    if (present(a28)) call add_argument(args, count, 28, a28)
    if (present(a29)) call add_argument(args, count, 29, a29)
    if (present(a30)) call add_argument(args, count, 30, a30)
    if (present(a31)) call add_argument(args, count, 31, a31)
    if (present(a32)) call add_argument(args, count, 32, a32)
    if (present(a33)) call add_argument(args, count, 33, a33)
    if (present(a34)) call add_argument(args, count, 34, a34)
    if (present(a35)) call add_argument(args, count, 35, a35)
    if (present(a36)) call add_argument(args, count, 36, a36)
    if (present(a37)) call add_argument(args, count, 37, a37)
    if (present(a38)) call add_argument(args, count, 38, a38)
    if (present(a39)) call add_argument(args, count, 39, a39)
    if (present(a40)) call add_argument(args, count, 40, a40)
    if (present(a41)) call add_argument(args, count, 41, a41)
    if (present(a42)) call add_argument(args, count, 42, a42)
    if (present(a43)) call add_argument(args, count, 43, a43)
    if (present(a44)) call add_argument(args, count, 44, a44)
    if (present(a45)) call add_argument(args, count, 45, a45)
    if (present(a46)) call add_argument(args, count, 46, a46)
    if (present(a47)) call add_argument(args, count, 47, a47)
    if (present(a48)) call add_argument(args, count, 48, a48)
    if (present(a49)) call add_argument(args, count, 49, a49)
    if (present(a50)) call add_argument(args, count, 50, a50)
    if (present(a51)) call add_argument(args, count, 51, a51)
    if (present(a52)) call add_argument(args, count, 52, a52)
    if (present(a53)) call add_argument(args, count, 53, a53)
    if (present(a54)) call add_argument(args, count, 54, a54)
    if (present(a55)) call add_argument(args, count, 55, a55)
    if (present(a56)) call add_argument(args, count, 56, a56)
    if (present(a57)) call add_argument(args, count, 57, a57)
    if (present(a58)) call add_argument(args, count, 58, a58)
    if (present(a59)) call add_argument(args, count, 59, a59)
    if (present(a60)) call add_argument(args, count, 60, a60)
    if (present(a61)) call add_argument(args, count, 61, a61)
    if (present(a62)) call add_argument(args, count, 62, a62)
    if (present(a63)) call add_argument(args, count, 63, a63)
    if (present(a64)) call add_argument(args, count, 64, a64)
    status = hp_launch_args(queue, kernel, range, args(:count), options, wait, event)
end function

recursive integer function launch_c_kernel(queue, kernel, range, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, &
        a13, a14, a15, a16, a17, a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34, &
        a35, a36, a37, a38, a39, a40, a41, a42, a43, a44, a45, a46, a47, a48, a49, a50, a51, a52, a53, a54, a55, a56, &
        a57, a58, a59, a60, a61, a62, a63, a64, options, wait, event) result(status)
    type(hp_queue), intent(in) :: queue
    procedure(hp_c_kernel) :: kernel
    type(hp_range), intent(in) :: range
    class(*), intent(in), optional, target :: a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, &
        a17, a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34, a35, a36, a37, a38, &
        a39, a40, a41, a42, a43, a44, a45, a46, a47, a48, a49, a50, a51, a52, a53, a54, a55, a56, a57, a58, a59, a60, &
        a61, a62, a63, a64
    type(hp_launch_options), intent(in), optional :: options
    type(hp_event), intent(in), optional :: wait(:)
    type(hp_event), intent(out), optional :: event
    status = launch_kernel(queue, hp_kernel_of(kernel), range, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, &
        a13, a14, a15, a16, a17, a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34, &
        a35, a36, a37, a38, a39, a40, a41, a42, a43, a44, a45, a46, a47, a48, a49, a50, a51, a52, a53, a54, a55, a56, &
        a57, a58, a59, a60, a61, a62, a63, a64, options, wait, event)
end function
