/* What goes into a message. On a grid that is pieces, which are boxes of a field's words, and else entries of lists. */
#ifndef HIPAR_MPI_PIECES_H
#define HIPAR_MPI_PIECES_H

#include <hipar/shared.h>

enum { HPI_PIECE_ITEMS = 128 };

typedef struct hpi_piece {
    int64_t first_item, words;
    int64_t in_message, in_field; /* where it starts, in bytes */
    int64_t counts[HP_MAX_RANK], steps[HP_MAX_RANK];
} hpi_piece;

/* An item moves `run` words of one piece: if it `packs`, from the field to the messages, and else back. */
HP_DECLARE_KERNEL(hpi_move_pieces, HP_GROUP(g, HPI_PIECE_ITEMS), HP_OUT(char, to), HP_IN(char, from),
                  HP_IN(hpi_piece, pieces), HP_VALUE(int, count), HP_VALUE(int, word_bytes), HP_VALUE(int, run),
                  HP_VALUE(bool, packs));

/* One index of a neighbour's list. A message has each field in turn, with room for `padded` entries of it. */
typedef struct hpi_entry {
    int64_t message; /* where that starts, in bytes */
    int index, place, padded;
    int sharers; /* owned entries are sorted by index, and the first that has one counts them; the rest have zero */
} hpi_entry;

/* What one index stands for in a field: `counts[0]` elements along one axis, for each of `counts[1]` along another. */
typedef struct hpi_listed {
    int64_t first, index_step, counts[2], steps[2];
    int64_t bytes, bytes_before; /* of one index; of one of each earlier field */
    int word_bytes, words;       /* of an element */
} hpi_listed;

/* The range of both is hp_elements(entries * words of an index). */
HP_DECLARE_KERNEL(hpi_move_entries, HP_RANGE(item), HP_OUT(char, to), HP_IN(char, from), HP_IN(hpi_entry, entries),
                  HP_VALUE(hpi_listed, listed), HP_VALUE(bool, packs));
HP_DECLARE_KERNEL(hpi_add_entries, HP_RANGE(item), HP_INOUT(char, field), HP_IN(char, messages),
                  HP_IN(hpi_entry, entries), HP_VALUE(hpi_listed, listed), HP_VALUE(int, kind));

#endif
