#ifndef HIPAR_TEST_JIT_FIXTURES_H
#define HIPAR_TEST_JIT_FIXTURES_H

#include "test.h"

#include <string.h>

/** One device of each kind, since each test compiles. */
#define EACH_KIND "host,check:32,amd,nvidia"

/** A kernel called answer, which writes the int ANSWER. */
#define ANSWER_KERNEL \
    "#include <hipar/kernel.h>\n" \
    "HP_KERNEL(answer, HP_GROUP(g, 1), HP_OUT(int, out)) { hp_once(g) *out = ANSWER; }\n"

/** The options for a test of something other than the lint. */
#define QUICK(...) (&(hp_module_options){.size = sizeof(hp_module_options), .flags = HP_MODULE_NO_LINT, __VA_ARGS__})
#define WITH_LINT(...) (&(hp_module_options){.size = sizeof(hp_module_options), __VA_ARGS__})
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/** Skips the test unless the lint runs here. */
void need_lint(void);
/** Sets a variable until the test ends. */
void set_variable(const char *name, const char *value);
/** Gives the test an empty cache, and returns the folder that will hold its entries. */
const char *fresh_cache(void);
/** A module that lasts until the test ends. */
hp_module *keep(hp_module *module);
hp_module *compile(hp_queue *queue, const char *source, const hp_module_options *options);
const hp_kernel *kernel_of(hp_module *module, const char *name);
/** What the module's kernel called answer writes. */
int answer_of(hp_queue *queue, hp_module *module);

#endif
