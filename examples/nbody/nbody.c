/* The forces between all pairs of bodies: the loop that one starts from, its port, and on a GPU hand-written HIP. */
#include "nbody.h"
#include "example.h"

#include <dlfcn.h>

HP_DECLARE_KERNEL(gravity);

/* The original, for one body. */
static vector gravity_on_host(const body *bodies, int n, int i)
{
    const vector here = {bodies[i].x, bodies[i].y, bodies[i].z};
    vector sum = {0, 0, 0};
    for (int j = 0; j < n; j++)
        sum = add_pull(sum, here, bodies[j]);
    return sum;
}

/* A large system is checked on a sample, which starts at the last body. */
static bool is_gravity(hp_queue *queue, hp_buffer *accelerations, const body *bodies, int n)
{
    vector *found = allocate(n, sizeof *found);
    download(queue, accelerations, found);
    bool right = true;
    for (int i = n - 1; i >= 0; i -= 1 + (int)((int64_t)n * n / 100000000)) {
        const vector expected = gravity_on_host(bodies, n, i);
        right &=
            fabsf(found[i].x - expected.x) + fabsf(found[i].y - expected.y) + fabsf(found[i].z - expected.z) < 1e-4f;
    }
    free(found);
    return right;
}

typedef bool hip_launcher(int device, void *stream, const void *bodies, void *accelerations, int n);

/* NULL, once the reason is printed, if there is none for this device. */
static hip_launcher *load_by_hand(hp_queue *queue)
{
    const hp_device_kind kind = hp_device_get_info(hp_queue_device(queue))->kind;
    if (kind != HP_DEVICE_AMD && kind != HP_DEVICE_NVIDIA) {
        printf("hand-written HIP skipped: it needs a GPU\n");
        return NULL;
    }
    void *module = dlopen(kind == HP_DEVICE_AMD ? "nbody-by-hand-amd.so" : "nbody-by-hand-nvidia.so", RTLD_NOW);
    hip_launcher *launcher = module ? __extension__(hip_launcher *) dlsym(module, "gravity_by_hand") : NULL;
    if (!launcher)
        printf("hand-written HIP skipped: %s\n", dlerror());
    return launcher;
}

/* Work on the queue's own stream takes its turn in the queue. */
static hp_status launch_by_hand(hp_queue *queue, hip_launcher *launcher, hp_buffer *bodies, hp_buffer *out, int n)
{
    if (!launcher(hp_device_native(hp_queue_device(queue)), hp_queue_native(queue), hp_buffer_pointer(bodies),
                  hp_buffer_pointer(out), n))
        fail("the hand-written kernel did not launch");
    return HP_OK;
}

int main(void)
{
    hp_queue *queue = open_queue();
    const int n = size_for(queue, 300, 6000, 250000);

    body *host_bodies = allocate(n, sizeof(body));
    for (int i = 0; i < n; i++) {
        host_bodies[i].x = (float)random_real();
        host_bodies[i].y = (float)random_real();
        host_bodies[i].z = (float)random_real();
        host_bodies[i].mass = (float)(2 * random_real() / n);
    }
    hp_buffer *bodies = new_buffer(queue, n * sizeof(body), host_bodies);
    hp_buffer *accelerations = new_buffer(queue, n * sizeof(vector), NULL);

    double ported, by_hand;
    TIME(queue, ported, hp_launch(queue, &gravity, hp_elements(n), bodies, accelerations));
    bool right = is_gravity(queue, accelerations, host_bodies, n);
    printf("%d bodies\n", n);
    print_rate("hipar", ported, (double)n * n, "G pairs/s");

    hip_launcher *launcher = load_by_hand(queue);
    if (launcher) {
        poison(queue, accelerations);
        TIME(queue, by_hand, launch_by_hand(queue, launcher, bodies, accelerations, n));
        right &= is_gravity(queue, accelerations, host_bodies, n);
        print_rate("hand-written HIP", by_hand, (double)n * n, "G pairs/s");
        printf("hipar takes %.2f times as long.\n", ported / by_hand);
    }

    hp_buffer_destroy(accelerations);
    hp_buffer_destroy(bodies);
    free(host_bodies);
    return finish(queue, right);
}
