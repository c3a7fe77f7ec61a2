/* A queue's fused kernels. A compiler takes long to start, and a module to load, so a plan's new ones share both. */
#include "plan.h"

#include "jit/compiler.h"

#include <stdio.h>
#include <stdlib.h>

/* A queue compiles no more than these, in all and for one chain whose sizes keep changing. */
enum { MOST_FUSED = 256, MOST_SIZES = 16 };

static const char call[] = "a batch";

hp_status hpi_fused_find(hpi_batch *batch, const hpi_chain *chain, const hpi_fusion *fusion, const hpi_fused **out)
{
    const hpi_loaded *first = chain->loops[0].step->kernel;
    int count = 0, sizes = 0;
    for (*out = batch->fused; *out; *out = (*out)->next, count++) {
        if ((*out)->kernel == first->number && strcmp((*out)->text, fusion->text) == 0)
            return HP_OK;
        sizes += (*out)->kernel == first->number && strcmp((*out)->name, fusion->name) == 0;
    }
    if (count >= MOST_FUSED || sizes >= MOST_SIZES)
        return HP_OK;
    const size_t text_bytes = strlen(fusion->text) + 1, name_bytes = strlen(fusion->name) + 1;
    hpi_fused *fused = calloc(1, sizeof *fused + text_bytes + name_bytes);
    if (!fused)
        return hpi_fail_memory(call);
    fused->kernel = first->number;
    fused->name = memcpy((char *)memcpy(fused->text, fusion->text, text_bytes) + text_bytes, fusion->name, name_bytes);
    for (fused->source = first->module->images; fused->source->kind != HPI_IMAGE_SOURCE;)
        fused->source++;
    fused->next = batch->fused;
    *out = batch->fused = fused;
    return HP_OK;
}

static hp_status load(hpi_batch *batch, hp_module *module, hpi_fused *fused)
{
    const hp_kernel *made;
    const hpi_loaded *loaded;
    HPI_TRY(hp_module_get_kernel(module, fused->name, &made));
    HPI_TRY(hpi_kernel_load(call, made, batch->queue->device, &loaded));
    fused->made = made;
    return HP_OK;
}

/* The first of them owns the module. If they fail together, each is tried by itself. */
static hp_status compile(hpi_batch *batch, hpi_build *arena, hpi_fused *const *all, size_t count)
{
    const char *text = "";
    for (size_t i = 0; i < count; i++)
        text = hpi_build_format(arena, "%s%s", all[i]->text, text);
    hp_module *module = NULL;
    hp_status status = arena->out_of_memory
                           ? hpi_fail_memory(call)
                           : hpi_module_fuse(call, batch->queue->device, all[0]->source, text, &module);
    for (size_t i = 0; i < count && status == HP_OK; i++)
        status = load(batch, module, all[i]);
    if (status == HP_OK) {
        all[0]->module = module;
        batch->info.compiled += count;
    } else {
        snprintf(all[0]->problem, sizeof all[0]->problem, "%s", hp_last_error());
        for (char *end; (end = strchr(all[0]->problem, '\n'));)
            *end = ' ';
        hp_module_destroy(module);
    }
    for (size_t i = 0; i < count && status != HP_OK; i++)
        all[i]->made = NULL;
    if (status == HP_ERROR_OUT_OF_MEMORY)
        return status;
    for (size_t i = 0; i < count; i++) {
        if (status != HP_OK && count > 1)
            HPI_TRY(compile(batch, arena, all + i, 1));
        all[i]->source = NULL;
    }
    return HP_OK;
}

static bool may_join(const hpi_fused *fused, hpi_fused *const *all, size_t count)
{
    bool may = fused->source == all[0]->source;
    for (size_t i = 0; i < count; i++)
        may &= strcmp(fused->name, all[i]->name) != 0;
    return may;
}

hp_status hpi_fused_compile_new(hpi_batch *batch, hpi_build *arena)
{
    hp_status status = HP_OK;
    for (hpi_fused *first = batch->fused; first && status == HP_OK; first = first->next) {
        hpi_fused *all[MOST_FUSED] = {first};
        size_t count = 1;
        if (!first->source)
            continue;
        for (hpi_fused *other = first->next; other; other = other->next)
            if (may_join(other, all, count))
                all[count++] = other;
        HPI_KEEPING_MESSAGE(status = compile(batch, arena, all, count));
    }
    return status == HP_OK ? HP_OK : hpi_fail_memory(call);
}

void hpi_fused_destroy(hpi_batch *batch, bool only_new)
{
    for (hpi_fused **link = &batch->fused, *fused; (fused = *link);) {
        if (only_new && !fused->source) {
            link = &fused->next;
            continue;
        }
        *link = fused->next;
        hp_module_destroy(fused->module);
        free(fused);
    }
}
