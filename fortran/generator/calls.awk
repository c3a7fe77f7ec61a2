# For each call of C, an interface whose name starts with c_, and a procedure that a Fortran program calls.

# Sets `type`, `stars`, `is_const` and `name`.
function read_declaration(text) {
    is_const = gsub(/const /, "", text)
    stars = gsub(/[*]/, " ", text)
    type = name = trimmed(text)
    sub(/ .*/, "", type)
    sub(/.* /, "", name)
    name = name == "status" ? "code" : name
}

function c_type() {
    return stars ? "type(c_ptr)" : type in kind ? kind[type] : "type(" type ")"
}

# Any pointer but a string goes by value, so that it may be NULL.
function write_interface(call, label, result, parameters, count,    names, lines, i) {
    for (i = 1; i <= count; i++) {
        read_declaration(parameters[i])
        names = joined(names, name)
        if (type == "char")
            lines = lines "character(kind=c_char), intent(in) :: " name "(*)\n"
        else
            lines = lines c_type() ", value, intent(in) :: " name "\n"
    }
    sub(/^hpi?_/, "c_", call)
    put("interfaces", "    " (result == "" ? "subroutine " : result " function ") call "(" names ") &")
    put("interfaces", "        bind(c, name='" label "')")
    put_all("interfaces", "        ", "import\n" lines)
    put("interfaces", "    end " (result == "" ? "subroutine" : "function"))
}

# Adds a dummy argument. Those that are optional come last.
function take(declaration, dummy, passed) {
    if (declaration ~ /optional/)
        optionals = joined(optionals, name)
    else
        required = joined(required, name)
    declared = declared declaration " :: " name dummy "\n"
    actuals = joined(actuals, passed)
}

function keep(declaration, passed) {
    locals = locals declaration " :: its_" name "\n"
    return passed == "" ? "c_loc(its_" name ")" : passed
}

function check(condition) {
    before = before "if (status == HP_OK) status = " condition "\n"
}

function take_handle(call,    is_optional) {
    is_optional = name ~ /^(values|active|count_buffer)$/
    if (stars == 2 && name == "event") {
        take("type(hp_event), intent(out), optional, target", "", "place_of(event)")
    } else if (stars == 2) {
        name = substr(type, 4) (call ~ /view/ ? "_view" : "")
        take("type(" type "), intent(out), target", "", "c_loc(" name "%handle)")
    } else if (call ~ /_destroy$/) {
        take("type(" type "), intent(inout)", "", name "%handle")
        after = name " = " type "()\n"
    } else {
        take("type(" type "), intent(in)" (is_optional ? ", optional" : ""), "",
             is_optional ? "handle_of(" name ")" : name "%handle")
    }
}

function take_struct() {
    if (!is_const) {
        take("type(" type "), intent(out), target", "", "c_loc(" name ")")
        before = before name "%size = c_sizeof(" name ")\n"
        return
    }
    take("type(" type "), intent(in)" (name == "options" ? ", optional" : ""), "",
         keep("type(" type "), target", name == "options" ? "merge(c_loc(its_options), c_null_ptr, present(options))" : ""))
    before = before (name == "options" ? "if (present(options)) " : "") "its_" name " = " name "\n"
    if (has_size[type])
        before = before "its_" name "%size = c_sizeof(its_" name ")\n"
}

# Steps, arguments, candidates and devices count from one.
function take_whole_number(call, fails,    less) {
    less = name ~ /^(step|index)$/ ? " - 1" : ""
    if (kind[type] == "integer(c_int)" || !fails)
        return take("integer, intent(in)", "", "int(" name less ", " substr(kind[type], 9))
    take("class(*), intent(in)", "", keep("integer(c_int64_t)", "its_" name less))
    check("read_whole('" call "', '" name "', " name ", its_" name ")")
}

