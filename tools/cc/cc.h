/* hipar-cc: compiles a kernel source for every device, into one object file. */
#ifndef HIPAR_CC_H
#define HIPAR_CC_H

#include "compile.h"

/** What the command line asks for beyond the options of a build. */
typedef struct cc_command {
    hpi_list sources;
    const char *output;
    bool help, version, compile_only, embed_source, targets_chosen, route_chosen;
    bool dependencies, phony_headers;
    const char *dependency_file;
    hpi_list dependency_targets;
} cc_command;

extern const char cc_usage[];

/** Fills `command` and the options of `build`. On failure the reason is in the build's log. */
bool cc_parse(hpi_build *build, char **arguments, cc_command *command);

/** Adds the macros, folders and forced includes of a file of the C compiler's options. False with the reason logged. */
bool cc_read_c_options(hpi_build *build, const char *path);

/** Refuses an option for the C compiler that would change what a kernel computes there alone. */
bool cc_check_host_option(hpi_build *build, const char *option);

/** Refuses an output that would replace the source. */
bool cc_check_outputs(hpi_build *build, const cc_command *command);
/** Writes the object and what goes with it. Each file appears whole or not at all, and the object last. */
bool cc_write_outputs(hpi_build *build, const cc_command *command);

/** `text` with the escapes that make needs in a file name. */
const char *cc_escape_for_make(hpi_build *build, const char *text);

#endif
