/* The text of a fault that has a bad index. A GPU writes it too, so this needs no library and no array. A target's
 * primitives include it, once they have HPI_INLINE. */
#ifndef HIPAR_DETAIL_FAULTS_H
#define HIPAR_DETAIL_FAULTS_H

/* An index that is not among the `count` from `first`. */
typedef struct hpi_stray {
    int64_t index, first, count;
    int axis; /* negative for a list */
} hpi_stray;

HPI_INLINE hpi_stray hpi_stray_of(int64_t index, int64_t first, int64_t count, int axis)
{
    const hpi_stray stray = {index, first, count, axis};
    return stray;
}

/* These write at `at`, as far as there is room, and give the next place. */
HPI_INLINE int hpi_write_words(char *to, int at, const char *words)
{
    HPI_NO_UNROLL
    for (; *words && at < HPI_FAULT_TEXT - 1; ++words)
        to[at++] = *words;
    to[at] = 0;
    return at;
}

HPI_INLINE int hpi_write_number(char *to, int at, int64_t number)
{
    uint64_t rest = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    int end = at + (number < 0) + 1;
    HPI_NO_UNROLL
    for (uint64_t more = rest / 10; more; more /= 10)
        ++end;
    if (end >= HPI_FAULT_TEXT)
        return at;
    to[at] = '-';
    to[end] = 0;
    HPI_NO_UNROLL
    for (int digit = end; digit-- > at + (number < 0); rest /= 10)
        to[digit] = (char)('0' + rest % 10);
    return end;
}

/* As in "TEXT: 9 along x, where the indices are 0 to 3". */
HPI_INLINE void hpi_write_stray(char *to, const char *text, hpi_stray stray)
{
    const int axis = stray.axis;
    int at = hpi_write_number(to, hpi_write_words(to, hpi_write_words(to, 0, text), ": "), stray.index);
    at = hpi_write_words(to, at,
                         axis < 0    ? ""
                         : axis == 0 ? " along x"
                         : axis == 1 ? " along y"
                         : axis == 2 ? " along z"
                                     : " along axis ");
    at = axis > 2 ? hpi_write_number(to, at, axis) : at;
    at = hpi_write_words(to, at, stray.count > 0 ? ", where the indices are " : ", where there are no indices");
    if (stray.count > 0)
        hpi_write_number(to, hpi_write_words(to, hpi_write_number(to, at, stray.first), " to "),
                         stray.first + (stray.count - 1));
}

#endif
