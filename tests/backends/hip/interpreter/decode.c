/* From an address to an instruction: LLVM's text, its operands and modifiers, and the family that knows its opcode. */
#include "machine.h"

#include <ctype.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <stdio.h>
#include <stdlib.h>

enum { TEXT_BYTES = 256 };

static bool skip(const char **text, const char *prefix)
{
    const bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

static bool parse_special(const char *text, operand *o)
{
    static const struct {
        const char *name;
        int first, count;
    } specials[] = {{"vcc", VCC, 2},
                    {"exec", EXEC, 2},
                    {"flat_scratch", FLAT_SCRATCH, 2},
                    {"src_shared_base", SHARED_BASE, 2},
                    {"src_private_base", PRIVATE_BASE, 2},
                    {"m0", M0, 1},
                    {"src_scc", SCC, 1}};
    for (size_t i = 0; i < COUNT_OF(specials); i++) {
        if (!skip(&text, specials[i].name))
            continue;
        o->kind = SCALAR;
        o->first = specials[i].first + (strncmp(text, "_hi", 3) == 0);
        o->count = *text == '_' ? 1 : specials[i].count;
        return true;
    }
    return strcmp(text, "off") == 0 || strcmp(text, "null") == 0;
}

/* As in s4, v[2:3], a7 or v1.h. */
static bool parse_registers(const char *text, operand *o)
{
    if (!strchr("sva", *text) || !(isdigit((unsigned char)text[1]) || text[1] == '['))
        return false;
    char *end;
    const int first = (int)strtol(text + 1 + (text[1] == '['), &end, 10);
    o->kind = *text == 's' ? SCALAR : VECTOR;
    o->first = first + (*text == 'a' ? FIRST_ACCUMULATOR : 0);
    o->count = *end == ':' ? atoi(end + 1) - first + 1 : 1;
    if (*end == '.')
        o->bits = 16, o->shift = end[1] == 'h' ? 16 : 0;
    return true;
}

static bool parse_constant(const char *text, operand *o)
{
    if (!isdigit((unsigned char)text[*text == '-']))
        return false;
    o->kind = strchr(text, '.') ? INLINE_REAL : strchr(text, 'x') ? LITERAL : INLINE_INTEGER;
    /* LLVM prints too few digits of 1 / 2 pi. */
    o->value = o->kind != INLINE_REAL ? strtoull(text, NULL, 0)
               : skip(&text, "0.159") ? 0x3fc45f306dc9c882
                                      : double_bits(strtod(text, NULL));
    return true;
}

/* The only field of a hardware register that compilers read: the top 16 bits of either aperture. */
static bool parse_hardware_register(const char *text, operand *o)
{
    o->kind = LITERAL;
    o->value = (strcmp(text, "hwreg(HW_REG_SH_MEM_BASES, 16, 16)") == 0  ? SHARED_APERTURE
                : strcmp(text, "hwreg(HW_REG_SH_MEM_BASES, 0, 16)") == 0 ? PRIVATE_APERTURE
                                                                         : 0) >>
               16;
    return o->value;
}

static bool parse_operand(const char *text, operand *o)
{
    *o = (operand){0};
    o->negated = skip(&text, "neg(") || (!isdigit((unsigned char)text[1]) && skip(&text, "-"));
    o->absolute = skip(&text, "|");
    o->extends_sign = skip(&text, "sext(");
    skip(&text, "lit(");
    return parse_registers(text, o) || parse_constant(text, o) || parse_special(text, o) ||
           parse_hardware_register(text, o);
}

/* A part of a register is its shift times 256, plus its bits. */
static int modifier_value(const char *text)
{
    int list = 0;
    if (*text == '[') {
        for (size_t i = 0; 2 * i + 1 < strlen(text); i++)
            list |= (text[2 * i + 1] == '1') << i;
        return list;
    }
    if (skip(&text, "BYTE_"))
        return atoi(text) * 8 * 256 + 8;
    if (skip(&text, "WORD_"))
        return atoi(text) * 16 * 256 + 16;
    static const struct {
        const char *word;
        int value;
    } words[] = {
        {"DWORD", 0}, {"UNUSED_PAD", 0}, {"UNUSED_PRESERVE", 1}, {"SRC0)", INDEXED_SOURCE}, {"DST)", INDEXED_RESULT}};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcmp(text, words[i].word) == 0)
            return words[i].value;
    if (!isdigit((unsigned char)text[*text == '-']))
        stop("the modifier's value %s is not interpreted", text);
    return (int)strtol(text, NULL, 0);
}

