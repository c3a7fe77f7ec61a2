/* Included once for each element type T, whose size is HP_SUFFIX. */

HP_KERNEL(HP_INSTANCE(move_tile_of_), HP_GROUP(g), HP_IN_ARRAY(T, from), HP_OUT_ARRAY(T, to), HP_OUT(T, seen),
          HP_IN(T, fill), HP_LOCAL(T, room), HP_VALUE(tile_trip, trip))
{
    const int nx = trip.size[0], ny = trip.size[1], nz = trip.size[2];
    const hp_shape shape = trip.layout == PACKED   ? hp_array_shape(hp_packed(room, nx, ny, nz))
                           : trip.layout == PADDED ? hp_array_shape(hp_padded(room, nx, ny, nz))
                                                   : hp_array_shape(hp_padded_wide(room, nx, ny, nz));
    hp_array(tile, hp_pitched(room + trip.skew, shape));

    hp_tile_load(g, tile, from, hp_origin(trip.from[0], trip.from[1], trip.from[2]), load_flags(trip), *fill);
    if (trip.timing == ASYNC)
        hp_tile_wait(g);
    if (trip.timing == NO_WAIT)
        hp_for_items(g, it) {
        }
    hp_for_each_3d_nowait(g, z, y, x, nz, ny, nx)
        seen[(z * ny + y) * nx + x] = hp_at(tile, x, y, z);
    hp_tile_store(g, tile, to, hp_origin(trip.to[0], trip.to[1], trip.to[2]), trip.turn_out ? HP_TRANSPOSED : 0);
}

#undef T
#undef HP_SUFFIX
