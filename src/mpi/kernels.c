#include "../algorithms/kernels/words.h"
#include "pieces.h"

HP_FUNCTION const hpi_piece *piece_of(const hpi_piece *pieces, int count, int64_t item)
{
    for (; count > 1; count -= count / 2)
        pieces += pieces[count / 2].first_item <= item ? count / 2 : 0;
    return pieces;
}

HP_KERNEL(hpi_move_pieces, HP_GROUP(g, HPI_PIECE_ITEMS), HP_OUT(char, to), HP_IN(char, from), HP_IN(hpi_piece, pieces),
          HP_VALUE(int, count), HP_VALUE(int, word_bytes), HP_VALUE(int, run), HP_VALUE(bool, packs))
{
    hp_for_each_nowait(g, i, hp_group_extent(g, 0)) {
        const int64_t item = hp_group_first(g, 0) + i;
        const hpi_piece *piece = piece_of(pieces, count, item);
        const int64_t first = (item - piece->first_item) * run, end = hp_min(first + run, piece->words);
        for (int64_t word = first, words = 0; word < end; word += words) {
            int64_t in_field = piece->in_field;
            for (int64_t d = 0, rest = word; rest; rest /= piece->counts[d++])
                in_field += rest % piece->counts[d] * piece->steps[d];
            const int64_t in_message = piece->in_message + word * word_bytes, step = piece->steps[0];
            words = hp_min(end - word, piece->counts[0] - word % piece->counts[0]);
            hpi_move_words(word_bytes, to + (packs ? in_message : in_field), packs ? word_bytes : step,
                           from + (packs ? in_field : in_message), packs ? step : word_bytes, words, 0);
        }
    }
}

HP_FUNCTION int64_t in_field(hpi_listed listed, int index, int64_t word)
{
    const int64_t element = word / listed.words;
    return (index - listed.first) * listed.index_step + element % listed.counts[0] * listed.steps[0] +
           element / listed.counts[0] * listed.steps[1] + word % listed.words * listed.word_bytes;
}

HP_FUNCTION int64_t in_messages(hpi_listed listed, hpi_entry entry, int64_t word)
{
    return entry.message + entry.padded * listed.bytes_before + entry.place * listed.bytes + word * listed.word_bytes;
}

HP_KERNEL(hpi_move_entries, HP_RANGE(item), HP_OUT(char, to), HP_IN(char, from), HP_IN(hpi_entry, entries),
          HP_VALUE(hpi_listed, listed), HP_VALUE(bool, packs))
{
    const int64_t words = listed.bytes / listed.word_bytes, word = item % words;
    const hpi_entry entry = entries[item / words];
    const int64_t cell = in_field(listed, entry.index, word), sent = in_messages(listed, entry, word);
    hpi_move_words(listed.word_bytes, to + (packs ? sent : cell), 0, from + (packs ? cell : sent), 0, 1, 0);
}

#define ADD(T) *(T *)sum += *(const T *)term
#define ADD_ALL_IN_FLOATS(T) \
    do { \
        float total = hp_float_of(*(T *)sum); \
        for (int k = 0; k < entry->sharers; k++) \
            total += hp_float_of(*(const T *)(messages + in_messages(listed, entry[k], word))); \
        *(T *)sum = hp_stored_as(T, total); \
    } while (0)

HP_KERNEL(hpi_add_entries, HP_RANGE(item), HP_INOUT(char, field), HP_IN(char, messages), HP_IN(hpi_entry, entries),
          HP_VALUE(hpi_listed, listed), HP_VALUE(int, kind))
{
    const int64_t words = listed.bytes / listed.word_bytes, word = item % words;
    const hpi_entry *entry = &entries[item / words];
    char *const sum = field + in_field(listed, entry->index, word);
    const bool are_reals = kind == HPI_REAL || kind == HPI_COMPLEX;
    if (kind == HPI_HALF && entry->sharers)
        ADD_ALL_IN_FLOATS(hp_half);
    if (kind == HPI_BFLOAT16 && entry->sharers)
        ADD_ALL_IN_FLOATS(hp_bfloat16);
    for (int k = 0; k < entry->sharers && listed.word_bytes > 2; k++) {
        const char *const term = messages + in_messages(listed, entry[k], word);
        if (are_reals && listed.word_bytes == 8)
            ADD(double);
        else if (are_reals)
            ADD(float);
        else if (listed.word_bytes == 8)
            ADD(uint64_t);
        else
            ADD(uint32_t);
    }
}
