#ifndef HIPAR_TEST_INSTALL_FIXTURES_H
#define HIPAR_TEST_INSTALL_FIXTURES_H

#include "test.h"

#define CONSUMER_DIR SOURCE_DIR "/tests/install/consumer"
#define WITHOUT_C_DIR (SOURCE_DIR "/tests/install/without_c")

/* GPU images are the same by every route, so only one test spends time on them. */
#define CPU_TARGETS (TEST_HAVE_CHECK ? "--targets=host,check" : "--targets=host")

/** Installs this build in `folder`, moves it to `folder`/`name`, and returns that path. */
const char *install_and_move(const char *folder, const char *name);
/** The setting, for env, that makes pkg-config find the hipar in `prefix`. */
const char *pkg_config_path(const char *prefix);
/** Compiles the consumer's main.c with `compiler` and the flags from pkg-config, and links it to `kernels`. */
const char *link_consumer(const char *folder, const char *prefix, const char *compiler, const char *kernels);
/** The consumer prints its line on the host, and on the check device if this build has one. */
void check_consumer(const char *program);
/** Builds and runs, in `folder`/`language`, a project that has only that language. */
void check_project_without_c(const char *folder, const char *prefix, const char *language, bool with_mpi);

#endif
