/* The names of memory instructions. Each is a space and then words that each say one thing, so a table of words covers
 * every combination, in both gfx9's and gfx11's spellings. */
#define _GNU_SOURCE
#include "access.h"

#include <stdio.h>

/* A field that is zero leaves what the other words say. */
static const struct word {
    const char *spellings;
    unsigned char action, type, bytes, half, addresses, stride;
} words[] = {
    {" load read ", .action = LOAD},
    {" store write ", .action = STORE},
    {" read2 ", .action = LOAD, .addresses = 2},
    {" write2 ", .action = STORE, .addresses = 2},
    {" read2st64 ", .action = LOAD, .addresses = 2, .stride = 64},
    {" write2st64 ", .action = STORE, .addresses = 2, .stride = 64},
    {" 2addr ", .addresses = 2},
    {" stride64 ", .stride = 64},
    {" atomic rtn ", .action = 0},
    {" swap wrxchg storexchg ", .action = SWAP},
    {" cmpswap cmpstore ", .action = SWAP_IF},
    {" cmpst ", .action = IF_SWAP},
    {" add ", .action = ADD},
    {" sub ", .action = SUBTRACT},
    {" min umin ", .action = MINIMUM},
    {" max umax ", .action = MAXIMUM},
    {" smin ", .action = MINIMUM, .type = SIGNED},
    {" smax ", .action = MAXIMUM, .type = SIGNED},
    {" and ", .action = AND},
    {" or ", .action = OR},
    {" xor ", .action = XOR},
    {" inc ", .action = INCREASE},
    {" dec ", .action = DECREASE},
    {" byte ubyte b8 u8 ", .bytes = 1},
    {" sbyte i8 ", .bytes = 1, .type = SIGNED},
    {" short ushort b16 u16 ", .bytes = 2},
    {" sshort i16 ", .bytes = 2, .type = SIGNED},
    {" dword b32 u32 ", .bytes = 4},
    {" i32 ", .bytes = 4, .type = SIGNED},
    {" f32 ", .bytes = 4, .type = REAL},
    {" dwordx2 x2 b64 u64 ", .bytes = 8},
    {" i64 ", .bytes = 8, .type = SIGNED},
    {" f64 ", .bytes = 8, .type = REAL},
    {" dwordx3 b96 ", .bytes = 12},
    {" dwordx4 b128 ", .bytes = 16},
    {" dwordx8 b256 ", .bytes = 32},
    {" dwordx16 b512 ", .bytes = 64},
    {" d16 ", .half = LOW_HALF},
    {" hi ", .half = HIGH_HALF},
};

static bool add_word(const char *text, struct word *sum)
{
    char padded[64];
    snprintf(padded, sizeof padded, " %s ", text);
    for (const struct word *word = words; word < words + COUNT_OF(words); word++) {
        if (!strstr(word->spellings, padded))
            continue;
#define TAKE(field) sum->field = word->field ? word->field : sum->field
        TAKE(action), TAKE(type), TAKE(bytes), TAKE(half), TAKE(addresses), TAKE(stride);
        return true;
    }
    return false;
}

static int space_named(const char *name)
{
    static const char *const spaces[] = {"global", "flat", "scratch", "buffer", "ds", "s"};
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        if (strcmp(name, spaces[i]) == 0)
            return (int)i;
    return -1;
}

static void order_operands(const syntax *s, instruction *in)
{
    const struct access *a = &in->access;
    const operand *next = s->operands;
    operand *o = memset(in->operands, 0, sizeof in->operands);
    if (a->returns)
        o[RESULT] = *next++;
    if (a->space == BUFFER && !a->returns)
        o[DATA] = *next++;
    if (a->space != CONSTANT)
        o[ADDRESS] = *next++;
    if (a->space != BUFFER && a->action != LOAD)
        o[DATA] = *next++;
    o[a->space == LOCAL ? MORE_DATA : BASE] = *next++;
    o[SCALAR_OFFSET] = *next;
    if (a->action == SWAP_IF && a->space != LOCAL) {
        o[DATA].count /= 2;
        o[MORE_DATA] = o[DATA];
        o[MORE_DATA].first += o[DATA].count;
    }
    in->first_read = ADDRESS;
}

bool decode_access(syntax *s, instruction *in)
{
    char name[sizeof s->name], *rest = memcpy(name, s->name, sizeof name);
    const int space = space_named(strsep(&rest, "_"));
    struct word sum = {.bytes = 4, .addresses = 1, .stride = 1};
    while (rest)
        if (!add_word(strsep(&rest, "_"), &sum))
            return false;
    if (space < 0 || !sum.action || (space == CONSTANT && sum.action != LOAD) ||
        (sum.action > STORE && (space == BUFFER || sum.addresses > 1)))
        return false;
    const int step = sum.bytes * sum.stride;
    const bool is_pair = sum.addresses > 1;
    in->run = space == CONSTANT ? run_scalar_load : run_access;
    in->access = (struct access){
        (unsigned char)space,
        sum.action,
        sum.type,
        sum.bytes,
        sum.half,
        .returns =
            sum.action == LOAD || (sum.action != STORE && (has(s, GLC) || has(s, SC0) || strstr(s->name, "rtn"))),
        .is_coherent = has(s, GLC) || has(s, SC1),
        .addresses = sum.addresses,
        .offsets = {is_pair ? s->modifiers[OFFSET0] * step : s->modifiers[OFFSET], s->modifiers[OFFSET1] * step}};
    order_operands(s, in);
    return true;
}