static void parse_modifier(const char *text, syntax *s)
{
    static const struct {
        const char *name;
        modifier is;
    } names[] = {{"offset", OFFSET},     {"offset0", OFFSET0},
                 {"offset1", OFFSET1},   {"offen", OFFEN},
                 {"glc", GLC},           {"sc0", SC0},
                 {"sc1", SC1},           {"slc", CACHE_HINT},
                 {"dlc", CACHE_HINT},    {"nt", CACHE_HINT},
                 {"clamp", CLAMP},       {"op_sel", OP_SEL},
                 {"neg_lo", NEG_LO},     {"op_sel_hi", OP_SEL_HI},
                 {"neg_hi", NEG_HI},     {"dst_sel", DST_SEL},
                 {"vmcnt", VMCNT},       {"dst_unused", DST_UNUSED},
                 {"src0_sel", SRC0_SEL}, {"src1_sel", SRC1_SEL},
                 {"lgkmcnt", LGKMCNT},   {"expcnt", EXPCNT},
                 {"gpr_idx", GPR_IDX}};
    const size_t length = strcspn(text, ":(");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strlen(names[i].name) == length && memcmp(text, names[i].name, length) == 0) {
            s->given |= 1u << names[i].is;
            s->modifiers[names[i].is] = text[length] ? modifier_value(text + length + 1) : 1;
            return;
        }
    }
    stop("the operand or modifier %s is not interpreted", text);
}

/* Cuts the next word off `*rest`. Brackets keep a word together. */
static char *next_word(char **rest)
{
    char *word = *rest + strspn(*rest, " ,\t"), *end = word;
    for (int depth = 0; *end && (depth || !strchr(" ,\t", *end)); end++)
        depth += (*end == '(' || *end == '[') - (*end == ')' || *end == ']');
    *rest = end + (*end != '\0');
    *end = '\0';
    return *word ? word : NULL;
}

static void replace(char *name, const char *part, const char *shorter)
{
    char *at = strstr(name, part);
    if (!at)
        return;
    memmove(at + strlen(shorter), at + strlen(part), strlen(at + strlen(part)) + 1);
    for (; *shorter; shorter++)
        *at++ = *shorter;
}

/* Leaves out the encoding, and gives gfx11's opcodes the names that the tables have, which are gfx9's. */
static void normalise(char *name)
{
    static const char *const spellings[][2] = {{"_e32", ""},
                                               {"_e64", ""},
                                               {"_sdwa", ""},
                                               {"v_dual_", "v_"},
                                               {"_nc_", "_"},
                                               {"v_add_co_ci", "v_addc_co"},
                                               {"v_sub_co_ci", "v_subb_co"},
                                               {"v_subrev_co_ci", "v_subbrev_co"},
                                               {"_not1", "n2"},
                                               {"_not0", "n1"},
                                               {"s_ctz_i32", "s_ff1_i32"},
                                               {"v_ctz_i32_b32", "v_ffbl_b32"},
                                               {"v_clz_i32_u32", "v_ffbh_u32"},
                                               {"v_cls_i32", "v_ffbh_i32"},
                                               {"s_flbit_i32_b", "s_clz_i32_u"}};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        replace(name, spellings[i][0], spellings[i][1]);
}

