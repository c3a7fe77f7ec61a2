/* Collectives, as markers for the lint. */
#ifndef HIPAR_LINT_COLLECTIVES_H
#define HIPAR_LINT_COLLECTIVES_H

/* clang-format off */
#define HPI_ELEMENT_OF(values) HPI_TYPE_OF(*(values))
#define HPI_SCAN_FORM(inclusive) HPI_JOIN(HPI_SCAN_FORM_, inclusive)
#define HPI_SCAN_FORM_1 "hp_scan_inclusive"
#define HPI_SCAN_FORM_0 "hp_scan_exclusive"
#define HPI_SCAN(g, inclusive, op, values, box, identity) \
    (hpi_lint_collective(HPI_SCAN_FORM(inclusive), g, values, 0, HPI_1ST box, \
                         HPI_OPERATOR(op, HPI_ELEMENT_OF(values), identity)), HPI_SOME(*(values)))
#define HPI_BROADCAST(g, name, item, no_item) \
    (hpi_lint_collective("hp_broadcast", g, 0, name, 0, (int64_t)+(item)), HPI_SOME(*(name)))

#define HPI_MARK_VOTE(form, T, g, i, box, each) ({ HPI_MARK(phase, form, g, box, int i = 0) (void)(each); HPI_SOME((T)0); })
#define HPI_ANY_OF(form, g, i, box, condition) HPI_MARK_VOTE(form, bool, g, i, box, condition)
/* clang-format on */

#endif
