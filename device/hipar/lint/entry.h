/* HP_KERNEL, as the lint reads it: the body, whose parameters have roles, and before it a function that names the
 * operator of each result. */
#ifndef HIPAR_LINT_ENTRY_H
#define HIPAR_LINT_ENTRY_H

#include <hipar/detail/signature.h>

/* clang-format off */
#define HPI_HEAD_GROUP(g, ...) HPI_ROLE(group) hp_group g
#define HPI_PARTS(k, ...) HPI_EACH(HPI_CARRIERS, k, __VA_ARGS__)
#define HPI_CARRIERS_PART(k, op, T, name, identity) HPI_GIVE(, HPI_ROLE(carrier) T *hpi_part_##name)
#define HPI_RESULTS_PART(k, op, T, name, identity) HPI_GIVE(HPI_ROLE(result) T *hpi_part_##name = HPI_OPERATOR(op, T, identity);)
#define HPI_RESULTS_SCAN(k, op, name, stored) HPI_GIVE(HPI_ROLE(scan) char hpi_scan_of_##name;)

#define HPI_KEEP(output) (*output)

#define HPI_EACH_ENTRY(k) \
    for (hpi_lint_entry("hp_each_entry"); hpi_going;) HPI_DECLARING(index, HPI_TYPE_OF(hpi_entry) k = 0)
#define HPI_EACH_SEGMENT for (hpi_lint_closing("hp_each_segment"); hpi_going;)

#define HPI_KERNEL(k, ...) \
    const hp_kernel k; \
    HPI_DEFINE_TYPES(k, __VA_ARGS__) \
    HPI_ROLE(results) static void hpi_results_##k(void) { HPI_EACH(HPI_RESULTS, k, __VA_ARGS__) } \
    HPI_ROLE(kernel) static HPI_BODY_HEAD(k, __VA_ARGS__)
/* clang-format on */

#endif
