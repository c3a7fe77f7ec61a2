/* Modules as bytes. */
#include "fixtures.h"

enum { VERSION_OFFSET = 8, HEADER_BYTES = 128 };

static char *exported(hp_queue *queue, size_t *length)
{
    fresh_cache();
    hp_module *module;
    const void *bytes;
    CHECK_OK(hp_module_compile(queue, ANSWER_KERNEL, QUICK(.defines = LIST("ANSWER=17")), &module));
    CHECK_OK(hp_module_export(module, &bytes, length));
    char *odd_address = (char *)test_alloc(*length + 1) + 1;
    memcpy(odd_address, bytes, *length);
    hp_module_destroy(module);
    return odd_address;
}

TEST_ON(EACH_KIND, export, bytes_load_with_no_compiler_on_that_kind_of_device_alone)
{
    size_t length;
    char *bytes = exported(queue, &length);
    set_variable("HIPAR_HOST_CC", "/absent");
    set_variable("HIPAR_HOST_CXX", "/absent");

    const bool on_host = strcmp(device, "host") == 0;
    hp_queue_options options = {.size = sizeof options};
    hp_queue *other = NULL;
    hp_module *module;
    if (!on_host || TEST_HAVE_CHECK) {
        CHECK_OK(hp_device_find(on_host ? "check" : "host", &options.device));
        CHECK_OK(hp_queue_create(&options, &other));
        const hp_status status = hp_module_load(other, bytes, length, &module);
        hp_queue_destroy(other);
        CHECK_STATUS(status, HP_ERROR_IMAGE, "does not fit", "host");
    }

    CHECK_OK(hp_module_load(queue, bytes, length, &module));
    memset(bytes, 0, length);
    CHECK_EQ(answer_of(queue, keep(module)), 17);
}

/* A copy of exactly the right size, so that AddressSanitizer sees any read past its end. */
static void check_refused(hp_queue *queue, const char *bytes, size_t length)
{
    hp_module *module;
    CHECK_STATUS(hp_module_load(queue, memcpy(test_alloc(length), bytes, length), length, &module), HP_ERROR_IMAGE);
    CHECK(!module);
}

TEST_ON("host,amd,nvidia", export, damaged_bytes_are_refused)
{
    size_t length;
    const char *original = exported(queue, &length);
    char *bytes = test_alloc(2 * length);
    for (size_t bit = 0; bit < 8 * HEADER_BYTES; bit++) {
        test_context("bit %zu", bit);
        memcpy(bytes, original, length);
        bytes[bit / 8] ^= (char)(1 << bit % 8);
        check_refused(queue, bytes, length);
        check_refused(queue, original, bit);
    }
    for (int round = 0; round < 1000; round++) {
        test_context("round %d", round);
        memcpy(bytes, original, length);
        const size_t reach = round % 2 ? HEADER_BYTES : length;
        for (int64_t edits = test_random_in(0, 6); edits > 0; edits--) {
            const uint64_t words[] = {test_random(), 0, UINT64_MAX, length, (uint64_t)-HEADER_BYTES};
            memcpy(bytes + test_random() % reach, &words[test_random() % 5], (size_t)test_random_in(1, 8));
        }
        const size_t new_length = round % 3 ? length : test_random() % (2 * length);
        if (new_length != length || memcmp(bytes, original, length) != 0)
            check_refused(queue, bytes, new_length);
    }

    hp_module *module;
    memcpy(bytes, original, length);
    bytes[VERSION_OFFSET] = 4;
    CHECK_STATUS(hp_module_load(queue, bytes, length, &module), HP_ERROR_IMAGE, "format 4.3", "to 3.3");
    CHECK_OK(hp_module_load(queue, original, length, &module));
    CHECK_EQ(answer_of(queue, keep(module)), 17);
}
