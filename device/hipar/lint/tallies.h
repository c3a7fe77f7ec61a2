/* Reducing into an array, as a marker for the lint, to which it is an atomic. */
#ifndef HIPAR_LINT_TALLIES_H
#define HIPAR_LINT_TALLIES_H

typedef int hpi_tally;
enum {
    HPI_NO_ARRAY_FOLDS_WITH_hp_sum,
    HPI_NO_ARRAY_FOLDS_WITH_hp_cadd,
    HPI_NO_ARRAY_FOLDS_WITH_hp_min,
    HPI_NO_ARRAY_FOLDS_WITH_hp_max,
    HPI_NO_ARRAY_FOLDS_WITH_hp_nanmin,
    HPI_NO_ARRAY_FOLDS_WITH_hp_nanmax,
    HPI_NO_ARRAY_FOLDS_WITH_hp_any,
    HPI_NO_ARRAY_FOLDS_WITH_hp_all,
    HPI_NO_ARRAY_FOLDS_WITH_hp_argmin,
    HPI_NO_ARRAY_FOLDS_WITH_hp_argmax,
    HPI_NO_ARRAY_FOLDS_WITH_hp_nanargmin,
    HPI_NO_ARRAY_FOLDS_WITH_hp_nanargmax
};

#define HPI_REDUCE_AT(name, outside, value, ...) \
    hpi_lint_atomic("hp_reduce_at", hpi_tallied_##name, (value), sizeof(*hpi_tallied_##name = (value)), __VA_ARGS__)

#endif
