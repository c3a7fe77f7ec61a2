/* hp_tile_prefetch: a phase that asks for each cache line of the box. */
#ifndef HIPAR_ALGORITHMS_PREFETCH_H
#define HIPAR_ALGORITHMS_PREFETCH_H

HPI_FUNCTION void hpi_tile_prefetch(hp_group g, hpi_plain_shape tile, const char *array, hpi_plain_shape shape,
                                    hp_point origin, int64_t element_bytes)
{
    const int64_t first = hp_max(origin.x, 0) * element_bytes;
    const int64_t bytes = hp_min(origin.x + tile.nx, shape.nx) * element_bytes - first;
    const int64_t lines = bytes > 0 ? (bytes + HPI_PREFETCH_BYTES - 1) / HPI_PREFETCH_BYTES : 0;
    hp_for_each_3d_nowait(g, line, y, z, lines, tile.ny, tile.nz) {
        const hp_point at = {first + (int64_t)line * HPI_PREFETCH_BYTES, origin.y + y, origin.z + z};
        if ((uint64_t)at.y < (uint64_t)shape.ny && (uint64_t)at.z < (uint64_t)shape.nz)
            hpi_prefetch(array + hpi_offset(shape, at, 1));
    }
}

#define HPI_TILE_PREFETCH hpi_tile_prefetch

#endif
