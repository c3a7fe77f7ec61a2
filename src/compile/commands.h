/* What the compile module's files share: the commands of a build, and the parts that they are made from. */
#ifndef HIPAR_COMPILE_COMMANDS_H
#define HIPAR_COMPILE_COMMANDS_H

#include "compile.h"

#include <sys/types.h>

/** What a module is first built to ask of a CPU thread's stack. Few need more. */
enum { HPI_USUAL_STACK_BYTES = 1 << 20 };

typedef enum hpi_command_state {
    HPI_COMMAND_WAITING,
    HPI_COMMAND_RUNNING,
    HPI_COMMAND_PASSED,
    HPI_COMMAND_FAILED
} hpi_command_state;

/** One run of one program, or of a compiler that is a library. */
typedef struct hpi_command {
    struct hpi_command *next;
    const char *purpose; /* completes "FILE does not ...", as in "compile for gfx90a" */
    hpi_list arguments;
    hpi_list environment;            /* NAME=value, over the process's own */
    const struct hpi_command *after; /* if given, must pass first */
    const char *dependency_file;
    bool is_lint;          /* its messages are shown as they are */
    bool is_gathering;     /* it leaves no facts */
    bool first_error_only; /* the rest would only repeat it */
    /* If given, is called in place of the program, and returns whether the command passed. */
    bool (*run)(hpi_build *build, struct hpi_command *command);
    const void *context;

    hpi_command_state state;
    bool never_started; /* it failed, since its program or that program's libraries are not here */
    pid_t process;
    int pipe;
    hpi_list output; /* in the pieces that were read */
} hpi_command;

/** The path of a tool, or NULL with the reason logged. */
const char *hpi_build_need_tool(hpi_build *build, const char *purpose, hpi_tool tool);

/** Adds a command that runs `program`, which is a path or is looked for in PATH. NULL if memory ran out. */
hpi_command *hpi_command_create(hpi_build *build, const char *purpose, const char *program);
/** As hpi_command_create(); NULL, with the reason logged, if the tool is missing. */
hpi_command *hpi_command_create_for_tool(hpi_build *build, const char *purpose, hpi_tool tool);
#define HPI_COMMAND_ADD(build, command, ...) HPI_LIST_ADD(build, &(command)->arguments, __VA_ARGS__)

/** Whether the options or the environment say which to use. */
bool hpi_build_names_tool(const hpi_build *build, hpi_tool tool);

typedef enum hpi_family { HPI_GCC, HPI_CLANG, HPI_INTEL } hpi_family;
/** Of the C or C++ compiler. Intel's is a clang with libraries of its own. */
hpi_family hpi_build_family(hpi_build *build, hpi_tool tool);

/** Has the C compiler write what hpi_build_tell_vectors() reads. */
void hpi_command_add_vector_notes(hpi_build *build, hpi_command *command);

/** Those of the configured AMD processors whose compilers are still here. */
hpi_list hpi_amd_defaults(hpi_build *build);
/** `chosen`, or else `defaults`, with each once. */
hpi_list hpi_distinct_architectures(hpi_build *build, const hpi_list *chosen, hpi_list defaults);
/** What follows `start` in a name such as gfx90a or sm_90, or NULL if it is not such a name. */
const char *hpi_architecture_number(const char *name, const char *start);

/* What NVIDIA's compilers call an architecture, so that its code may use the instructions which later cards lack. */
const char *hpi_with_all_instructions(const char *name);
/** A path that a shell leaves as it is, and that leads to the same file. NULL, with the reason logged, if none does. */
const char *hpi_build_plain_path(hpi_build *build, const char *path);

/** Adds the include folders, forced includes and macros, as gcc and clang take them. */
void hpi_command_add_preprocessing(hpi_build *build, hpi_command *command);
/** The same and the source, for hipcc and nvcc, which hand their arguments to a shell: none of the user's text is in
 *  an argument unless it is plain. `vendor_header` is included before the user's macros are defined. */
bool hpi_command_add_guarded_source(hpi_build *build, hpi_command *command, const char *vendor,
                                    const char *vendor_header);
/** For hipRTC and NVRTC: adds the include folders, and returns the text to compile, or NULL with the reason logged. */
const char *hpi_command_add_unit(hpi_build *build, hpi_command *command);
/** The same, on copies of `inputs` that have no byte-order mark. */
const char *hpi_command_add_copied_unit(hpi_build *build, hpi_command *command);
/** Has the compiler list the headers that it reads, for `dependencies`. */
void hpi_command_add_dependency_file(hpi_build *build, hpi_command *command);

/* The same for clang, whose release 22 ignores -MF when it compiles only for a device. */
void hpi_command_add_device_dependency_file(hpi_build *build, hpi_command *command);
/** Adds what gcc and clang need to take C source as the C++ of an image, and the options for contraction and
 *  warnings. */
