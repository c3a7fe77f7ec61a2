/* The file that keeps tuned choices between runs. */
#ifndef HIPAR_JIT_CHOICES_H
#define HIPAR_JIT_CHOICES_H

#include "compile/compile.h"
#include "trial.h"

/* How the file's lines for a problem start. Text here is in the memory of an arena. */
typedef struct hpi_problem {
    const char *start;
    const char *with_comma; /* as format 1 wrote it in a locale with a decimal comma */
    bool known;             /* false if a macro names a header, which may have changed unseen */
} hpi_problem;

hp_status hpi_choices_problem(hpi_build *arena, const hp_tune_description *description, const char *kernel_name,
                              const hpi_trial *trial, hpi_problem *out);

/* The candidate that the file's last line for `problem` names, or NULL. */
const hp_candidate *hpi_choices_find(hpi_build *arena, const hp_tune_description *description,
                                     const hpi_problem *problem);

/* Adds a line. With no `choice`, only makes sure that it could. */
hp_status hpi_choices_add(hpi_build *arena, const hp_tune_description *description, const char *problem,
                          const hp_candidate *choice);

#endif
