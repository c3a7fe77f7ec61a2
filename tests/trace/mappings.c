/* interop-mappings large|small: launches each nest of kinds.c once, so that the profile shows its mapping. */
#include <hipar/hipar.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

HP_DECLARE_KERNEL(few_bytes);
HP_DECLARE_KERNEL(many_bytes);
HP_DECLARE_KERNEL(many_fields);
HP_DECLARE_KERNEL(in_place);
HP_DECLARE_KERNEL(inner_loop);
HP_DECLARE_KERNEL(straight_floats);
HP_DECLARE_KERNEL(divided_floats);
HP_DECLARE_KERNEL(light_row);
HP_DECLARE_KERNEL(strided_row);

enum { WIDTH = 256, SMALL_ROWS = 2, ROWS_FOR_EACH_UNIT = 64 };

static void must(hp_status status)
{
    if (status == HP_OK)
        return;
    fprintf(stderr, "%s: %s\n", hp_status_name(status), hp_last_error());
    exit(1);
}

static hp_buffer *new_array(hp_queue *queue, size_t element_bytes, int64_t rows, int64_t fields)
{
    hp_buffer *buffer;
    must(hp_buffer_create_shaped(queue, element_bytes, hp_shape_of(WIDTH, rows, fields), NULL, &buffer));
    must(hp_buffer_fill(queue, buffer, 0, hp_buffer_bytes(buffer), "@", 1));
    return buffer;
}

int main(int argc, char **argv)
{
    hp_queue *queue;
    must(hp_queue_create(NULL, &queue));
    hp_kernel_info info = {.size = sizeof info};
    must(hp_kernel_get_info(&few_bytes, hp_queue_device(queue), &info));
    puts(info.reach_known ? "linted" : "unseen");

    const int64_t units = hp_device_get_info(hp_queue_device(queue))->compute_units;
    const int64_t rows = argc > 1 && strcmp(argv[1], "large") == 0 ? ROWS_FOR_EACH_UNIT * units : SMALL_ROWS;
    const hp_range plane = hp_elements(WIDTH, rows), row = hp_elements(WIDTH * rows);
    hp_buffer *out = new_array(queue, 8, rows, 1), *in = new_array(queue, 8, rows, 1);
    hp_buffer *two = new_array(queue, 8, rows, 2);
    hp_buffer *out_floats = new_array(queue, 4, rows, 1), *in_floats = new_array(queue, 4, rows, 1);
    must(hp_launch(queue, &few_bytes, plane, out, in));
    must(hp_launch(queue, &many_bytes, plane, out, in, in));
    must(hp_launch(queue, &many_fields, plane, out, two));
    must(hp_launch(queue, &in_place, plane, out));
    must(hp_launch(queue, &inner_loop, plane, out, 2));
    must(hp_launch(queue, &straight_floats, plane, out_floats, in_floats));
    must(hp_launch(queue, &divided_floats, plane, out_floats, in_floats));
    must(hp_launch(queue, &light_row, row, out, in));
    must(hp_launch(queue, &strided_row, row, out, two));
    must(hp_queue_wait(queue));
    hp_buffer *const all[] = {out, in, two, out_floats, in_floats};
    for (size_t i = 0; i < sizeof all / sizeof all[0]; i++)
        hp_buffer_destroy(all[i]);
    hp_queue_destroy(queue);
    return 0;
}
