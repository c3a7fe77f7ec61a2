/* The commands that make the NVIDIA fat binary. */
#include "commands.h"
#include "toolchain.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Unused names (177, 550) are for the C compiler to report; unsigned tests against zero (186) and narrowing in braces
 * (2361) are ordinary C. */
void hpi_command_add_nvidia_dialect(hpi_build *build, hpi_command *command)
{
    HPI_COMMAND_ADD(build, command, "-std=c++17", "-DHPI_IMAGE", "--diag-suppress=177,186,550,2361",
                    build->options.no_contraction ? "--fmad=false" : "--fmad=true");
    if (build->is_quick)
        HPI_COMMAND_ADD(build, command, "-DHPI_QUICK_PASS", "--prec-div=false");
    if (build->options.debug)
        HPI_COMMAND_ADD(build, command, "-lineinfo");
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

/* Or else nvcc runs the first gcc on the path, which may be too new for it. */
static bool add_host_compiler(hpi_build *build, hpi_command *command)
{
    const hpi_list *flags = &build->options.flags[HPI_FOR_NVIDIA];
    for (size_t i = 0; i < flags->count; i++)
        if (strstr(flags->items[i], "-ccbin") || strstr(flags->items[i], "--compiler-bindir"))
            return true;
    const char *compiler = hpi_build_need_tool(build, command->purpose, HPI_TOOL_CUDA_HOST);
    if (compiler && (compiler = hpi_build_plain_path(build, compiler)))
        HPI_COMMAND_ADD(build, command, "-ccbin", compiler);
    return compiler != NULL;
}

static hpi_command *add_nvidia_command(hpi_build *build, const char *mode, const char *output)
{
    const hpi_build_options *options = &build->options;
    const char *purpose = "compile for NVIDIA";
    hpi_command *command = options->nvidia_hip_headers ? create_hipcc_for_nvidia(build, purpose)
                                                       : hpi_command_create_for_tool(build, purpose, HPI_TOOL_NVCC);
    if (!command || !add_host_compiler(build, command))
        return NULL;
    HPI_COMMAND_ADD(build, command, mode, "-Wno-deprecated-gpu-targets");
    if (hpi_build_family(build, HPI_TOOL_CUDA_HOST) == HPI_GCC) /* which then preprocesses in half the time */
        HPI_COMMAND_ADD(build, command, "-Xcompiler=-ftrack-macro-expansion=0");
    hpi_command_add_nvidia_dialect(build, command);
    if (build->is_quick) /* the division of --use_fast_math, whose other effects are not wanted */
        HPI_COMMAND_ADD(build, command, "-Xcicc=--gen_div_approx_ftz");
    if (options->warnings_are_errors && !options->no_warnings)
        HPI_COMMAND_ADD(build, command, "--Werror=all-warnings");
    hpi_list_add(build, &command->arguments, options->flags[HPI_FOR_NVIDIA].items);
    HPI_COMMAND_ADD(build, command, "-o", output, "-x", "cu");
    const char *header = options->nvidia_hip_headers ? "hipar/target/hip_on_cuda.h" : "cuda_runtime.h";
    return hpi_command_add_guarded_source(build, command, "nvidia", header) ? command : NULL;
}

bool hpi_add_nvidia_image(hpi_build *build)
{
    hpi_list defaults = {0}, codes = {0};
    hpi_list_add_split(build, &defaults,
                       *HPI_DEFAULT_NVIDIA_ARCHITECTURES ? HPI_DEFAULT_NVIDIA_ARCHITECTURES : "sm_80;compute_80", ";");
    const hpi_list parts = hpi_distinct_architectures(build, &build->options.nvidia_architectures, defaults);
    const char *newest = "0";
    for (size_t i = 0; i < parts.count; i++) {
        const char *code = hpi_with_all_instructions(parts.items[i]), *number = hpi_architecture_number(code, "sm_");
        if (!number && !(number = hpi_architecture_number(parts.items[i], "compute_")))
            return hpi_build_fail(build, "'%s' is not an NVIDIA architecture, as in sm_90, or compute_90 for PTX",
                                  parts.items[i]);
        if (build->options.rtc && !hpi_add_nvrtc_image(build, parts.items[i]))
            return false;
        HPI_LIST_ADD(build, &codes, hpi_build_format(build, "-gencode=arch=compute_%s,code=%s", number, code));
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
    if (parts.count > 2)
        HPI_COMMAND_ADD(build, command, hpi_build_format(build, "--threads=%d", build->options.jobs));
    hpi_command_add_dependency_file(build, command);
    if (!build->options.assembly)
        return true;
    command = add_nvidia_command(build, "-ptx", hpi_build_add_product(build, 0, "", "ptx"));
    if (command)
        HPI_COMMAND_ADD(build, command, hpi_build_format(build, "-arch=compute_%s", newest));
    return command != NULL;
}
