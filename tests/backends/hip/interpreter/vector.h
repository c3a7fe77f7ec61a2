/* Between the operands of vector instructions and their meanings. */
#ifndef INTERPRETER_VECTOR_H
#define INTERPRETER_VECTOR_H

#include "machine.h"

typedef enum value_type { IS_none, IS_bit, IS_u16, IS_i16, IS_u32, IS_i32, IS_f32, IS_u64, IS_i64, IS_f64 } value_type;

/* Values lie as in registers: every lane's low word, and then every lane's high word. */
typedef struct lane_values {
    _Alignas(64) u32 result[2 * LANES], flags[LANES], copies[3][2 * LANES];
    const u32 *sources[3];
    u64 vcc;
    int detail;
} lane_values;

typedef struct vector_opcode {
    const char *name;
    void (*compute)(lane_values *values); /* in every lane, active or not */
    value_type result, sources[3];
    bool has_flags;
} vector_opcode;

/* NULL if there is none of that name. */
const vector_opcode *find_vector_opcode(const char *name);

#endif
