# Writing Fortran, within its limit on a line.

function put(file, text,    path, at) {
    path = folder "/generated_" file ".inc"
    if (!(file in started))
        print "! Written by scripts/generate-fortran." > path
    started[file] = 1
    while (length(text) > 120) {
        for (at = 117; substr(text, at, 2) != ", "; at--);
        print substr(text, 1, at) " &" > path
        text = "        " substr(text, at + 2)
    }
    print text > path
}

# `lines` are parted by newlines.
function put_all(file, indent, lines,    each, count, i) {
    count = split(lines, each, "\n")
    for (i = 1; i <= count; i++)
        if (each[i] != "")
            put(file, indent each[i])
}

function joined(list, item) {
    return list == "" || item == "" ? list item : list ", " item
}

function trimmed(text) {
    gsub(/^ +| +$/, "", text)
    return text
}

function is_by_hand(name) {
    return index(by_hand, " " name " ")
}

function give_up(message) {
    print "generate-fortran: " message > "/dev/stderr"
    failed = 1
}
