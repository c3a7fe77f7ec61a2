/* The allocator mirrors all the data, so the kernels follow the program's own pointers. */
#include "dynamics.h"
#include "example.h"

HP_DECLARE_KERNEL(lists);
HP_DECLARE_KERNEL(forces);
HP_DECLARE_KERNEL(kicks);
HP_DECLARE_KERNEL(drifts);
HP_DECLARE_KERNEL(kinetic);

static hp_queue *queue;

int start_loops(void)
{
    queue = open_queue();
    return size_for(queue, 3, 8, 24);
}

void stop_loops(void)
{
    hp_queue_destroy(queue);
}

void *new_data(size_t count, size_t bytes)
{
    void *data = allocate(count, bytes);
    hp_buffer *mirror;
    MUST(hp_buffer_create_mirror(queue, hp_type_of(char), hp_shape_of(count * bytes), data, NULL, &mirror));
    return data;
}

void free_data(void *data)
{
    hp_buffer_destroy(hp_buffer_find_mirror(data));
    free(data);
}

/* No kernel writes `s` itself, so the host may go on reading it. */
void list_all_neighbours(System *s)
{
    MUST(hp_launch(queue, &lists, hp_elements(s->count), hp_arg_pointer(s)));
}

double find_all_forces(System *s, double virial[6])
{
    double energy;
    MUST(hp_launch(queue, &forces, hp_elements(s->count), hp_arg_pointer(s), hp_arg_result(&energy),
                   hp_arg_result((double(*)[6])virial)));
    return energy;
}

void kick_all(System *s, double dt)
{
    MUST(hp_launch(queue, &kicks, hp_elements(s->count), hp_arg_pointer(s), dt));
}

void drift_all(System *s, double dt)
{
    MUST(hp_launch(queue, &drifts, hp_elements(s->count), hp_arg_pointer(s), dt));
}

double total_kinetic_energy(System *s)
{
    double energy;
    MUST(hp_launch(queue, &kinetic, hp_elements(s->count), hp_arg_pointer(s), hp_arg_result(&energy)));
    return energy;
}

void ready_for_output(void)
{
    MUST(hp_queue_use_on_host(queue, HP_ACCESS_READ));
}
