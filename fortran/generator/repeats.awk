# What Fortran must say once for each type, rank or argument.

# hp_array() has a form for each type and rank, since flang 19 has no dummy of any rank, and nvfortran no SELECT RANK.
# The argument is a pointer, so it is never a copy and keeps its lower bounds, and one without TARGET does not compile.
function write_array(label, declaration, rank,    colons, first, last, d) {
    for (d = 1; d <= rank; d++) {
        colons = joined(colons, ":")
        first = joined(first, "l(" d ")")
        last = joined(last, "u(" d ")")
    }
    put("arrays", "")
    put("arrays", "recursive type(hp_host_array) function " label "_" rank "(a" (rank ? ", lower" : "") ") result(array)")
    put("arrays", "    " declaration ", pointer, intent(in) :: a" (rank ? "(" colons ")" : ""))
    if (rank) {
        put("arrays", "    " declaration ", parameter :: example = " (declaration ~ /^logical/ ? ".false." : declaration ~ /^type/ ? "hp_" label "(0)" : 0))
        put_all("arrays", "    ", "include 'hipar_array.inc'\ncall place(array, address_of(a(" first ")), address_of(a(" last ")))")
    } else {
        put("arrays", "    if (associated(a)) array = scalar_at(address_of(a), hp_type_of(a))")
    }
    put("arrays", "end function")
    return label "_" rank
}

function write_result(label, declaration, form) {
    put("arrays", "")
    put("arrays", "recursive type(hp_argument) function " form "_" label "(x) result(arg)")
    put_all("arrays", "    ", declaration ", pointer, intent(in) :: x\narg = " form "_in(hp_array(x))")
    put("arrays", "end function")
    return form "_" label
}

function write_generic(name, procedures) {
    put_all("names", "", "interface " name "\n    module procedure " procedures "\nend interface")
}

function write_arrays(    types, count, i, rank, arrays, results, later) {
    count = split("int8 integer(c_int8_t) int16 integer(c_int16_t) int32 integer(c_int32_t) int64 integer(c_int64_t) " \
                  "float real(single) double real(c_double) complex complex(single) double_complex complex(c_double) " \
                  "logical8 logical(c_bool) logical32 logical(4) logical64 logical(8) " \
                  "half type(hp_half) bfloat16 type(hp_bfloat16)", types, " ")
    for (i = 1; i < count; i += 2) {
        for (rank = 0; rank <= 6; rank++)
            arrays = joined(arrays, write_array(types[i], types[i + 1], rank))
        results = joined(results, write_result(types[i], types[i + 1], "result"))
        later = joined(later, write_result(types[i], types[i + 1], "later_result"))
    }
    write_generic("hp_array", arrays)
    write_generic("hp_arg_result", results ", result_in")
    write_generic("hp_arg_result_async", later ", later_result_in")
}

function write_launch(procedure, declaration, kernel,    names, adds, i) {
    for (i = 1; i <= 64; i++) {
        names = joined(names, "a" i)
        adds = adds "if (present(a" i ")) call add_argument(args, count, " i ", a" i ")\n"
    }
    put("launches", "")
    put("launches", "recursive integer function " procedure "(queue, kernel, range, " names ", options, wait, event) result(status)")
    put_all("launches", "    ", "type(hp_queue), intent(in) :: queue\n" declaration " :: kernel\n" \
            "type(hp_range), intent(in) :: range\nclass(*), intent(in), optional, target :: " names "\n" \
            "type(hp_launch_options), intent(in), optional :: options\n" \
            "type(hp_event), intent(in), optional :: wait(:)\ntype(hp_event), intent(out), optional :: event")
    if (kernel)
        put("launches", "    status = launch_kernel(queue, " kernel ", range, " names ", options, wait, event)")
    else
        put_all("launches", "    ", "type(hp_argument) :: args(64)\ninteger :: count\ncount = 0\n" adds \
                "status = hp_launch_args(queue, kernel, range, args(:count), options, wait, event)")
    put("launches", "end function")
}

function write_launches() {
    write_launch("launch_kernel", "type(hp_kernel), intent(in)")
    write_launch("launch_c_kernel", "procedure(hp_c_kernel)", "hp_kernel_of(kernel)")
}
