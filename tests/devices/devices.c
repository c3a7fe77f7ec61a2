/* Finding devices, options structs, and hipar-info. */
#include "support.h"

TEST_ON_DEVICES(devices, describe_themselves)
{
    const hp_device_info *info = info_of(queue);
    CHECK_STR_EQ(info->name, device);
    CHECK(*info->model && *info->target);
    CHECK(info->compute_units >= 1 && info->wave_width >= 1 && info->cache_line_bytes >= 32);
    CHECK_EQ(info->max_group, 1024);
    CHECK(info->local_bytes >= 48 * 1024 && info->memory_bytes > info->local_bytes);
    hp_device *found;
    CHECK_OK(hp_device_find(test_format(" %s\r\n", device), &found));
    CHECK(found == hp_queue_device(queue));
}

TEST(devices, a_name_never_falls_back)
{
    hp_device *found;
    CHECK_STATUS(hp_device_find("tpu", &found), HP_ERROR_NO_DEVICE, "'tpu'", "host, check");
    CHECK(!found);
    CHECK_STATUS(hp_device_find("host:1", &found), HP_ERROR_NO_DEVICE, "host:1");
    CHECK_STATUS(hp_device_find("check:48", &found), HP_ERROR_NO_DEVICE, "check");
    CHECK_STATUS(hp_device_current(HP_DEVICE_HOST, &found), HP_ERROR_INVALID, "HP_DEVICE_AMD");
}

TEST_ON("host", devices, options_of_other_versions)
{
    hp_buffer *buffer;
    struct {
        hp_buffer_options known;
        int later[2];
    } newer = {.known.size = sizeof newer};
    CHECK_OK(hp_buffer_create(queue, 4, &newer.known, &buffer));
    test_keep(buffer);
    newer.later[1] = 1;
    CHECK_STATUS(hp_buffer_create(queue, 4, &newer.known, &buffer), HP_ERROR_UNSUPPORTED, "does not know");

    const hp_buffer_options older = {.size = offsetof(hp_buffer_options, alignment), .alignment = 3};
    CHECK_OK(hp_buffer_create(queue, 4, &older, &buffer));
    test_keep(buffer);
    CHECK_STATUS(hp_buffer_create(queue, 4, &(hp_buffer_options){0}, &buffer), HP_ERROR_INVALID, "sizeof");
}

TEST_ON("host", devices, null_handles_are_refused)
{
    hp_buffer *buffer = test_buffer(queue, 4, NULL);
    CHECK_STATUS(hp_queue_create(NULL, NULL), HP_ERROR_INVALID, "out is NULL");
    CHECK_STATUS(hp_queue_wait(NULL), HP_ERROR_INVALID, "queue is NULL");
    CHECK_STATUS(hp_event_wait(NULL), HP_ERROR_INVALID, "event is NULL");
    CHECK_STATUS(hp_queue_mark(queue, hp_after_array(NULL, 2), NULL), HP_ERROR_INVALID, "wait list");
    CHECK_STATUS(hp_buffer_write(queue, NULL, 0, 4, "abc"), HP_ERROR_INVALID, "buffer is NULL");
    CHECK_STATUS(hp_buffer_read(queue, buffer, 0, 4, NULL), HP_ERROR_INVALID, "host pointer is NULL");
    CHECK_STATUS(hp_launch(queue, NULL, hp_groups(1)), HP_ERROR_INVALID, "kernel is NULL");
    CHECK_STATUS(hp_recording_replay(queue, NULL, HP_NO_WAIT, NULL), HP_ERROR_INVALID, "recording is NULL");
    hp_queue_destroy(NULL);
    hp_buffer_destroy(NULL);
    hp_event_destroy(NULL);
    hp_segments_destroy(NULL);
    hp_recording_destroy(NULL);
    CHECK_STR_EQ(hp_status_name(HP_ERROR_LIMIT), "HP_ERROR_LIMIT");
    CHECK_CONTAINS(hp_status_name((hp_status)99), "unknown");
}

TEST(devices, hipar_info_explains)
{
    const char *program = test_format("%s/bin/hipar-info", test_prefix());
    test_result result = TEST_RUN(NULL, program, "host");
    CHECK_EQ(result.status, 0);
    CHECK_CONTAINS(result.output, "compute units", "wave width", "local memory");
    result = TEST_RUN(NULL, program, "--bogus");
    CHECK_EQ(result.status, 2);
    CHECK_CONTAINS(result.output, "--bogus", "usage");

    const char *folder = test_folder();
    test_write_file(folder, "hipar-amd.so", "not a library");
    result = TEST_RUN(NULL, "env", test_format("HIPAR_PLUGIN_PATH=%s", folder), program, "amd");
    CHECK_EQ(result.status, 1);
    CHECK_CONTAINS(result.output, "no amd device", folder);
}
