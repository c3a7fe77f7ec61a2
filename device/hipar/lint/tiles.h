/* Tile calls, as markers for the lint. */
#ifndef HIPAR_LINT_TILES_H
#define HIPAR_LINT_TILES_H

#define HPI_TILE_LOAD(g, tile, extent, array, ...) \
    hpi_lint_collective("hp_tile_load", g, tile, array, 0, extent, __VA_ARGS__)
#define HPI_TILE_STORE(g, tile, extent, array, ...) \
    hpi_lint_collective("hp_tile_store", g, array, tile, 0, extent, __VA_ARGS__)
#define HPI_TILE_FILL(g, tile, ...) hpi_lint_collective("hp_tile_fill", g, tile, 0, 0, __VA_ARGS__)
#define HPI_TILE_WAIT(g, pending) \
    (HPI_DEMAND(HPI_IS_PENDING(pending), HPI_BAD_PENDING), hpi_lint_collective("hp_tile_wait", g, 0, 0, 0))
#define HPI_TILE_PREFETCH(g, ...) hpi_lint_collective("hp_tile_prefetch", g, 0, 0, 0, __VA_ARGS__)

#endif
