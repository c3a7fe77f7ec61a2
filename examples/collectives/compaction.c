/* Stream compaction: keeps the positive values, in order. A scan gives each one its place. */
#include "example.h"

HP_DECLARE_KERNEL(find_places);
HP_DECLARE_KERNEL(move_kept);

int main(void)
{
    hp_queue *queue = open_queue();
    const int n = size_for(queue, 20000, 10000000, 50000000);

    float *input = allocate(n, sizeof(float)), *output = allocate(n, sizeof(float));
    for (int i = 0; i < n; i++)
        input[i] = (float)(random_real() - 0.7);
    hp_buffer *values = new_buffer(queue, n * sizeof(float), input), *kept = new_buffer(queue, n * sizeof(float), NULL);
    hp_buffer *places = new_buffer(queue, n * sizeof(int), NULL), *count = new_buffer(queue, sizeof(int), NULL);

    double finding, moving;
    TIME(queue, finding, hp_launch(queue, &find_places, hp_elements(n), values, places));
    TIME(queue, moving, hp_launch(queue, &move_kept, hp_elements(n), values, places, kept, count));
    int length;
    download(queue, count, &length);
    MUST(hp_buffer_read(queue, kept, 0, length * sizeof(float), output));

    printf("kept %d of %d floats\n", length, n);
    print_rate("compaction", finding + moving, n, "G values/s");

    bool right = true;
    int expected = 0;
    for (int i = 0; i < n; i++)
        if (input[i] > 0)
            right &= output[expected++] == input[i];

    hp_buffer_destroy(count);
    hp_buffer_destroy(places);
    hp_buffer_destroy(kept);
    hp_buffer_destroy(values);
    free(output);
    free(input);
    return finish(queue, right && length == expected);
}
