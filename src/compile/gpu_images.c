/* The commands that make AMD code objects and the NVIDIA fat binary. */
#include "commands.h"
#include "toolchain.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static hpi_list architectures(hpi_build *build, const hpi_list *chosen, const char *defaults)
{
    hpi_list all = *chosen, distinct = {0};
    if (!all.count)
        hpi_list_add_split(build, &all, defaults, ",;");
    for (size_t i = 0; i < all.count; i++)
        if (!hpi_list_has(&distinct, all.items[i]))
            HPI_LIST_ADD(build, &distinct, all.items[i]);
    return distinct;
}

/* What follows `start` in a name such as gfx90a or sm_90, or NULL if it is not such a name. */
static const char *number_after(const char *name, const char *start)
{
    if (strncmp(name, start, strlen(start)) != 0)
        return NULL;
    const char *number = name + strlen(start);
    return strspn(number, "0123456789") && !number[strspn(number, "0123456789abcdef")] ? number : NULL;
}

void hpi_command_add_amd_dialect(hpi_build *build, hpi_command *command)
{
    HPI_COMMAND_ADD(build, command, "-O3", "-Wno-c99-designator", "-Wno-reorder-init-list",
                    "-Wno-unused-command-line-argument", "-Wno-pass-failed");
    hpi_command_add_image_dialect(build, command);
    if (build->options.debug)
        HPI_COMMAND_ADD(build, command, "-gline-tables-only");
}

/* Unused names (177, 550) are for the C compiler to report; unsigned tests against zero (186) and narrowing in braces
 * (2361) are ordinary C. */
void hpi_command_add_nvidia_dialect(hpi_build *build, hpi_command *command)
{
    HPI_COMMAND_ADD(build, command, "-std=c++17", "-DHPI_IMAGE", "--diag-suppress=177,186,550,2361",
                    build->options.no_contraction ? "--fmad=false" : "--fmad=true");
    if (build->options.debug)
        HPI_COMMAND_ADD(build, command, "-lineinfo");
}

static bool add_amd_command(hpi_build *build, const char *processor, bool listing)
{
    hpi_command *command =
        hpi_command_create_for_tool(build, hpi_build_format(build, "compile for %s", processor), HPI_TOOL_HIPCC);
    if (!command)
        return false;
    const char *name = hpi_build_format(build, "%s.%s", processor, listing ? "s" : "hsaco");
    HPI_LIST_ADD(build, &command->environment, "HIP_PLATFORM=amd");
    HPI_COMMAND_ADD(build, command, hpi_build_format(build, "--offload-arch=%s", processor), "--cuda-device-only",
                    "--no-gpu-bundle-output", "-c");
    hpi_command_add_amd_dialect(build, command);
    if (listing)
        HPI_COMMAND_ADD(build, command, "-S");
    else
        hpi_command_add_dependency_file(build, command);
    hpi_list_add(build, &command->arguments, build->options.flags[HPI_FOR_AMD].items);
    HPI_COMMAND_ADD(build, command, "-o", hpi_build_add_product(build, listing ? 0 : HPI_IMAGE_AMD, processor, name),
                    "-x", "hip");
    return hpi_command_add_guarded_source(build, command, "amd", "hip/hip_runtime.h");
}

bool hpi_add_amd_images(hpi_build *build)
{
    const hpi_list processors = architectures(build, &build->options.amd_architectures, HPI_DEFAULT_AMD_ARCHITECTURES);
    for (size_t i = 0; i < processors.count; i++) {
        const char *processor = processors.items[i];
        if (!number_after(processor, "gfx"))
            return hpi_build_fail(build, "'%s' is not an AMD processor; give a bare name, as in gfx90a", processor);
        const bool added = build->options.rtc
                               ? hpi_add_hiprtc_image(build, processor)
                               : add_amd_command(build, processor, false) &&
                                     (!build->options.assembly || add_amd_command(build, processor, true));
        if (!added)
            return false;
    }
    return true;
}

