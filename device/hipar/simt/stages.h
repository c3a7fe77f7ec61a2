/* The loop of a group's long product. Slices of both factors go through local memory, the next ones while one is
 * multiplied. Invariant: the barrier that shows a slice to all also frees the stage that was multiplied before it. */
#ifndef HIPAR_SIMT_STAGES_H
#define HIPAR_SIMT_STAGES_H

/* A thread's first run of the next whole slice of each factor, and the bytes to the one after. */
struct hpi_next_slices {
    const char *a, *b;
    int64_t a_step, b_step;
};

/* fetch_any(to, first term) starts the copies of any slice. Where they are_whole(), start_whole() says where each
 * factor's next is, from the term `ahead` on, and fetch_whole(to, that) needs no test. add(cells) multiplies one. */
template <class Staging, class Type, class Any, class Test, class Start, class Whole, class Add>
HPI_INLINE void hpi_multiply_in_stages(Type *all, int terms, const Any &fetch_any, const Test &are_whole,
                                       const Start &start_whole, const Whole &fetch_whole, const Add &add,
                                       const char *site)
{
    constexpr int stages = Staging::stages, cells = Staging::cells, depth = Staging::depth, ahead = Staging::ahead;
    int first = 0, stage = 0, freed = (stages - 1) * cells;
    const auto fetch_left = [&](Type *to, int from) HPI_ALWAYS {
        if (from < terms)
            fetch_any(to, from);
    };
    const auto step = [&](const auto &fetch) HPI_ALWAYS {
        hpi_copy_wait<stages - 2>();
#ifdef HPI_MULTIPLIES_SLICES
        if constexpr (Staging::by_slices)
            hpi_show_slices();
#endif
        hpi_barrier(site);
        fetch(all + freed, first + ahead);
        hpi_copy_commit();
        add(all + stage);
        first += depth, freed = stage, stage = stage < (stages - 1) * cells ? stage + cells : 0;
    };
    HPI_NO_UNROLL
    for (int early = 0; early < stages - 1; ++early) {
        fetch_left(all + early * cells, early * depth);
        hpi_copy_commit();
    }
    if (are_whole()) {
        HPI_NO_UNROLL
        for (hpi_next_slices next = start_whole(); first + ahead + depth <= terms;
             next.a += next.a_step, next.b += next.b_step)
            step([&](Type *to, int) HPI_ALWAYS { fetch_whole(to, next); });
    }
    HPI_NO_UNROLL
    while (first < terms)
        step(fetch_left);
    hpi_copy_wait<0>();
    hpi_barrier(site);
}

#endif
