/* The cards that a plain configure chooses. */
#include "fixtures.h"

#include <stdlib.h>
#include <string.h>

/* On a machine whose AMD cards have the versions in `cards`, between spaces, and whose nvidia-smi says `capabilities`.
 */
static const char *configure_with(const char *cards, const char *capabilities)
{
    if (TEST_HAVE_AMD + TEST_HAVE_NVIDIA < 2)
        SKIP("this build lacks a vendor's compiler");
    const char *folder = test_folder();
    CHECK_RUN(folder, "mkdir", "bin");
    for (const char *card = strtok(test_format("0 %s", cards), " "); card; card = strtok(NULL, " ")) {
        CHECK_RUN(folder, "mkdir", "-p", test_format("nodes/%s", card));
        test_write_file(folder, test_format("nodes/%s/properties", card), test_format("gfx_target_version %s\n", card));
    }
    CHECK_RUN(folder, "chmod", "+x",
              test_write_file(folder, "bin/nvidia-smi", test_format("#!/bin/sh\nprintf '%s'\n", capabilities)));
    return CHECK_RUN(folder, "env", test_format("PATH=%s/bin:%s", folder, getenv("PATH")), CMAKE, "-S", SOURCE_DIR,
                     "-B", "build", test_format("-DHIPAR_KFD_NODES=%s/nodes", folder), "-DHIPAR_LINT=OFF",
                     "-DHIPAR_MPI=OFF", "-DHIPAR_BUILD_TESTS=OFF", "-DHIPAR_BUILD_EXAMPLES=OFF",
                     "-DHIPAR_BUILD_BENCH=OFF");
}

TEST(configuring, takes_the_machines_own_cards_and_names_those_that_it_cannot)
{
    CHECK_CONTAINS(configure_with("90010 100300 990000", "8.6\\n7.5\\n8.6\\n99.0\\n"), "gfx90a", "gfx1030",
                   "sm_75 sm_86 compute_86 (this machine's cards)", "left out   gfx9900: needs a newer ROCm",
                   "left out   sm_990: needs a newer CUDA");
}

TEST(configuring, with_no_card_accounts_for_each_in_common_use)
{
    const char *said = configure_with("", "");
    CHECK_CONTAINS(said, "built for  gfx908 gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201", "sm_70",
                   "sm_75 sm_80 sm_86 sm_89 sm_90 ", "sm_100", "sm_120", " compute_", "(the cards in common use)");
}
