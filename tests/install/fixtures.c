#include "fixtures.h"

#include <stdio.h>
#include <string.h>

const char *install_and_move(const char *folder, const char *name)
{
    const char *first = test_format("%s/first-place", folder), *moved = test_format("%s/%s", folder, name);
    CHECK_RUN(folder, CMAKE, "--install", test_prefix(), "--prefix", first);
    CHECK(rename(first, moved) == 0);
    return moved;
}

const char *pkg_config_path(const char *prefix)
{
    return test_format("PKG_CONFIG_PATH=%s/lib/pkgconfig", prefix);
}

const char *link_consumer(const char *folder, const char *prefix, const char *compiler, const char *kernels)
{
    test_need_program("pkg-config");
    CHECK_RUN(folder, "env", pkg_config_path(prefix), "sh", "-c",
              "$0 -Wall -Wextra -Werror \"$1\" -x none \"$2\" $(pkg-config --cflags --libs hipar) -o linked", compiler,
              (CONSUMER_DIR "/main.c"), kernels);
    return test_format("%s/linked", folder);
}

void check_consumer(const char *program)
{
    const char *line = "3 2700 99 1899\n";
    CHECK_STR_EQ(CHECK_RUN("/", "env", "HIPAR_DEVICE=host", program), line);
    if (TEST_HAVE_CHECK)
        CHECK_STR_EQ(CHECK_RUN("/", "env", "HIPAR_DEVICE=check", program), line);
}

void check_project_without_c(const char *folder, const char *prefix, const char *language, bool with_mpi)
{
    const bool is_fortran = strcmp(language, "Fortran") == 0;
    test_need_program(is_fortran ? "gfortran" : "c++");
    CHECK_RUN(folder, CMAKE, "-S", WITHOUT_C_DIR, "-B", language, test_format("-DLANGUAGE=%s", language),
              test_format("-DCMAKE_PREFIX_PATH=%s", prefix), with_mpi ? "-DCOMPONENTS=mpi" : "-DCOMPONENTS=");
    CHECK_RUN(folder, CMAKE, "--build", language);
    CHECK_CONTAINS(CHECK_RUN(folder, "env", "HIPAR_DEVICE=host", test_format("%s/program", language)),
                   is_fortran ? "correct" : "3 2700 99 1899");
}
