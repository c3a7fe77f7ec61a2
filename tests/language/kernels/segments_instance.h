/* Included once for each index type I, whose width is HP_SUFFIX. Segments may overlap, hence the atomics. */

HP_KERNEL(HP_INSTANCE(fold_segments_), HP_SEGMENTS(segment, I), HP_VALUE(int64_t, origin), HP_INOUT(uint32_t, marks),
          HP_INOUT(int, closings), HP_OUT(segment_result, results), HP_SEGMENT_REDUCE(hp_sum, uint32_t, sum),
          HP_SEGMENT_REDUCE(hp_min, uint32_t, low), HP_SEGMENT_REDUCE(join_digests, digest, joined, digest_of(0, 1)))
{
    hp_each_entry(k) {
        const uint32_t value = entry_value(segment, k);
        hp_atomic_add(&marks[k - origin], value);
        hp_part(sum) += value;
        hp_part(low) = hp_min(hp_part(low), value);
        hp_part(joined) = join_digests(hp_part(joined), digest_of(value, value | 1));
    }
    hp_each_segment() {
        const segment_result result = {hp_part(joined), hp_part(sum), hp_part(low)};
        results[segment] = result;
        closings[segment]++;
    }
}

HP_KERNEL(HP_INSTANCE(scatter_segments_), HP_SEGMENTS(segment, I), HP_VALUE(int64_t, origin), HP_INOUT(uint32_t, marks),
          HP_INOUT(int, closings))
{
    uint32_t *const first_mark = marks;
    hp_each_entry(k)
        hp_atomic_add(first_mark + (k - origin), entry_value(segment, k));
    hp_each_segment()
        closings[segment]++;
}

#undef I
#undef HP_SUFFIX
