/* The file that keeps tuned choices between runs. */
#ifndef HIPAR_JIT_CHOICES_H
#define HIPAR_JIT_CHOICES_H

#include "compile/compile.h"
#include "trial.h"

/* How the file's lines for this problem start. Text here is in the memory of `arena`. */
const char *hpi_choices_problem(hpi_build *arena, const hp_tune_description *description, const char *kernel_name,
                                const hpi_trial *trial);

/* The candidate that the file's last line for `problem` names, or NULL. */
const hp_candidate *hpi_choices_find(hpi_build *arena, const hp_tune_description *description, const char *problem);

/* Adds a line. With no `choice`, only makes sure that it could. */
hp_status hpi_choices_add(hpi_build *arena, const char *file, const char *problem, const hp_candidate *choice);

#endif
