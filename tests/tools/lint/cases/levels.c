/* Teams, spans, and the bodies of HP_RANGE and HP_SEGMENTS. */
#include <hipar/kernel.h>

HP_KERNEL(team_scope_touches_memory, HP_GROUP(g, 64), HP_INOUT(int, data))
{
    hp_for_teams(g, team, 8, t, 8) {
#if FAULTY
        const int old = data[t]; /* error: team scope reads 'data', which the kernel may write */
        data[t] = old + 1;       /* error: team scope only computes, and this stores to 'data' */
#else
        const int old = hp_uniform(team, data[t]);
        hp_once(team)
            data[t] = old + 1;
#endif
    }
}

HP_KERNEL(team_variables, HP_GROUP(g, 64))
{
    int total = 0;
#if FAULTY
    hp_for_teams(g, team, 8, t, 8) {
        int sum = 0;
        hp_for_items(team, it)
            sum += it.x;               /* error: 'sum' belongs to team scope and a phase assigns to it */
        total += sum;                  /* error: 'total' belongs to group scope and team scope assigns to it */
        hp_reduce(team, hp_sum, total) /* error: 'total' belongs to group scope and hp_reduce changes it */
            hp_for_items(team, it)
                hp_part(total) += it.x;
    }
#else
    hp_reduce(g, hp_sum, total)
        hp_for_teams(g, team, 8, t, 8) {
            int sum = 0;
            hp_reduce(team, hp_sum, sum)
                hp_for_items(team, it)
                    hp_part(sum) += it.x;
            hp_once(team)
                hp_part(total) += sum;
        }
#endif
}

HP_FUNCTION void clear_row(hp_group g, int *row)
{
    hp_for_each(g, i, 8) /* note: here, in 'clear_row' */
        row[i] = 0;
}

HP_KERNEL(group_inside_team, HP_GROUP(g, 64), HP_OUT(int, out))
{
    hp_for_teams(g, team, 8, t, 8) {
#if FAULTY
        hp_once(g) /* error: hp_once of 'g' stands inside team scope; give it the team */
            out[t] = 0;
        clear_row(g, out + 8 * t); /* error: 'clear_row' holds hp_for_each of 'g' and is called inside team scope */
        hp_local int shared;       /* error: hp_local 'shared' stands inside team scope */
        if (t > 4)
            return; /* error: 'return' leaves hp_for_teams */
#else
        clear_row(team, out + 8 * t);
#endif
    }
}

HP_KERNEL(team_call_in_phase, HP_GROUP(g, 64), HP_OUT(uint64_t, out))
{
    hp_for_teams(g, team, 8, t, 8) {
#if FAULTY
        hp_once(team)
            out[t] = hp_ballot(team, i, i > t); /* error: hp_ballot of 'team' stands inside a phase */
#else
        const uint64_t above = hp_ballot(team, i, i > t);
        hp_once(team)
            out[t] = above;
#endif
    }
}

HP_KERNEL(private_of_other_level, HP_GROUP(g, 64))
{
#if FAULTY
    hp_private(g, int, x);
#endif
    hp_for_teams(g, team, 8, t, 8) {
#if !FAULTY
        hp_private(team, int, x);
#endif
        hp_for_items(team, it)
            hp_mine(x) = it.x; /* error: 'x' is private to the group's items, and this is a team's */
    }
}

HP_KERNEL(spans_misused, HP_GROUP(g, 64), HP_IN(int, starts), HP_OUT(int, out))
{
#if FAULTY
    hp_private(g, int, label);
    hp_for_spans(g, row, k, 64, starts[row], starts[row + 1]) {
        out[k] = hp_mine(label); /* error: hp_mine(label) stands in hp_for_spans */
        k++;                     /* error: 'k' is an index */
        break;                   /* error: 'break' leaves hp_for_spans */
    }
    hp_for_teams(g, team, 8, t, 8)
        hp_for_spans(team, row, k, 8, starts[row], starts[row + 1]) /* error: hp_for_spans takes no team */
            out[k] = t;
#else
    hp_for_spans(g, row, k, 64, starts[row], starts[row + 1])
        out[k] = row;
#endif
}

HP_KERNEL(range_misused, HP_RANGE(i, j), HP_OUT(int, out))
{
#if FAULTY
    hp_local int cell; /* error: hp_local 'cell' stands inside an HP_RANGE body; that needs a kernel with HP_GROUP */
    i += 10 * j;       /* error: 'i' is an index */
    out[i] = 0;
#else
    out[i + 10 * j] = 0;
#endif
}

HP_KERNEL(sum_in_variable, HP_SEGMENTS(row, int), HP_IN(float, x), HP_OUT(float, y),
          HP_SEGMENT_REDUCE(hp_sum, float, total))
{
#if FAULTY
    float sum = 0;
    hp_each_entry(k)
        sum += x[k]; /* error: 'sum' starts afresh for each entry, and hp_each_entry assigns to it */
    y[row] = sum;    /* error: stores to 'y'; do that in hp_each_entry or hp_each_segment */
#else
    hp_each_entry(k)
        hp_part(total) += x[k];
    hp_each_segment()
        y[row] = hp_part(total);
#endif
}

HP_KERNEL(entries_in_turn, HP_SEGMENTS(row, int64_t), HP_IN(int, x), HP_OUT(int, found))
{
    hp_each_entry(k) {
        if (!x[k])
#if FAULTY
            break; /* error: 'break' leaves hp_each_entry */
#else
            continue;
#endif
        hp_atomic_store(&found[row], 1);
#if FAULTY
        hp_each_segment() /* error: hp_each_segment stands inside hp_each_entry; put it directly in the body */
            found[row] = 0;
#endif
    }
}