void hpi_command_add_image_dialect(hpi_build *build, hpi_command *command);
/** What each vendor's two compilers share of their options. */
void hpi_command_add_amd_dialect(hpi_build *build, hpi_command *command);
void hpi_command_add_nvidia_dialect(hpi_build *build, hpi_command *command);
/** A path, or the source's, in a form that cannot be taken for an option. */
const char *hpi_as_argument(hpi_build *build, const char *path);
const char *hpi_build_source_argument(hpi_build *build);

const char *hpi_build_own_headers(hpi_build *build);
/** Whether a header is one of hipar's, however it was reached. */
bool hpi_build_owns_header(hpi_build *build, const char *path);
const char *hpi_build_stand_in_headers(hpi_build *build);
/** The library file of hipRTC or NVRTC, or NULL with the reason logged. */
const char *hpi_build_find_rtc(hpi_build *build, hpi_target target);

/* Each returns false with the reason logged. */
bool hpi_build_check_source(hpi_build *build);
bool hpi_build_make_folder(hpi_build *build);
bool hpi_build_write_bytes(hpi_build *build, const char *path, const void *bytes, size_t length);
/** `text`, marked so that messages and __FILE__ call it `name` wherever it is written. */
const char *hpi_build_named_text(hpi_build *build, const char *name, const char *text);

/** Runs the waiting commands, and starts none after one has failed. Returns whether all passed. */
bool hpi_commands_run(hpi_build *build);
/** Logs the commands' messages, collects their dependencies, and forgets them. */
void hpi_commands_finish(hpi_build *build);

/** Logs a command's messages, less those for a line that an earlier command has reported. */
void hpi_log_command(hpi_build *build, const hpi_command *command);
/** The first error in a compiler's lines, in a few lines, at the user's own line. NULL if all should be shown. */
const char *hpi_first_error(hpi_build *build, const hpi_list *lines);
void hpi_log_append(hpi_build *build, const char *text);
void hpi_collect_dependencies(hpi_build *build, const char *dependency_file);
void hpi_build_free_memory(hpi_build *build);

/** Whether a shell, and nvcc's splitting at commas, leave `path` as it is within double quotes. */
bool hpi_path_is_plain(const char *path);
/** `text` with each stand-in for a folder that is not plain changed back into that folder. */
const char *hpi_build_restore_paths(hpi_build *build, const char *text);

/** C++ that gives the static local bytes of each kernel in a check object, or NULL with the reason logged. */
const char *hpi_define_local_bytes(hpi_build *build, const char *object_path);

/* Each adds its commands and products, or returns false with the reason logged. */
bool hpi_add_amd_images(hpi_build *build);
bool hpi_add_nvidia_image(hpi_build *build);
bool hpi_add_check_image(hpi_build *build);
/** Whether the usual hipRTC knows the processor, but must give way to hipcc. */
bool hpi_hiprtc_is_too_old(hpi_build *build, const char *processor);
/** `library` may be NULL. */
bool hpi_add_hiprtc_image(hpi_build *build, const char *processor, const char *library);
bool hpi_add_nvrtc_image(hpi_build *build, const char *architecture);
/** Sets `host_file` too. */
bool hpi_add_host_file(hpi_build *build, bool shared);
/** After that command: the stack that the kernels need, or zero with the reason logged. */
uint64_t hpi_measure_stack(hpi_build *build);
bool hpi_add_lint(hpi_build *build);
/** Whether the lint has refused the source for what gathering mends. */
bool hpi_lint_wishes_to_gather(hpi_build *build);
/** Runs the waiting commands, logs them, and returns whether all passed. `added` is what adding them returned. */
bool hpi_build_run_stage(hpi_build *build, bool added);
/** Replaces the source by one unit that holds what its kernels reach, in it and in the files of `with`. */
bool hpi_build_gather(hpi_build *build);
/** `text` without what gathering has added to the user's names. */
const char *hpi_without_gathered_names(hpi_build *build, const char *text);
/** After a stage: keeps what the lint has found, or passes it over if it may and could not start. */
void hpi_collect_lint(hpi_build *build);
/** After a stage has failed: leaves the one command that describes the mistake best. */
void hpi_explain_failure(hpi_build *build);
/** Whether the source, or a header of the user's, may print. */
bool hpi_build_may_print(hpi_build *build);
/** Whether any of those texts, or a macro's value, has `word`. */
bool hpi_build_mentions(hpi_build *build, const char *word);
bool hpi_add_host_listing(hpi_build *build);
/** The C compiler, reading the source and making nothing. */
bool hpi_add_host_syntax_check(hpi_build *build);

#endif
