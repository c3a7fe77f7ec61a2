/* GPU images from hipRTC and NVRTC. The two have the same calls, and are loaded only when something must be compiled.
 */
#include "commands.h"
#include "toolchain.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ARCHITECTURES = 256 };

static const struct {
    const char *name, *prefix, *variable, *configured, *usual;
} libraries[HPI_TARGET_COUNT] = {
    [HPI_FOR_AMD] = {"hipRTC", "hiprtc", "HIPAR_HIPRTC", HPI_CONFIGURED_HIPRTC, "libhiprtc.so"},
    [HPI_FOR_NVIDIA] = {"NVRTC", "nvrtc", "HIPAR_NVRTC", HPI_CONFIGURED_NVRTC, "libnvrtc.so"},
};

typedef struct rtc_job {
    hpi_target target;
    const char *file; /* the library, unless it is the usual one */
    void *library;
    const char *text;
    const char *result; /* completes the name of the call that gives it: "Code", "CUBIN" or "PTX" */
    const char *path;
} rtc_job;

static const char *wanted_library(hpi_target target, const char *instead)
{
    const char *named = secure_getenv(libraries[target].variable);
    if (named && *named)
        return named;
    if (instead)
        return instead;
    return access(libraries[target].configured, R_OK) == 0 ? libraries[target].configured : libraries[target].usual;
}

static void *symbol(hpi_build *build, const rtc_job *job, const char *name, const char *ending)
{
    return dlsym(job->library, hpi_build_format(build, "%s%s%s", libraries[job->target].prefix, name, ending));
}
#define CALL(build, job, name, ending, ...) (__extension__(int (*)(__VA_ARGS__)) symbol(build, job, name, ending))

/* Never closed, since the libraries keep state. */
static bool open_library(hpi_build *build, rtc_job *job)
{
    const char *path = wanted_library(job->target, job->file), *name = strrchr(path, '/');
    /* NVRTC loads its other half by a bare name, which works only if the toolkit is in the loader's path. */
    if (job->target == HPI_FOR_NVIDIA && name)
        dlopen(hpi_build_format(build, "%.*s/libnvrtc-builtins.so", (int)(name - path), path), RTLD_LAZY);
    job->library = dlopen(path, RTLD_LAZY);
    if (job->library && symbol(build, job, "CompileProgram", ""))
        return true;
    build->lacks_tool = true;
    return hpi_build_fail(build, "cannot load %s: %s; install it, or name its library in %s",
                          libraries[job->target].name, dlerror(), libraries[job->target].variable);
}

const char *hpi_build_find_rtc(hpi_build *build, hpi_target target)
{
    const char *path = wanted_library(target, NULL);
    if (strchr(path, '/') && access(path, R_OK) == 0)
        return path;
    rtc_job job = {.target = target};
    struct link_map *loaded;
    return open_library(build, &job) && dlinfo(job.library, RTLD_DI_LINKMAP, &loaded) == 0 ? loaded->l_name : NULL;
}

static char *fetch(hpi_build *build, const rtc_job *job, void *program, const char *what, size_t *length)
{
    const char *call = hpi_build_format(build, "Get%s", what);
    if (build->out_of_memory || CALL(build, job, call, "Size", void *, size_t *)(program, length) != 0)
        return NULL;
    char *bytes = hpi_build_allocate(build, *length + 1);
    return bytes && (!*length || CALL(build, job, call, "", void *, char *)(program, bytes) == 0) ? bytes : NULL;
}

static bool create_program(hpi_build *build, const rtc_job *job, const char *text, void **out)
{
    return CALL(build, job, "CreateProgram", "", void **, const char *, const char *, int, void *,
                void *)(out, text, "hipar-unit", 0, NULL, NULL) == 0;
}

static bool compile(hpi_build *build, hpi_command *command)
{
    const rtc_job *job = command->context;
    void *program = NULL;
    if (!create_program(build, job, job->text, &program))
        return false;
    const int status = CALL(build, job, "CompileProgram", "", void *, int,
                            const char **)(program, (int)command->arguments.count - 1, command->arguments.items + 1);
    size_t length = 0;
    HPI_LIST_ADD(build, &command->output, fetch(build, job, program, "ProgramLog", &length));
    const char *code = status == 0 ? fetch(build, job, program, job->result, &length) : NULL;
    CALL(build, job, "DestroyProgram", "", void **)(&program);
    return code && length && hpi_build_write_bytes(build, job->path, code, length);
}