# Gives whether there is a rule for it.
function take_parameter(call, fails) {
    if (type ~ HANDLES) {
        take_handle(call)
    } else if (type in is_struct && stars == 1) {
        take_struct()
    } else if (type == "hp_box" || type == "hp_shape") {
        take("type(hp_range), intent(in)", "", (type == "hp_box" ? "hpi_box_of(" : "shape_of(") name ")")
        check("check_bounds('" call "', " name ")")
    } else if (type == "hp_range" || type == "hp_type") {
        name = type == "hp_type" ? "elements" : name
        take("type(" type "), intent(in)", "", name)
        if (type == "hp_range")
            check("check_bounds('" (call == "hp_launch_args" ? "hp_launch" : call) "', " name ")")
    } else if (type == "hp_wait_list") {
        take("type(hp_event), intent(in), optional", "(:)", keep("type(c_ptr), allocatable, target", "list_of(its_wait)"))
        sub(/its_wait\n$/, "its_wait(:)\n", locals)
        before = before "call gather_events(wait, its_wait)\n"
    } else if (type == "hp_arg" && stars) {
        take("type(hp_argument), intent(in), target", "(:)", keep("type(hp_arg), target", "c_loc(its_args), size(args, kind=c_size_t)"))
        sub(/its_args\n$/, "its_args(size(args) + 1)\n", locals)
        before = before "call gather_args(args, its_args)\n"
    } else if (type == "hp_arg") {
        take("type(hp_argument), intent(in), target", "", "c_form_of(" name ")")
    } else if (type == "char") {
        take("character(*), intent(in)", "", "trim(" name ")//c_null_char")
    } else if (type == "void") {
        take(stars == 2 ? "type(c_ptr), intent(out), target" : "type(c_ptr), intent(in)", "", stars == 2 ? "c_loc(" name ")" : name)
    } else if (type == "int" && name == "done") {
        take("logical, intent(out)", "", keep("integer(c_int), target"))
        before = before "its_done = 0\n"
        after = after "done = its_done /= 0\n"
    } else if (type in kind && stars) {
        take(kind[type] ", intent(out), target", "", "c_loc(" name ")")
    } else if (type in kind) {
        take_whole_number(call, fails)
    } else {
        return 0
    }
    return 1
}

# With RESULT, gfortran would lose a string's length under -fno-automatic. Sets `head`, and gives the statements.
function give_result(call, made) {
    head = "function " call
    if (type == "hp_status") {
        head = "integer " head
        return "if (status == HP_OK) status = " made "\n"
    }
    if (type == "void" && !stars) {
        head = "subroutine " call
        return "call " made "\n"
    }
    if (type == "char") {
        declared = declared "character(:), allocatable :: " call "\ntype(c_ptr) :: text\ninteger(c_size_t) :: length\n"
        return "text = " made "\nlength = length_of(text)\nallocate (character(length) :: " call ")\ncall copy_text(text, " call ")\n"
    }
    if (type ~ HANDLES) {
        head = "type(" type ") " head
        return call "%handle = " made "\n"
    }
    if (type in is_struct && stars) {
        head = "type(" type ") " head
        declared = declared "type(" type "), pointer :: found\ntype(c_ptr) :: address\n"
        return call " = " type "()\naddress = " made "\nif (.not. c_associated(address)) return\n" \
               "call c_f_pointer(address, found)\n" call " = found\n"
    }
    if (call ~ /_(is|was)_/) {
        head = "logical " head
        return call " = " made " /= 0\n"
    }
    head = (type == "int" || type == "unsigned" ? "integer" : c_type()) " " head
    return call " = " made (call == "hp_tuning_choice" ? " + 1" : "") "\n"
}

function write_procedure(call, declaration, parameters, count,    i, fails, body) {
    required = optionals = declared = locals = actuals = before = after = ""
    fails = declaration ~ /^hp_status/
    for (i = 1; i <= count; i++) {
        read_declaration(parameters[i])
        if (parameters[i - 1] !~ /hp_arg [*]/ && !take_parameter(call, fails))
            give_up("there is no rule for `" trimmed(parameters[i]) "` of " call "; add one, or define the call by hand")
    }
    read_declaration(declaration)
    body = give_result(call, "c_" substr(call, 4) "(" actuals ")")
    put("calls", "")
    put("calls", "recursive " head "(" joined(required, optionals) ")" (fails ? " result(status)" : ""))
    if (fails && before ~ /status/)
        before = "status = HP_OK\n" before
    else
        sub(/^if \(status == HP_OK\) /, "", body)
    put_all("calls", "    ", declared locals before body after)
    put("calls", "end " (head ~ /^subroutine/ ? "subroutine" : "function"))
}

function write_call(text,    declaration, call, label, parameters, count) {
    declaration = substr(text, 1, index(text, "(") - 1)
    read_declaration(declaration)
    label = call = name
    if (text ~ /HPI_SECOND_LAYOUT/)
        label = call "_2"
    if (match(text, /"[a-z_]+"/))
        label = substr(text, RSTART + 1, RLENGTH - 2)
    text = substr(text, length(declaration) + 2)
    sub(/[)].*/, "", text)
    count = text == "void" ? 0 : split(text, parameters, ",")

    # flang cannot take a small struct as a result. One of 8 bytes comes in the register of an integer.
    if (call !~ /^hpi_host|^hp_buffer_type$/)
        write_interface(call, label, type == "hp_hint" ? kind["int64_t"] : type == "void" && !stars ? "" : c_type(), parameters, count)
    if (call ~ /^hpi_/)
        return
    put("names", "public :: " call)
    if (!is_by_hand(call))
        write_procedure(call, declaration, parameters, count)
}