/* These only tell the hardware how to schedule or what to free, and have operands of their own kinds. */
static bool is_advice(const char *name, const char *rest)
{
    static const char *const names[] = {"s_nop",      "s_delay_alu", "s_clause", "s_waitcnt_depctr",
                                        "s_wait_alu", "s_setprio",   "v_nop",    "s_set_inst_prefetch_distance"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return strcmp(name, "s_sendmsg") == 0 && strstr(rest, "MSG_DEALLOC_VGPRS");
}

static void do_nothing(wave *w, const instruction *in)
{
}

static void decode_text(char *text, instruction *in)
{
    syntax s = {0};
    snprintf(s.name, sizeof s.name, "%s", next_word(&text));
    normalise(s.name);
    in->run = do_nothing;
    if (is_advice(s.name, text))
        return;
    for (const char *word; (word = next_word(&text));) {
        if (s.operand_count < MAX_OPERANDS && parse_operand(word, &s.operands[s.operand_count]))
            s.operand_count++;
        else
            parse_modifier(word, &s);
    }
    memcpy(in->operands, s.operands, sizeof in->operands);
    if (!decode_control(&s, in) && !decode_scalar(&s, in) && !decode_across_lanes(&s, in) && !decode_vector(&s, in) &&
        !decode_access(&s, in))
        stop("the opcode %s is not interpreted", s.name);
}

static LLVMDisasmContextRef disassembler(void)
{
    static LLVMDisasmContextRef contexts[CHIPS];
    if (!contexts[machine.chip]) {
        LLVMInitializeAMDGPUTargetInfo();
        LLVMInitializeAMDGPUTargetMC();
        LLVMInitializeAMDGPUDisassembler();
        contexts[machine.chip] =
            LLVMCreateDisasmCPU("amdgcn-amd-amdhsa", fake_devices[machine.device].processor, NULL, 0, NULL, NULL);
    }
    return contexts[machine.chip];
}

static instruction *decode(u64 address, size_t bytes_left)
{
    char text[TEXT_BYTES];
    const size_t bytes = LLVMDisasmInstruction(disassembler(), (uint8_t *)address, bytes_left, 0, text, sizeof text);
    if (!bytes)
        stop("LLVM cannot decode %#x", *(const u32 *)address);
    char *start = text + strspn(text, " \t"), *second = strstr(text, " :: ");
    instruction *in = fake_calloc(sizeof *in + strlen(start) + 1);
    memcpy(in->text, start, strlen(start) + 1);
    in->bytes = (int)bytes;
    if (second) {
        *second = '\0';
        decode_text(second + strlen(" :: "), in->twin = fake_calloc(sizeof *in));
    }
    decode_text(start, in);
    return in;
}

const instruction *instruction_at(u64 address)
{
    fake_program *program = machine.launch->function->program;
    const u64 offset = address - (uintptr_t)program->loaded;
    if (offset >= program->loaded_bytes || offset % 4)
        stop("a jump to %#llx leaves the code", (unsigned long long)address);
    if (!program->decoded)
        program->decoded = fake_calloc((program->loaded_bytes / 4 + 1) * sizeof(instruction *));
    instruction **known = (instruction **)program->decoded + offset / 4;
    return *known ? *known : (*known = decode(address, program->loaded_bytes - offset));
}

void fake_forget_program(fake_program *program)
{
    instruction **known = program->decoded;
    for (size_t i = 0; known && i < program->loaded_bytes / 4; i++) {
        if (known[i])
            free(known[i]->twin);
        free(known[i]);
    }
    free(known);
}

/* A literal has 32 bits. They are a double's high half, and an integer's low half. */
void fit_constant(operand *o, int bits, bool is_real, bool is_signed)
{
    if (o->kind == INLINE_REAL && bits == 16)
        stop("halves are not interpreted");
    if (o->kind == INLINE_REAL && bits < 64)
        o->value = float_bits((float)as_double(o->value));
    if (o->kind == LITERAL && bits == 64 && o->value <= UINT32_MAX)
        o->value = is_real ? o->value << 32 : is_signed ? (u64)(i32)o->value : o->value;
    if (bits < 64)
        o->value = (u32)o->value;
}

int outcomes_of(const char *name)
{
    static const char *const names[16] = {"f_", "lt_",  "eq_",  "le_",  "gt_",  "lg_",  "ge_",  "o_",
                                          "u_", "nge_", "nlg_", "ngt_", "nle_", "neq_", "nlt_", "t_"};
    for (int outcomes = 0; outcomes < 16; outcomes++)
        if (skip(&name, names[outcomes]))
            return outcomes;
    return skip(&name, "ne_") ? LESS | GREATER : skip(&name, "tru_") ? 15 : -1;
}
