/* The interpreter really stops at what the other tests rely on it to stop at. */
#include "interpreted.h"

#include <signal.h>
#include <string.h>

static const char *statements;

static const int *run_statements(void)
{
    return interpret("",
                     test_format("HP_KERNEL(k, HP_GROUP(g, 64), HP_INOUT(int, in), HP_INOUT(int, out))\n"
                                 "{ hp_local int tile[64]; int x; hp_for_items(g, it) { %s } }",
                                 statements),
                     1);
}

static void run_and_drop(void)
{
    run_statements();
}

static void check_stops(const char *faulty, const char *message)
{
    statements = faulty;
    const test_result result = run_in_child(run_and_drop);
    CHECK_CONTAINS(result.output, test_format("fake HIP: hpi_entry_k on %s, group 0", interpreted_processor()),
                   message);
    CHECK_EQ(result.status, 128 + SIGABRT);
}

TEST(harshness, an_unknown_opcode_is_named)
{
    check_stops("asm volatile(\"v_cubeid_f32 %0, 0, 0, 0\" : \"=v\"(x));",
                "the opcode v_cubeid_f32 is not interpreted");
}

TEST(harshness, an_unknown_modifier_is_named)
{
    check_stops("asm volatile(\"v_add_f32_e64 %0, 1.0, 1.0 mul:2\" : \"=v\"(x));", "modifier mul:2 is not interpreted");
}

/* The wait covers only the first load. */
TEST(harshness, a_register_is_not_used_before_its_load_has_arrived)
{
    check_stops("asm volatile(\"global_load_dword v40, %0, off\\nglobal_load_dword v41, %0, off\\ns_waitcnt vmcnt(1)\\n"
                "v_add_f32 v42, v40, v41\" :: \"v\"(in) : \"v40\", \"v41\", \"v42\");",
                "v41 is used before the wait for its load");
}

TEST(harshness, scalar_loads_arrive_in_any_order)
{
    check_stops("asm volatile(\"s_load_dword s40, %0, 0\\ns_load_dword s41, %0, 0\\ns_waitcnt lgkmcnt(1)\\n"
                "s_mov_b32 s42, s40\" :: \"s\"(in) : \"s40\", \"s41\", \"s42\");",
                "s40 is used before the wait for its load");
}

TEST(harshness, an_address_stays_within_its_allocation)
{
    check_stops("out[it.x] = in[it.x - 1];", "not within an allocation that it may read");
}

TEST(harshness, an_address_stays_within_local_memory)
{
    check_stops("((volatile int *)tile)[it.x + 1 + in[0]] = 1;", "at 256 are outside its 256 bytes of local memory");
}

TEST(harshness, an_address_stays_within_scratch)
{
    check_stops("volatile int own[8]; own[it.x + in[0]] = 1;", "bytes of scratch");
}

CHILD_TEST(harshness, registers_local_memory_and_scratch_start_as_poison)
{
    statements = "volatile int own[8];\n"
                 "asm volatile(\"v_mov_b32 %0, v40\" : \"=v\"(out[0]) :: \"v40\");\n"
                 "asm volatile(\"v_mov_b32 %0, s40\" : \"=v\"(out[1]) :: \"s40\");\n"
                 "out[2] = ((volatile int *)tile)[in[0]], out[3] = own[in[0]];";
    float values[4];
    memcpy(values, run_statements(), sizeof values);
    for (size_t i = 0; i < COUNT(values); i++)
        CHECK(__builtin_isnan(values[i]));
}