/* NVRTC takes a byte-order mark for a stray token. */
static bool needs_copies(hpi_build *build, hpi_target target)
{
    if (target != HPI_FOR_NVIDIA || (!build->inputs && !hpi_build_find_inputs(build)))
        return false;
    for (const hpi_input *input = build->inputs; input; input = input->next)
        if (input->text != build->options.text && hpi_skip_byte_order_mark(input->text) != input->text)
            return true;
    return false;
}

static hpi_command *add_command(hpi_build *build, rtc_job *job, hpi_u32 kind, const char *architecture,
                                const char *extension)
{
    const hpi_build_options *options = &build->options;
    hpi_command *command =
        hpi_command_create(build, hpi_build_format(build, "compile for %s", architecture), libraries[job->target].name);
    if (!command)
        return NULL;
    command->run = compile;
    command->context = job;
    job->text = (needs_copies(build, job->target) ? hpi_command_add_copied_unit : hpi_command_add_unit)(build, command);
    job->path =
        hpi_build_add_product(build, kind, architecture, hpi_build_format(build, "%s.%s", architecture, extension));
    hpi_list_add(build, &command->arguments, options->flags[job->target].items);
    return job->text ? command : NULL;
}

static rtc_job *create_job(hpi_build *build, hpi_target target, const char *file)
{
    rtc_job *job = hpi_build_allocate(build, sizeof *job);
    if (job)
        *job = (rtc_job){.target = target, .file = file};
    return job && open_library(build, job) ? job : NULL;
}

static const char *rocm_needed(const char *processor)
{
    static const struct {
        const char *start, *rocm;
    } firsts[] = {{"gfx94", "ROCm 6.0 or later"},
                  {"gfx950", "ROCm 6.4 or later"},
                  {"gfx110", "ROCm 5.4 or later"},
                  {"gfx120", "ROCm 6.3 or later"}};
    for (size_t i = 0; i < sizeof firsts / sizeof *firsts; i++)
        if (strncmp(processor, firsts[i].start, strlen(firsts[i].start)) == 0)
            return firsts[i].rocm;
    return "a later ROCm";
}

typedef enum listing { NO_LIST, LISTED, NOT_LISTED } listing;

/* The code object manager has a name for each processor that it knows, as in amdgcn-amd-amdhsa--gfx90a. */
static listing look_up(void *manager, const char *processor)
{
    int (*get_count)(size_t *) = __extension__(int (*)(size_t *)) dlsym(manager, "amd_comgr_get_isa_count");
    int (*get_name)(size_t, const char **) =
        __extension__(int (*)(size_t, const char **)) dlsym(manager, "amd_comgr_get_isa_name");
    size_t count = 0;
    if (!get_count || !get_name || get_count(&count) != 0)
        return NO_LIST;
    for (size_t i = 0; i < count; i++) {
        const char *name = NULL, *dashes = get_name(i, &name) == 0 && name ? strstr(name, "--") : NULL;
        if (dashes && strcmp(dashes + 2, processor) == 0)
            return LISTED;
    }
    return NOT_LISTED;
}

/* hipRTC 5.2 and 6.3 end the process on a processor that they do not know. A hipRTC that is not linked with its code
 * object manager loads it with the first program. */
static bool knows(hpi_build *build, const rtc_job *job, const char *processor)
{
    static const char *const managers[] = {"libamd_comgr.so.2", "libamd_comgr.so.3", "libamd_comgr.so"};
    listing found = look_up(job->library, processor);
    void *program = NULL;
    if (found == NO_LIST && create_program(build, job, "", &program))
        CALL(build, job, "DestroyProgram", "", void **)(&program);
    for (size_t i = 0; found == NO_LIST && i < sizeof managers / sizeof *managers; i++) {
        void *manager = dlopen(managers[i], RTLD_LAZY | RTLD_NOLOAD);
        if (manager) {
            found = look_up(manager, processor);
            dlclose(manager);
        }
    }
    return found != NOT_LISTED;
}

