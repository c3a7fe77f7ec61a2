/* Collectives, as markers for the lint. */
#ifndef HIPAR_LINT_COLLECTIVES_H
#define HIPAR_LINT_COLLECTIVES_H

/* clang-format off */
#define HPI_OPERATOR(op, T, identity) \
    hpi_lint_operator(#op, (identity), ({ HPI_ROLE(operand) T hpi_a = {0}, hpi_b = {0}; op(hpi_a, hpi_b); }))

/* As on a CPU, hpi_part_ joined to the variable gives the part's type. */
#define HPI_REDUCE(g, op, variable, identity) \
    for (hpi_lint_reduce("hp_reduce", g, variable, HPI_QUOTE(variable), \
                         HPI_OPERATOR(op, HPI_TYPE_OF(variable), identity)); hpi_going;) \
    HPI_DECLARING(carrier, HPI_TYPE_OF(variable) *HPI_JOIN(hpi_part_, variable))
#define HPI_PART(variable) HPI_PART_AT(HPI_JOIN(hpi_part_, variable), HPI_QUOTE(variable))
#define HPI_PART_AT(part, text) (*(__typeof__(part))hpi_lint_part(text, &part))

#define HPI_ELEMENT_OF(values) HPI_TYPE_OF(*(values))
#define HPI_SCAN_FORM(inclusive) HPI_JOIN(HPI_SCAN_FORM_, inclusive)
#define HPI_SCAN_FORM_1 "hp_scan_inclusive"
#define HPI_SCAN_FORM_0 "hp_scan_exclusive"
#define HPI_SCAN(g, inclusive, op, values, box, identity) \
    (hpi_lint_collective(HPI_SCAN_FORM(inclusive), g, values, 0, HPI_1ST box, \
                         HPI_OPERATOR(op, HPI_ELEMENT_OF(values), identity)), HPI_SOME(*(values)))
#define HPI_BROADCAST(g, name, item, no_item) \
    (hpi_lint_collective("hp_broadcast", g, 0, name, 0, item), HPI_SOME(*(name)))

#define HPI_MARK_VOTE(form, T, g, i, box, each) ({ HPI_MARK(phase, form, g, box, int i = 0) (void)(each); HPI_SOME((T)0); })
#define HPI_ANY_OF(form, g, i, box, condition) HPI_MARK_VOTE(form, bool, g, i, box, condition)
#define HPI_BALLOT(team, i, condition) HPI_MARK_VOTE("hp_ballot", uint64_t, team, i, (1), condition)
#define HPI_SHUFFLE(team, to, from, i, source) \
    ((void)HPI_MARK_VOTE("hp_shuffle", int, team, i, (1), hp_mine(to) = (from)[source]))

#define HPI_FOR_SPANS(g, owner, k, box, first, end) \
    HPI_MARK(spans, "hp_for_spans", g, box, int owner = 0) \
    HPI_DECLARING(index, int64_t hpi_span_first = (first), hpi_span_end = (end), k = 0)
/* clang-format on */

#endif
