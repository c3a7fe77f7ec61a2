/* The commands that make the check device's image: the HIP side of the kernel language, instrumented, as a shared
 * object that holds its own hooks in place of a sanitizer's runtime. */
#include "commands.h"
#include "toolchain.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *object_path(hpi_build *build)
{
    return hpi_build_format(build, "%s/check.o", build->folder);
}

static bool write_sizes(hpi_build *build, hpi_command *command)
{
    (void)command;
    const char *sizes = hpi_define_local_bytes(build, object_path(build));
    return sizes && hpi_build_write(build, "check-sizes.s", sizes);
}

/* Reports then name a file as the compiler was given it, and the image does not depend on where it was built. */
static void add_line_tables(hpi_build *build, hpi_command *command)
{
    HPI_COMMAND_ADD(build, command, "-gdwarf-4", build->options.debug ? "-g2" : "-g1", "-fno-omit-frame-pointer");
    char *folder = get_current_dir_name();
    if (folder && strcmp(folder, "/") != 0 && !strchr(folder, '='))
        HPI_COMMAND_ADD(build, command, hpi_build_format(build, "-fdebug-prefix-map=%s=.", folder));
    free(folder);
    HPI_COMMAND_ADD(build, command, hpi_build_format(build, "-fdebug-prefix-map=%s=.", build->folder));
}

static hpi_command *add_compile(hpi_build *build, const char *purpose)
{
    hpi_command *command = hpi_command_create_for_tool(build, purpose, HPI_TOOL_CXX);
    if (!command)
        return NULL;
    HPI_COMMAND_ADD(build, command, "-DHPI_TARGET_CHECK", "-O0", "-fPIC", "-fvisibility=hidden", "-fno-builtin",
                    "-fsanitize=thread,bounds,integer-divide-by-zero,signed-integer-overflow",
                    "-fsanitize=shift-exponent,float-cast-overflow,return", "-fstack-protector-strong",
                    "-fno-exceptions", "-fno-threadsafe-statics", "-fno-asynchronous-unwind-tables",
                    "-ffunction-sections", "-fdata-sections", "-Wno-unknown-pragmas");
    /* Or else it leaves out the read in x += 1, which may be of unwritten memory. */
    if (hpi_build_family(build, HPI_TOOL_CXX) != HPI_GCC)
        HPI_COMMAND_ADD(build, command, "-mllvm", "-tsan-instrument-read-before-write");
    else if (build->facts && strstr(build->facts, "HPI_HAS_CHOSEN_ARRAY")) /* with these, g++ would misread it */
        HPI_COMMAND_ADD(build, command,
                        "-fno-sanitize=bounds,integer-divide-by-zero,shift-exponent,float-cast-overflow");
    add_line_tables(build, command);
    hpi_command_add_image_dialect(build, command);
    if (!build->options.no_contraction)
        HPI_COMMAND_ADD(build, command, "-ffp-contract=fast");
    hpi_command_add_preprocessing(build, command);
    hpi_command_add_dependency_file(build, command);
    hpi_list_add(build, &command->arguments, build->options.flags[HPI_FOR_CHECK].items);
    HPI_COMMAND_ADD(build, command, "-x", "c++", "-c", hpi_build_source_argument(build), "-o", object_path(build));
    return command;
}

bool hpi_add_check_image(hpi_build *build)
{
    static const char purpose[] = "compile for the check device";
    const hpi_command *compile = add_compile(build, purpose);
    hpi_command *measure = compile ? hpi_command_create(build, purpose, "(measure local memory)") : NULL;
    hpi_command *link = measure ? hpi_command_create_for_tool(build, purpose, HPI_TOOL_CXX) : NULL;
    if (!link)
        return false;
    measure->run = write_sizes;
    measure->after = compile;
    link->after = measure;
    HPI_COMMAND_ADD(
        build, link, "-shared", "-Wa,--noexecstack", hpi_build_format(build, "%s/check-sizes.s", build->folder),
        object_path(build), hpi_build_format(build, "%s/lib/hipar/check-hooks.a", build->options.prefix),
        "-Wl,-u,hpi_check_connect", "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=__stack_chk_fail",
        "-Wl,--gc-sections,--as-needed,-Bsymbolic,-z,defs", "-Wl,--compress-debug-sections=zlib", "-lm", "-o",
        hpi_build_add_product(build, HPI_IMAGE_CHECK, HPI_HOST_PROCESSOR, "check.so"));
    return true;
}