/* hipcc runs $CUDA_PATH/bin/nvcc, which must be the nvcc that the other route would use. */
static hpi_command *create_hipcc_for_nvidia(hpi_build *build, const char *purpose)
{
    const char *nvcc = hpi_build_need_tool(build, purpose, HPI_TOOL_NVCC);
    hpi_command *command = nvcc ? hpi_command_create_for_tool(build, purpose, HPI_TOOL_HIPCC) : NULL;
    if (!command)
        return NULL;
    char root[PATH_MAX];
    const int folder = (int)(strrchr(nvcc, '/') - nvcc);
    if (realpath(hpi_build_format(build, "%.*s/..", folder, nvcc), root))
        HPI_LIST_ADD(build, &command->environment, hpi_build_format(build, "CUDA_PATH=%s", root));
    HPI_LIST_ADD(build, &command->environment, "HIP_PLATFORM=nvidia", "HIP_COMPILER=nvcc", "HIP_RUNTIME=cuda");
    HPI_COMMAND_ADD(build, command, "-DHPI_NVIDIA_HIP_HEADERS");
    return command;
}

static hpi_command *add_nvidia_command(hpi_build *build, const char *mode, const char *output)
{
    const hpi_build_options *options = &build->options;
    const char *purpose = "compile for NVIDIA";
    hpi_command *command = options->nvidia_hip_headers ? create_hipcc_for_nvidia(build, purpose)
                                                       : hpi_command_create_for_tool(build, purpose, HPI_TOOL_NVCC);
    if (!command)
        return NULL;
    HPI_COMMAND_ADD(build, command, mode, "-Wno-deprecated-gpu-targets");
    hpi_command_add_nvidia_dialect(build, command);
    if (options->warnings_are_errors && !options->no_warnings)
        HPI_COMMAND_ADD(build, command, "--Werror=all-warnings");
    hpi_list_add(build, &command->arguments, options->flags[HPI_FOR_NVIDIA].items);
    HPI_COMMAND_ADD(build, command, "-o", output, "-x", "cu");
    const char *header = options->nvidia_hip_headers ? "hipar/target/hip_on_cuda.h" : "cuda_runtime.h";
    return hpi_command_add_guarded_source(build, command, "nvidia", header) ? command : NULL;
}

bool hpi_add_nvidia_image(hpi_build *build)
{
    hpi_list parts = architectures(build, &build->options.nvidia_architectures, HPI_DEFAULT_NVIDIA_ARCHITECTURES);
    hpi_list codes = {0};
    const char *newest = "0";
    for (size_t i = 0; i < parts.count; i++) {
        const char *number = number_after(parts.items[i], "sm_");
        if (!number && !(number = number_after(parts.items[i], "compute_")))
            return hpi_build_fail(build, "'%s' is not an NVIDIA architecture, as in sm_90, or compute_90 for PTX",
                                  parts.items[i]);
        if (build->options.rtc && !hpi_add_nvrtc_image(build, parts.items[i]))
            return false;
        HPI_LIST_ADD(build, &codes,
                     hpi_build_format(build, "-gencode=arch=compute_%s,code=%s", number, parts.items[i]));
        if (strtol(number, NULL, 10) > strtol(newest, NULL, 10))
            newest = number;
    }
    if (build->options.rtc)
        return true;

    const char *path = hpi_build_add_product(build, HPI_IMAGE_NVIDIA, hpi_list_join(build, &parts, ","), "fatbin");
    hpi_command *command = add_nvidia_command(build, "-fatbin", path);
    if (!command)
        return false;
    hpi_list_add(build, &command->arguments, codes.items);
    HPI_COMMAND_ADD(build, command, "-Xfatbin=-compress-all");
    hpi_command_add_dependency_file(build, command);
    if (!build->options.assembly)
        return true;
    command = add_nvidia_command(build, "-ptx", hpi_build_add_product(build, 0, "", "ptx"));
    if (command)
        HPI_COMMAND_ADD(build, command, hpi_build_format(build, "-arch=compute_%s", newest));
    return command != NULL;
}