/* hipRTC 5.2 keeps options from its code generator, which then divides wrongly. It has no version to tell it by. */
static bool is_too_old(hpi_build *build, const rtc_job *job)
{
    return !knows(build, job, "gfx942");
}

bool hpi_hiprtc_is_too_old(hpi_build *build, const char *processor)
{
    rtc_job job = {.target = HPI_FOR_AMD, .library = dlopen(wanted_library(HPI_FOR_AMD, NULL), RTLD_LAZY)};
    return job.library && symbol(build, &job, "CompileProgram", "") && is_too_old(build, &job) &&
           knows(build, &job, processor);
}

static bool can_compile_for(hpi_build *build, const rtc_job *job, const char *processor)
{
    const char *const library = wanted_library(job->target, job->file), *const variable =
                                                                            libraries[job->target].variable;
    const bool is_known = knows(build, job, processor);
    if (is_known && !is_too_old(build, job))
        return true;
    build->lacks_tool = true;
    return is_known
               ? hpi_build_fail(build,
                                "%s divides some integers wrongly; install hipcc, or name the hipRTC of ROCm 6.0 "
                                "or later in %s",
                                library, variable)
               : hpi_build_fail(build, "%s needs the hipRTC of %s, and %s does not know it; name a newer library in %s",
                                processor, rocm_needed(processor), library, variable);
}

bool hpi_add_hiprtc_image(hpi_build *build, const char *processor, const char *library)
{
    rtc_job *job = create_job(build, HPI_FOR_AMD, library);
    if (job && !can_compile_for(build, job, processor))
        return false;
    hpi_command *command = job ? add_command(build, job, HPI_IMAGE_AMD, processor, "hsaco") : NULL;
    if (!command)
        return false;
    job->result = "Code";
    HPI_COMMAND_ADD(build, command, hpi_build_format(build, "--gpu-architecture=%s", processor));
    hpi_command_add_amd_dialect(build, command);
    return true;
}

/* A card that is newer than NVRTC gets PTX for the newest that NVRTC knows, which the driver then compiles. */
static const char *nearest_architecture(hpi_build *build, const rtc_job *job, const char *wanted)
{
    const long number = strtol(strchr(wanted, '_') + 1, NULL, 10);
    int known[MAX_ARCHITECTURES], count = 0, nearest = 0;
    if (!symbol(build, job, "GetNumSupportedArchs", "") ||
        CALL(build, job, "GetNumSupportedArchs", "", int *)(&count) != 0 || count > MAX_ARCHITECTURES ||
        CALL(build, job, "GetSupportedArchs", "", int *)(known) != 0)
        return wanted;
    for (int i = 0; i < count; i++)
        if (known[i] <= number && known[i] > nearest)
            nearest = known[i];
    return nearest && nearest != number ? hpi_build_format(build, "compute_%d", nearest) : wanted;
}

bool hpi_add_nvrtc_image(hpi_build *build, const char *architecture)
{
    rtc_job *job = create_job(build, HPI_FOR_NVIDIA, NULL);
    if (!job)
        return false;
    architecture = nearest_architecture(build, job, architecture);
    const bool is_ptx = *architecture == 'c';
    hpi_command *command = add_command(build, job, HPI_IMAGE_NVIDIA, architecture, is_ptx ? "ptx" : "cubin");
    if (!command)
        return false;
    job->result = is_ptx ? "PTX" : "CUBIN";
    HPI_COMMAND_ADD(build, command,
                    hpi_build_format(build, "--gpu-architecture=%s", hpi_with_all_instructions(architecture)),
                    "-default-device");
    hpi_command_add_nvidia_dialect(build, command);

    int major = 0, minor = 0;
    CALL(build, job, "Version", "", int *, int *)(&major, &minor);
    if (100 * major + minor >= 1204) /* leaves out textures and the device runtime, which take time to read */
        HPI_COMMAND_ADD(build, command, "--minimal");
    if (100 * major + minor >= 1209) /* its own cache would start the driver, and keep a second copy */
        HPI_COMMAND_ADD(build, command, "--no-cache");
    return true;
}
