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
