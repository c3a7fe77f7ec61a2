! Written by scripts/generate-fortran.
public :: hp_keys_sort
public :: hp_cells_bin
public :: hp_random_fill
public :: hp_queue_begin_batch
public :: hp_queue_end_batch
public :: hp_buffer_discard
public :: hp_queue_get_batch_info
public :: hp_device_current
public :: hp_device_native
public :: hp_queue_borrow
public :: hp_queue_native
public :: hp_event_native
public :: hp_buffer_borrow
public :: hp_buffer_hand_off
public :: hp_buffer_hand_off_async
public :: hp_buffer_create
public :: hp_buffer_create_from
public :: hp_buffer_create_shaped
public :: hp_buffer_create_typed
public :: hp_buffer_view
public :: hp_buffer_view_shaped
public :: hp_buffer_view_typed
public :: hp_buffer_view_box
public :: hp_buffer_view_box_as
public :: hp_buffer_destroy
public :: hp_buffer_bytes
public :: hp_buffer_count
public :: hp_buffer_type
public :: hp_buffer_shape
public :: hp_buffer_device
public :: hp_buffer_applied_hints
public :: hp_buffer_pointer
public :: hp_buffer_write
public :: hp_buffer_write_async
public :: hp_buffer_read
public :: hp_buffer_read_async
public :: hp_buffer_copy
public :: hp_buffer_copy_async
public :: hp_buffer_fill
public :: hp_buffer_fill_async
public :: hp_buffer_write_box
public :: hp_buffer_write_box_async
public :: hp_buffer_read_box
public :: hp_buffer_read_box_async
public :: hp_buffer_copy_box
public :: hp_buffer_copy_box_async
public :: hp_buffer_fill_box
public :: hp_buffer_fill_box_async
public :: hp_buffer_map
public :: hp_buffer_unmap
public :: hp_device_find
public :: hp_device_count
public :: hp_device_at
public :: hp_device_get_info
public :: hp_launch_args
public :: hp_kernel_get_info
public :: hp_event_wait
public :: hp_event_query
public :: hp_event_elapsed
public :: hp_event_destroy
public :: hp_ghosts_fill
public :: hp_ghosts_check
public :: hp_ghosts_fill_fields
public :: hp_ghosts_check_fields
public :: hp_hint_parse
public :: hp_hint_name
public :: hp_buffer_create_mirror
public :: hp_buffer_use_on_host
public :: hp_queue_use_on_host
public :: hp_buffer_start_download
public :: hp_buffer_find_mirror
public :: hp_module_compile
public :: hp_module_compile_file
public :: hp_module_log
public :: hp_module_get_kernel
public :: hp_module_was_cached
public :: hp_module_export
public :: hp_module_load
public :: hp_module_destroy
public :: hp_elementwise_args
public :: hp_queue_create
public :: hp_queue_destroy
public :: hp_queue_device
public :: hp_queue_applied_hints
public :: hp_queue_wait
public :: hp_queue_mark
public :: hp_queue_begin_recording
public :: hp_queue_end_recording
public :: hp_recording_replay
public :: hp_recording_set_arg
public :: hp_recording_set_launch
public :: hp_recording_steps
public :: hp_recording_is_graph
public :: hp_recording_destroy
public :: hp_segments_create
public :: hp_segments_destroy
public :: hp_segments_set_active
public :: hp_segments_invalidate
public :: hp_segments_validate
public :: hp_last_error
public :: hp_set_error
public :: hp_status_name
public :: hp_version
public :: hp_tune
public :: hp_tuning_destroy
public :: hp_tuning_choice
public :: hp_tuning_kernel
public :: hp_tuning_options
public :: hp_tuning_result
interface hp_array
    module procedure int8_0, int8_1, int8_2, int8_3, int8_4, int8_5, int8_6, int16_0, int16_1, int16_2, int16_3, &
        int16_4, int16_5, int16_6, int32_0, int32_1, int32_2, int32_3, int32_4, int32_5, int32_6, int64_0, int64_1, &
        int64_2, int64_3, int64_4, int64_5, int64_6, float_0, float_1, float_2, float_3, float_4, float_5, float_6, &
        double_0, double_1, double_2, double_3, double_4, double_5, double_6, complex_0, complex_1, complex_2, &
        complex_3, complex_4, complex_5, complex_6, double_complex_0, double_complex_1, double_complex_2, &
        double_complex_3, double_complex_4, double_complex_5, double_complex_6, logical8_0, logical8_1, logical8_2, &
        logical8_3, logical8_4, logical8_5, logical8_6, logical32_0, logical32_1, logical32_2, logical32_3, &
        logical32_4, logical32_5, logical32_6, logical64_0, logical64_1, logical64_2, logical64_3, logical64_4, &
        logical64_5, logical64_6, half_0, half_1, half_2, half_3, half_4, half_5, half_6, bfloat16_0, bfloat16_1, &
        bfloat16_2, bfloat16_3, bfloat16_4, bfloat16_5, bfloat16_6
end interface
interface hp_arg_result
    module procedure result_int8, result_int16, result_int32, result_int64, result_float, result_double, &
        result_complex, result_double_complex, result_logical8, result_logical32, result_logical64, result_half, &
        result_bfloat16, result_in
end interface
interface hp_arg_result_async
    module procedure later_result_int8, later_result_int16, later_result_int32, later_result_int64, &
        later_result_float, later_result_double, later_result_complex, later_result_double_complex, &
        later_result_logical8, later_result_logical32, later_result_logical64, later_result_half, &
        later_result_bfloat16, later_result_in
end interface
