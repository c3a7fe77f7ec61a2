/* The commands that make the check device's image: the HIP side of the kernel language, as a shared object. */
#include "steps.h"
#include "toolchain.h"

#include <unistd.h>

bool hpi_add_check_image(hpi_build *build)
{
    if (access(hpi_build_format(build, "%s/include/hipar/target/check.h", build->options.prefix), F_OK) != 0)
        return true;
    hpi_step *step = hpi_step_create_for_tool(build, "compile for the check device", HPI_TOOL_CXX);
    if (!step)
        return false;
    HPI_STEP_ADD(build, step, "-DHPI_TARGET_CHECK", "-O0", "-g1", "-fPIC", "-shared");
    hpi_step_add_image_dialect(build, step);
    hpi_step_add_preprocessing(build, step);
    hpi_step_add_dependency_file(build, step);
    hpi_list_add(build, &step->arguments, build->options.flags[HPI_FOR_CHECK].items);
    HPI_STEP_ADD(build, step, "-x", "c++", hpi_build_source_argument(build), "-o",
                 hpi_build_add_product(build, HPI_IMAGE_CHECK, HPI_HOST_PROCESSOR, "check.so"));
    return true;
}
