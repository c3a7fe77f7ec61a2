/* Stream compaction: keeps the positive values, in order. */
#include "example.h"

HP_DECLARE_KERNEL(keep_positive);

int main(void)
{
    hp_queue *queue = open_queue();
    const int n = size_for(queue, 20000, 10000000, 50000000);

    float *input = allocate(n, sizeof(float)), *output = allocate(n, sizeof(float));
    for (int i = 0; i < n; i++)
        input[i] = (float)(random_real() - 0.7);
    hp_buffer *values = new_buffer(queue, n * sizeof(float), input), *kept = new_buffer(queue, n * sizeof(float), NULL);

    double seconds;
    int64_t length = 0;
    TIME(queue, seconds, hp_launch(queue, &keep_positive, hp_elements(n), values, kept, hp_arg_result(&length)));
    MUST(hp_buffer_read(queue, kept, 0, length * sizeof(float), output));

    printf("kept %ld of %d floats\n", length, n);
    print_rate("compaction", seconds, n, "G values/s");

    bool right = true;
    int expected = 0;
    for (int i = 0; i < n; i++)
        if (input[i] > 0)
            right &= output[expected++] == input[i];

    hp_buffer_destroy(kept);
    hp_buffer_destroy(values);
    free(output);
    free(input);
    return finish(queue, right && length == expected);
}
