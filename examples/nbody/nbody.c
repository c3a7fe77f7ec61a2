/* The forces between all pairs of bodies: the OpenMP loop that one starts from, and its port. */
#include "nbody.h"
#include "example.h"

HP_DECLARE_KERNEL(gravity);

/* The original, for every `stride`th body. */
static void gravity_on_host(const body *bodies, int n, int stride, vector *accelerations)
{
    for (int i = 0; i < n; i += stride) {
        const vector here = {bodies[i].x, bodies[i].y, bodies[i].z};
        vector sum = {0, 0, 0};
        for (int j = 0; j < n; j++)
            sum = add_pull(sum, here, bodies[j]);
        accelerations[i] = sum;
    }
}

int main(void)
{
    hp_queue *queue = open_queue();
    const int n = size_for(queue, 300, 6000, 250000), stride = 1 + (int)((int64_t)n * n / 100000000);

    body *host_bodies = allocate(n, sizeof(body));
    for (int i = 0; i < n; i++) {
        host_bodies[i].x = (float)random_real();
        host_bodies[i].y = (float)random_real();
        host_bodies[i].z = (float)random_real();
        host_bodies[i].mass = (float)(2 * random_real() / n);
    }
    hp_buffer *bodies = new_buffer(queue, n * sizeof(body), host_bodies);
    hp_buffer *accelerations = new_buffer(queue, n * sizeof(vector), NULL);

    double seconds;
    TIME(queue, seconds, hp_launch(queue, &gravity, hp_elements(n), bodies, accelerations));
    printf("%d bodies\n", n);
    print_rate("all pairs", seconds, (double)n * n, "G pairs/s");

    vector *found = allocate(n, sizeof *found), *expected = allocate(n, sizeof *expected);
    download(queue, accelerations, found);
    gravity_on_host(host_bodies, n, stride, expected);
    bool right = true;
    for (int i = 0; i < n; i += stride)
        right &=
            fabsf(found[i].x - expected[i].x) + fabsf(found[i].y - expected[i].y) + fabsf(found[i].z - expected[i].z) <
            1e-4f;

    hp_buffer_destroy(accelerations);
    hp_buffer_destroy(bodies);
    free(expected);
    free(found);
    free(host_bodies);
    return finish(queue, right);
}
