/* The commands that make AMD code objects. Configuring found which compiler knows each processor. */
#include "commands.h"
#include "toolchain.h"

#include <string.h>
#include <unistd.h>

typedef enum compiler { BY_HIPCC, BY_CLANG, BY_NEWER_HIPRTC } compiler;

/* Names that differ only in the last digit, as gfx1100 and gfx1101 do, come to a compiler at about the same time. */
static bool has_family(hpi_build *build, const char *processors, const char *processor)
{
    hpi_list names = {0};
    hpi_list_add_split(build, &names, processors, ";");
    for (size_t i = 0; i < names.count; i++)
        if (strlen(names.items[i]) == strlen(processor) &&
            memcmp(names.items[i], processor, strlen(processor) - 1) == 0)
            return true;
    return false;
}

static compiler compiler_for(hpi_build *build, const char *processor)
{
    if (hpi_build_names_tool(build, HPI_TOOL_AMD_CLANG))
        return BY_CLANG;
    if (hpi_build_names_tool(build, HPI_TOOL_HIPCC) && build->options.amd_architectures.count)
        return BY_HIPCC;
    return has_family(build, HPI_AMD_BY_RTC, processor)     ? BY_NEWER_HIPRTC
           : has_family(build, HPI_AMD_BY_CLANG, processor) ? BY_CLANG
                                                            : BY_HIPCC;
}

static bool is_here(hpi_build *build, compiler by)
{
    if (by == BY_NEWER_HIPRTC)
        return access(HPI_CONFIGURED_NEWER_HIPRTC, R_OK) == 0;
    if (build->options.rtc) /* the runtime's hipRTC knows what its hipcc does */
        return by == BY_HIPCC;
    return hpi_build_find_tool(build, by == BY_CLANG ? HPI_TOOL_AMD_CLANG : HPI_TOOL_HIPCC);
}

hpi_list hpi_amd_defaults(hpi_build *build)
{
    hpi_list configured = {0}, kept = {0};
    hpi_list_add_split(build, &configured, HPI_DEFAULT_AMD_ARCHITECTURES, ";");
    for (size_t i = 0; i < configured.count; i++)
        if (is_here(build, compiler_for(build, configured.items[i])))
            HPI_LIST_ADD(build, &kept, configured.items[i]);
    return kept;
}

void hpi_command_add_amd_dialect(hpi_build *build, hpi_command *command)
{
    HPI_COMMAND_ADD(build, command, "-O3", "-Wno-c99-designator", "-Wno-reorder-init-list",
                    "-Wno-unused-command-line-argument", "-Wno-pass-failed");
    /* Or else clang passes over HP_UNROLL on a large loop, and the private arrays that it indexes go to scratch. */
    HPI_COMMAND_ADD(build, command, "-mllvm", "-pragma-unroll-threshold=1000000");
    /* The pass that this turns off divides in floats, or in 32 bits, where the operands do not fit them. */
    HPI_COMMAND_ADD(build, command, "-mllvm", "-amdgpu-codegenprepare-disable-idiv-expansion");
    hpi_command_add_image_dialect(build, command);
    if (build->is_quick)
        HPI_COMMAND_ADD(build, command, "-DHPI_QUICK_PASS", "-fno-hip-fp32-correctly-rounded-divide-sqrt");
    if (build->options.debug)
        HPI_COMMAND_ADD(build, command, "-gline-tables-only");
}

/* What hipcc would tell clang. */
static void add_rocm(hpi_build *build, hpi_command *command)
{
    HPI_COMMAND_ADD(build, command, "--rocm-path=" HPI_CONFIGURED_HIP_ROOT,
                    "-mcode-object-version=" HPI_CODE_OBJECT_VERSION);
    if (!hpi_build_names_tool(build, HPI_TOOL_AMD_CLANG))
        HPI_COMMAND_ADD(build, command, "--rocm-device-lib-path=" HPI_CONFIGURED_DEVICE_LIBRARIES);
}

static bool add_command(hpi_build *build, const char *processor, compiler by, bool listing)
{
    hpi_command *command = hpi_command_create_for_tool(build, hpi_build_format(build, "compile for %s", processor),
                                                       by == BY_CLANG ? HPI_TOOL_AMD_CLANG : HPI_TOOL_HIPCC);
    if (!command)
        return false;
    const char *name = hpi_build_format(build, "%s.%s", processor, listing ? "s" : "hsaco");
    HPI_LIST_ADD(build, &command->environment, "HIP_PLATFORM=amd");
    HPI_COMMAND_ADD(build, command, hpi_build_format(build, "--offload-arch=%s", processor), "--cuda-device-only",
                    "--no-gpu-bundle-output", "-c");
    if (by == BY_CLANG)
        add_rocm(build, command);
    hpi_command_add_amd_dialect(build, command);
    if (listing)
        HPI_COMMAND_ADD(build, command, "-S");
    else if (by == BY_CLANG)
        hpi_command_add_device_dependency_file(build, command);
    else
        hpi_command_add_dependency_file(build, command);
    hpi_list_add(build, &command->arguments, build->options.flags[HPI_FOR_AMD].items);
    HPI_COMMAND_ADD(build, command, "-o", hpi_build_add_product(build, listing ? 0 : HPI_IMAGE_AMD, processor, name),
                    "-x", "hip");
    return hpi_command_add_guarded_source(build, command, "amd", "hipar/target/hip_on_clang.h");
}

static bool add_image(hpi_build *build, const char *processor)
{
    if (!hpi_architecture_number(processor, "gfx"))
        return hpi_build_fail(build, "'%s' is not an AMD processor; give a bare name, as in gfx90a", processor);
    const compiler by = compiler_for(build, processor);
    if (build->options.rtc && by != BY_NEWER_HIPRTC && hpi_build_find_tool(build, HPI_TOOL_HIPCC) &&
        hpi_hiprtc_is_too_old(build, processor))
        return add_command(build, processor, BY_HIPCC, false);
    if (build->options.rtc || by == BY_NEWER_HIPRTC)
        return hpi_add_hiprtc_image(build, processor,
                                    by == BY_NEWER_HIPRTC && is_here(build, by) ? HPI_CONFIGURED_NEWER_HIPRTC : NULL);
    return add_command(build, processor, by, false) &&
           (!build->options.assembly || add_command(build, processor, by, true));
}

bool hpi_add_amd_images(hpi_build *build)
{
    hpi_list defaults = hpi_amd_defaults(build);
    if (!defaults.count) /* so that the message names what is missing */
        hpi_list_add_split(build, &defaults, *HPI_DEFAULT_AMD_ARCHITECTURES ? HPI_DEFAULT_AMD_ARCHITECTURES : "gfx90a",
                           ";");
    const hpi_list processors = hpi_distinct_architectures(build, &build->options.amd_architectures, defaults);
    for (size_t i = 0; i < processors.count; i++)
        if (!add_image(build, processors.items[i]))
            return false;
    return true;
}
