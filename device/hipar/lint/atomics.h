/* Atomics, as markers for the lint. */
#ifndef HIPAR_LINT_ATOMICS_H
#define HIPAR_LINT_ATOMICS_H

#define HPI_MARK_ATOMIC(form, ...) (hpi_lint_atomic(form, __VA_ARGS__), HPI_SOME(*(HPI_1ST(__VA_ARGS__))))
#define HPI_ATOMIC(name, ...) HPI_MARK_ATOMIC("hp_atomic_" #name, __VA_ARGS__)
#define HPI_ATOMIC_ADD(...) HPI_ATOMIC(add, __VA_ARGS__)
#define HPI_ATOMIC_BITS(name, ...) HPI_MARK_ATOMIC(HPI_FORM_OF_##name, __VA_ARGS__)
#define HPI_FORM_OF_await "hp_atomic_await"
#define HPI_FORM_OF_bit_and "hp_atomic_and"
#define HPI_FORM_OF_bit_or "hp_atomic_or"
#define HPI_FORM_OF_bit_xor "hp_atomic_xor"

#endif
