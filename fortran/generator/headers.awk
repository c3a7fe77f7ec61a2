# Reading the headers, and writing their constants and structs.

BEGIN {
    HANDLES = "^hp_(queue|buffer|device|event|module|kernel|recording|segments|tuning)$"
    kind["int"] = kind["unsigned"] = kind["hp_status"] = "integer(c_int)"
    kind["size_t"] = "integer(c_size_t)"
    kind["int64_t"] = kind["uint64_t"] = "integer(c_int64_t)"
    kind["double"] = "real(c_double)"
}

FNR == 1 { is_of_mpi = FILENAME ~ /mpi\.h$/ }
/^#/ || in_macro { in_macro = /\\$/; next }
is_of_mpi && /^HP_API/ && match($0, /hp_exchange_[a-z_]+/) && !is_by_hand(substr($0, RSTART, RLENGTH)) {
    give_up("the module hipar_mpi lacks " substr($0, RSTART, RLENGTH))
}
!is_of_mpi { text = text " " $0 }

function without_comments(text,    kept, at) {
    for (kept = ""; (at = index(text, "/*")); text = substr(text, index(text, "*/") + 2)) {
        kept = kept substr(text, 1, at - 1)
        text = substr(text, at + 2)
    }
    kept = kept text
    gsub(/ +/, " ", kept)
    return kept
}

function write_enum(text,    members, count, i, sides) {
    if (match(text, /^enum hp_[a-z_]+/))
        kind[substr(text, 6, RLENGTH - 5)] = "integer(c_int)"
    gsub(/.*[{]|[}]/, "", text)
    count = split(text, members, ",")
    for (i = 1; i <= count; i++) {
        if (members[i] !~ /^ *HP_/)
            continue
        if (split(members[i], sides, / = | << /) == 3)
            members[i] = sides[1] " = ishft(" sides[2] ", " trimmed(sides[3]) ")"
        put("types", "integer, parameter, public :: " trimmed(members[i]))
    }
}

# A pointer of any kind is a c_ptr.
function write_members(line,    type, names, count, i, name, is_pointer) {
    gsub(/const /, "", line)
    type = name = trimmed(line)
    sub(/ .*/, "", type)
    if (match(line, /[(][*][a-z_]+/))
        return put("types", "    type(c_funptr) :: " substr(line, RSTART + 2, RLENGTH - 2) " = c_null_funptr")
    count = split(substr(name, length(type) + 1), names, ",")
    for (i = 1; i <= count; i++) {
        name = names[i]
        is_pointer = gsub(/[*]/, "", name)
        sub(/\[/, "(", name)
        sub(/\]/, ")", name)
        put("types", "    " (is_pointer ? "type(c_ptr)" : type in kind ? kind[type] : "type(" type ")") " :: " \
            trimmed(name) " = " (is_pointer ? "c_null_ptr" : type in kind ? 0 : type "()"))
    }
}

function write_struct(text,    name, lines, count, i) {
    name = substr(text, 16, index(text, " {") - 16)
    if (is_by_hand(name))
        return
    is_struct[name] = 1
    has_size[name] = text ~ /[{] size_t size;/
    gsub(/.*[{]|[}]/, "", text)
    put("types", "")
    put("types", "type, bind(c), public :: " name)
    count = split(text, lines, ";")
    for (i = 1; i < count; i++)
        write_members(lines[i])
    put("types", "end type")
}

END {
    text = without_comments(text)
    for (rest = text; match(rest, /enum (hp_[a-z_]+ )?[{][^}]*[}]/); write_enum(found)) {
        found = substr(rest, RSTART, RLENGTH)
        rest = substr(rest, RSTART + RLENGTH)
    }
    for (rest = text; match(rest, /typedef struct hp_[a-z_]+ [{][^}]*[}]/); write_struct(found)) {
        found = substr(rest, RSTART, RLENGTH)
        rest = substr(rest, RSTART + RLENGTH)
    }
    put("interfaces", "interface")
    for (rest = text; match(rest, /HP_API [^;]*;/); write_call(found)) {
        found = substr(rest, RSTART + 7, RLENGTH - 8)
        rest = substr(rest, RSTART + RLENGTH)
    }
    put("interfaces", "end interface")
    write_arrays()
    write_launches()
    exit failed
}
