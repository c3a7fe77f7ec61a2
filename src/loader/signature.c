/* Reading a kernel's signature, and comparing two compilers' versions of it. */
#include "kernel.h"

#include <string.h>

static size_t bytes_in_block(const hpi_parameter *parameter)
{
    switch (parameter->kind) {
    case HPI_POINTER:
        return sizeof(void *);
    case HPI_LOCAL:
        return sizeof(hpi_u32);
    case HPI_SEGMENTS:
        return sizeof(hpi_segments);
    default:
        return parameter->size;
    }
}

static const char *next_text(const char **text)
{
    const char *word = *text;
    *text += strlen(word) + 1;
    return word;
}

/* A buffer's label has the type of its elements. */
static hp_status find_global(hpi_loaded *loaded, hpi_label *label)
{
    const hpi_global *global = loaded->module && loaded->module->globals ? *loaded->module->globals : NULL;
    while (global && global->type && strcmp(global->type, label->type) != 0)
        global++;
    if (!global || !global->type)
        return hpi_fail(HP_ERROR_IMAGE, "%s: it reads the global %s, but was not linked with the program that has it",
                        loaded->name, label->name);
    label->global = global->address;
    loaded->global_count++;
    return HP_OK;
}

hp_status hpi_signature_read(const hpi_signature *signature, hpi_loaded *loaded)
{
    loaded->signature = signature;
    loaded->parameters = (const hpi_parameter *)(signature + 1);
    loaded->traits = signature->traits;
    const hpi_facts *facts = (const hpi_facts *)(loaded->parameters + signature->parameter_count);
    const char *text = (const char *)facts;
    loaded->accesses = (const hpi_access *)(facts + 1);
    if (signature->traits & HPI_HAS_FACTS) {
        loaded->facts = *facts;
        loaded->products = (const hpi_product_bound *)(loaded->accesses + facts->access_count);
        loaded->links = (const hpi_link_row *)(loaded->products + facts->product_count);
        text = (const char *)(loaded->links + facts->link_count);
    }
    for (int i = 0; i < loaded->facts.product_count; i++)
        for (const int *factor = loaded->products[i].factors; factor < loaded->products[i].factors + HP_MAX_RANK;
             factor++)
            if (*factor >= HP_MAX_RANK)
                loaded->is_factor[*factor - HP_MAX_RANK] = true;
    loaded->name = next_text(&text);
    loaded->block_bytes = sizeof(hpi_launch) + (signature->traits & HPI_HAS_NEST ? sizeof(hpi_nest) : 0);
    for (hpi_u32 i = 0; i < signature->parameter_count; i++) {
        const hpi_parameter *parameter = &loaded->parameters[i];
        loaded->labels[i].type = next_text(&text);
        loaded->labels[i].name = next_text(&text);
        if (parameter->kind < HPI_SHAPE)
            loaded->takers[loaded->argument_count++] = (unsigned char)i;
        loaded->labels[i].argument = (int)loaded->argument_count - 1;
        if (parameter->flags & HPI_IS_GLOBAL)
            HPI_TRY(find_global(loaded, &loaded->labels[i]));
        loaded->tally_count += parameter->kind == HPI_COPIES;
        const size_t end = parameter->offset + bytes_in_block(parameter);
        if (end > loaded->block_bytes)
            loaded->block_bytes = end;
    }
    loaded->paths = text;
    if (loaded->block_bytes > HPI_MAX_BLOCK_BYTES)
        return hpi_fail(HP_ERROR_LIMIT, "%s: its arguments take %zu bytes, and the limit is %zu; pass a buffer",
                        loaded->name, loaded->block_bytes - sizeof(hpi_launch),
                        HPI_MAX_BLOCK_BYTES - sizeof(hpi_launch));
    return signature->traits & HPI_HAS_FACTS ? HP_OK : hpi_facts_convert(loaded);
}

static bool heads_agree(const hpi_signature *ours, hpi_signature theirs)
{
    if ((ours->traits ^ theirs.traits) & HPI_HAS_NEST)
        return false;
    theirs.bytes = ours->bytes;
    theirs.traits = ours->traits;
    return memcmp(ours, &theirs, sizeof theirs) == 0;
}

hp_status hpi_signature_compare(hpi_loaded *loaded, const void *theirs, size_t bytes)
{
    const hpi_signature *ours = loaded->signature, *head = theirs;
    const char *device = loaded->device->info.name;
    if (bytes < sizeof *ours + ours->parameter_count * sizeof(hpi_parameter) || !heads_agree(ours, *head))
        return hpi_fail(HP_ERROR_IMAGE,
                        "%s: its code for %s has another form, shape or number of parameters than the host's",
                        loaded->name, device);
    const hpi_parameter *other = (const hpi_parameter *)(head + 1);
    for (hpi_u32 i = 0; i < ours->parameter_count; i++) {
        const hpi_parameter *own = &loaded->parameters[i];
        if (memcmp(own, &other[i], sizeof *own) != 0)
            return hpi_fail(HP_ERROR_IMAGE,
                            "%s: compilers disagree about parameter %s (%s): size %u, alignment %u and offset %u on "
                            "the host, but %u, %u and %u on %s; use types of fixed width",
                            loaded->name, loaded->labels[i].name, loaded->labels[i].type, own->size, own->alignment,
                            own->offset, other[i].size, other[i].alignment, other[i].offset, device);
    }
    loaded->traits = head->traits;
    return HP_OK;
}
