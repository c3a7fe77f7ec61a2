/* A piece is a box of a field's words, which lies packed in a message. */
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

#endif
