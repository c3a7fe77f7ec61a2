/* Pointers in a kernel's data, which lead to mirrors. */
#include "program/model.h"
#include "support.h"

#include <string.h>

HP_DECLARE_KERNEL(advance);
HP_DECLARE_KERNEL(row_sums);
HP_DECLARE_KERNEL(span_sums);
HP_DECLARE_KERNEL(doubles);
HP_DECLARE_KERNEL(mixes);

enum { CELLS = 100 };

static Model *new_model(hp_queue *queue)
{
    Model *model = MIRRORED(queue, Model, 1);
    *model = (Model){.log = stderr, .class = 7, .cells = MIRRORED(queue, Cells, 1), .eos = twice};
    *model->cells = (Cells){CELLS, MIRRORED(queue, double, CELLS), MIRRORED(queue, double, CELLS)};
    for (int i = 0; i < CELLS; i++)
        model->cells->density[i] = -i;
    gamma_law = 1.5;
    return model;
}

TEST_ON_DEVICES(pointers, lead_through_structs_and_stay_the_hosts)
{
    Model *model = new_model(queue);
    const Model before = *model;
    const Cells cells = *model->cells;
    CHECK_OK(hp_launch(queue, &advance, hp_elements(CELLS), hp_buffer_find_mirror(model)));
    CHECK_OK(hp_queue_use_on_host(queue, HP_ACCESS_READ_WRITE));
    CHECK(model->cells == before.cells && model->log == stderr && model->cells->pressure == cells.pressure);
    CHECK_EQ(cells.pressure[99], 106);

    model->cells->density = cells.pressure, model->cells->pressure = cells.density;
    model->eos = negate;
    CHECK_OK(hp_launch(queue, &advance, hp_elements(CELLS), hp_arg_pointer(model)));
    ask_for(queue, cells.density + 50, HP_ACCESS_READ);
    CHECK_EQ(cells.density[99], -46);
    CHECK(((Model *)test_read(queue, hp_buffer_find_mirror(model), sizeof *model))->cells == before.cells);
}

TEST_ON_DEVICES(pointers, are_followed_again_by_a_replay)
{
    Model *model = new_model(queue);
    Cells *cells = model->cells;
    CHECK_OK(hp_queue_begin_recording(queue));
    CHECK_OK(hp_launch(queue, &advance, hp_elements(CELLS), hp_buffer_find_mirror(model)));
    hp_recording *recording = end_recording(queue);
    for (int round = 0; round < 3; round++) {
        ask_for(queue, cells, HP_ACCESS_READ_WRITE);
        double *result = cells->pressure = MIRRORED(queue, double, CELLS);
        CHECK_OK(hp_recording_replay(queue, recording, HP_NO_WAIT, NULL));
        ask_for(queue, result, HP_ACCESS_READ);
        CHECK_EQ(result[99], 106);
    }
}

TEST_ON_DEVICES(pointers, that_are_always_followed_must_lead_somewhere)
{
    Model *model = new_model(queue);
    Cells *cells = model->cells;
    hp_buffer *argument = hp_buffer_find_mirror(model);
    cells->pressure = NULL;
    CHECK_STATUS(hp_launch(queue, &advance, hp_elements(CELLS), argument), HP_ERROR_INVALID, "model->cells->pressure",
                 "NULL");
    CHECK_OK(hp_launch(queue, &advance, hp_elements(0), argument));
    ask_for(queue, cells, HP_ACCESS_READ_WRITE);
    cells->pressure = test_alloc(CELLS * sizeof(double));
    const hp_status status = hp_launch(queue, &advance, hp_elements(CELLS), argument);
    if (status != HP_OK || strncmp(device, "check", 5) == 0) /* the host and some GPUs reach all memory */
        CHECK_STATUS(status, HP_ERROR_INVALID, "model->cells->pressure", "make a mirror");
    CHECK_OK(hp_queue_wait(queue));
    CHECK_EQ(cells->pressure[99], status == HP_OK ? 106 : 0);
}

TEST_ON("check", pointers, that_are_sometimes_followed_are_reported_by_path)
{
    Model model = {.rows = MIRRORED(queue, double *, 2)};
    hp_buffer *out = test_buffer(queue, 2 * sizeof(double), NULL);
    model.rows[1] = test_alloc(2 * sizeof(double));
    CHECK_OK(hp_launch(queue, &row_sums, hp_elements(1), hp_arg_struct(model), out));
    CHECK_OK(hp_queue_wait(queue));
    CHECK_OK(hp_launch(queue, &row_sums, hp_elements(2), hp_arg_struct(model), out));
    CHECK_STATUS(hp_queue_wait(queue), HP_ERROR_KERNEL, "model.rows[]", "make a mirror");
}

