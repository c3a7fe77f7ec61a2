/* Tile calls and atomics, as markers for the lint. */
#ifndef HIPAR_LINT_MEMORY_H
#define HIPAR_LINT_MEMORY_H

#define HPI_TILE_LOAD(g, tile, extent, array, ...) \
    hpi_lint_collective("hp_tile_load", g, tile, array, 0, extent, __VA_ARGS__)
#define HPI_TILE_STORE(g, tile, extent, array, ...) \
    hpi_lint_collective("hp_tile_store", g, array, tile, 0, extent, __VA_ARGS__)
#define HPI_TILE_FILL(g, tile, ...) hpi_lint_collective("hp_tile_fill", g, tile, 0, 0, __VA_ARGS__)
#define HPI_TILE_WAIT(g, pending) \
    (HPI_DEMAND(HPI_IS_PENDING(pending), HPI_BAD_PENDING), hpi_lint_collective("hp_tile_wait", g, 0, 0, 0))
#define hpi_tile_prefetch(g, ...) hpi_lint_collective("hp_tile_prefetch", g, 0, 0, 0, __VA_ARGS__)

#define HPI_MARK_ATOMIC(form, ...) (hpi_lint_atomic(form, __VA_ARGS__), HPI_SOME(*(HPI_1ST(__VA_ARGS__))))
#define HPI_ATOMIC(name, ...) HPI_MARK_ATOMIC("hp_atomic_" #name, __VA_ARGS__)
#define HPI_ATOMIC_BITS(name, ...) HPI_MARK_ATOMIC(HPI_FORM_OF_##name, __VA_ARGS__)
#define HPI_FORM_OF_bit_and "hp_atomic_and"
#define HPI_FORM_OF_bit_or "hp_atomic_or"
#define HPI_FORM_OF_bit_xor "hp_atomic_xor"

#endif
