# Reads AMD assembly: the twins' first, and then hipar's. Prints two tables, and fails if a kernel has scratch memory,
# two barriers more than its twin, or more than 1.3 times its twin's instructions in its main loop; or if a product does
# not use the processor's matrix units.
#
# A twin's main loop is the one that loads the most, and hipar's is the longest that loads as many bytes. A nest's loop
# over a tile is unrolled, so there it is the block with the most loads. In any other kernel with no loop, the grid is
# the loop: it is all but the scalar set-up, which a wave runs beside its vector work. Barriers are counted apart.

BEGIN {
    split("cells columns vectors", ways)
    limit = 1.3
    # The way that a twin does by hand.
    stands_for["nest_star7 by columns"] = "nest_star7"
    stands_for["nest_star7"] = ""
    # Teams run in a loop that their twins lack, so no two loops compare.
    stands_for["softmax"] = stands_for["factor"] = stands_for["sweep"] = ""
}

/^[A-Za-z_][A-Za-z0-9_]*:/ {
    name = substr($1, 1, length($1) - 1)
    sub(/^hpi_entry_/, "", name)
    if (match(name, /^hpi_entry[123]_/))
        name = substr(name, RLENGTH + 1) " by " ways[substr(name, RLENGTH - 1, 1)]
    key = (FILENAME ~ /twins$/ ? "twin" : "hipar") SUBSEP name
    loop = ""
}

# clang notes of each block which loop it is in.
/^(\.LBB[0-9_]+:|; %bb\.[0-9]+:)/ { loop = ""; block = substr($1, 3, length($1) - 3); blocks++ }
/^(\.LBB|; %bb| +;).*Loop Header: Depth/ { loop = block }
/^(\.LBB|; %bb| +;).*in Loop: Header=/ { match($0, /BB[0-9_]+ Depth/); loop = substr($0, RSTART, RLENGTH - 6) }

/^\t[a-z]/ && !/^\ts_(waitcnt|wait_|nop|delay_alu|clause|code_end)/ {
    code[key]++
    in_block[blocks]++
    if ((loop != "" || loads[key] || !/^\ts_/) && !/^\t(s_barrier|buffer_gl0_inv)/)
        size[key, loop]++
}
/^\ts_barrier/ && !/_wait/ { barriers[key]++ }
/^\t(global|flat|buffer)_load/ {
    loads[key]++
    if (++loads_in_block[blocks] > loads_in_block[tile[key]] + 0)
        tile[key] = blocks
    if (loop != "" && !bytes[key, loop])
        loops[key] = loops[key] " " loop
    bytes[key, loop] += /dwordx4|b128/ ? 16 : /dwordx3|b96/ ? 12 : /dwordx2|b64/ ? 8 : 4
}
/^\t(global|flat|buffer)_load_(dwordx4|b128)/ { wide[key]++ }
/^\tv_mfma/ { mfma[key]++ }
/^\t\.amdgcn_target/ { has_mfma = /gfx9(0a|4[0-2])/ }
/^; NumVgprs:/ { vector[key] = $3 }
/^; ScratchSize:/ {
    scratch[key] = $3
    if (FILENAME !~ /twins$/ && code[key] > 2 && name !~ /^_Z/)
        names[++count] = name
}

function fail(name, why) {
    print "code-report: " name " " why >"/dev/stderr"
    failed = 1
}

function compare(name, ours, theirs,    all, i, most, own, by_hand) {
    own = size[ours, ""]
    by_hand = size[theirs, ""]
    for (i = split(loops[theirs], all); i; i--)
        if (bytes[theirs, all[i]] > most) {
            most = bytes[theirs, all[i]]
            by_hand = size[theirs, all[i]]
            own = 0
        }
    for (i = split(loops[ours], all); i; i--)
        if (bytes[ours, all[i]] == most && size[ours, all[i]] > own)
            own = size[ours, all[i]]
    if (name in stands_for) {
        own = in_block[tile[ours]]
        by_hand = in_block[tile[theirs]]
    }
    printf "| %s | %d / %d | %d / %d | %d / %d | %d / %d | %.2f |\n", name, vector[ours], vector[theirs], barriers[ours],
        barriers[theirs], code[ours], code[theirs], own, by_hand, own / by_hand
    if (own > limit * by_hand || !own)
        fail(name, "has " own " instructions in its main loop, and its twin " by_hand)
    if (barriers[ours] > barriers[theirs] + 1)
        fail(name, "has " barriers[ours] " barriers, and its twin " barriers[theirs])
}

END {
    print "| hipar / by hand | vector registers | barriers | instructions | in the main loop | ratio |"
    print "|---|---|---|---|---|---|"
    for (i = 1; i <= count; i++) {
        name = names[i]
        twin = "twin" SUBSEP (name in stands_for ? stands_for[name] : name)
        # Eight cells of so heavy a body are built only without the lint, and a mapping that spills is never chosen.
        if (scratch["hipar", name] != "0" && name != "half_lattice by vectors")
            fail(name, "has " scratch["hipar", name] " bytes of scratch memory")
        if (has_mfma && name ~ /gemm$|^batch|^dense_/ && !mfma["hipar", name])
            fail(name, "has no MFMA instruction")
        if (twinned[i] = twin in vector)
            compare(name, "hipar" SUBSEP name, twin)
    }
    print "\n| kernel | vector registers | scratch bytes | 16-byte loads | all loads | MFMA | instructions |"
    print "|---|---|---|---|---|---|---|"
    for (i = 1; i <= count; i++) {
        key = "hipar" SUBSEP names[i]
        if (!twinned[i])
            printf "| %s | %d | %d | %d | %d | %d | %d |\n", names[i], vector[key], scratch[key], wide[key], loads[key],
                mfma[key], code[key]
    }
    exit failed || !count
}