TEST_ON_DEVICES(pointers, may_be_null_shared_interior_or_a_devices_own)
{
    double *data = MIRRORED(queue, double, 4);
    Model model = {.rows = MIRRORED(queue, double *, 5)};
    hp_buffer *out = test_buffer(queue, 5 * sizeof(double), NULL), *own = test_buffer(queue, 16, (double[]){30, 40});
    memcpy(data, (double[]){1, 2, 3, 4}, 4 * sizeof *data);
    memcpy(model.rows, (double *[]){data, NULL, data + 2, data, hp_buffer_pointer(own)}, 5 * sizeof *model.rows);
    CHECK_OK(hp_launch(queue, &doubles, hp_elements(2), hp_arg_pointer(data + 2)));
    CHECK_OK(hp_launch(queue, &row_sums, hp_elements(5), hp_arg_struct(model), out));
    CHECK_ARRAY_EQ((double *)test_read(queue, out, 5 * sizeof(double)), ((double[]){3, -1, 14, 3, 70}), 5);
}

TEST_ON_DEVICES(pointers, may_mark_the_end_of_an_array_that_another_follows)
{
    double *data = test_alloc(5 * sizeof *data);
    memcpy(data, (double[]){1, 2, 3, 4, 5}, 5 * sizeof *data);
    mirror_of(queue, hp_type_of(double), 2, data);
    mirror_of(queue, hp_type_of(double), 3, data + 2);
    Span *spans = MIRRORED(queue, Span, 3);
    spans[0] = (Span){data, data + 2}, spans[1] = (Span){data + 2, data + 5}, spans[2] = (Span){data + 2, data + 2};
    hp_buffer *out = test_buffer(queue, 3 * sizeof(double), NULL);
    CHECK_OK(hp_launch(queue, &span_sums, hp_elements(3), hp_buffer_find_mirror(spans), out));
    CHECK_ARRAY_EQ((double *)test_read(queue, out, 3 * sizeof(double)), ((double[]){3, 12, 0}), 3);
}

TEST_ON_DEVICES(pointers, may_all_lie_in_one_allocators_bytes)
{
    char *arena = MIRRORED(queue, char, 4096);
    Model model = {.rows = (double **)(void *)(arena + 8)};
    for (int i = 0; i < 10; i++) {
        model.rows[i] = (double *)(void *)(arena + 1024) + 2 * i;
        model.rows[i][0] = i, model.rows[i][1] = 0.5;
    }
    hp_buffer *out = test_buffer(queue, 10 * sizeof(double), NULL);
    CHECK_OK(hp_launch(queue, &row_sums, hp_elements(10), hp_arg_struct(model), out));
    CHECK_EQ(((double *)test_read(queue, out, 10 * sizeof(double)))[9], 9.5);
}

TEST_ON_DEVICES(pointers, may_not_lead_to_a_restrict_argument_that_is_written)
{
    const Cells cells = {.density = MIRRORED(queue, double, 4)};
    CHECK_STATUS(hp_launch(queue, &mixes, hp_elements(4), hp_arg_struct(cells), hp_buffer_find_mirror(cells.density)),
                 HP_ERROR_INVALID, "cells.density", "out", "_ALIASED");
    CHECK_STATUS(hp_launch(queue, &mixes, hp_elements(4), hp_arg_struct(cells), hp_arg_pointer(cells.density)),
                 HP_ERROR_INVALID, "cells.density", "out", "_ALIASED");
}

TEST_ON_DEVICES(mirrors, are_found_by_any_address_in_their_array)
{
    double *data = test_alloc(5 * sizeof *data);
    hp_buffer *mirror = mirror_of(queue, hp_type_of(double), 4, data);
    CHECK(hp_buffer_find_mirror(data) == mirror && hp_buffer_find_mirror(data + 3) == mirror);
    CHECK(!hp_buffer_find_mirror(data + 4) && !hp_buffer_find_mirror(NULL));
    CHECK_STATUS(hp_queue_use_on_host(queue, (hp_access)9), HP_ERROR_INVALID, "hp_access");
    CHECK_STATUS(hp_queue_use_on_host(NULL, HP_ACCESS_READ), HP_ERROR_INVALID, "queue");
}
