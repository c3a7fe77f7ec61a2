/* Moving elements of any type, as words of 1, 2, 4 or 8 bytes. */
#ifndef HIPAR_ALGORITHMS_WORDS_H
#define HIPAR_ALGORITHMS_WORDS_H

#include <hipar/kernel.h>

#define HPI_MOVE_WORDS_OF(T) \
    for (int64_t i = 0; i < count; i++) \
    *(T *)(to + i * to_step) = (T)(*(const T *)(from + i * from_step) ^ flipped)

/* The steps are in bytes, and the bits of `flipped` change on the way. */
HP_FUNCTION void hpi_move_words(int word_bytes, char *to, int64_t to_step, const char *from, int64_t from_step,
                                int64_t count, uint64_t flipped)
{
    if (word_bytes == 8)
        HPI_MOVE_WORDS_OF(uint64_t);
    else if (word_bytes == 4)
        HPI_MOVE_WORDS_OF(uint32_t);
    else if (word_bytes == 2)
        HPI_MOVE_WORDS_OF(uint16_t);
    else
        HPI_MOVE_WORDS_OF(uint8_t);
}

#define HPI_SET_WORDS_OF(T) \
    for (int64_t i = 0; i < count; i++) \
    *(T *)(to + i * step) = (T)word

HP_FUNCTION void hpi_set_words(int word_bytes, char *to, int64_t step, int64_t count, uint64_t word)
{
    if (word_bytes == 8)
        HPI_SET_WORDS_OF(uint64_t);
    else if (word_bytes == 4)
        HPI_SET_WORDS_OF(uint32_t);
    else if (word_bytes == 2)
        HPI_SET_WORDS_OF(uint16_t);
    else
        HPI_SET_WORDS_OF(uint8_t);
}

#endif
