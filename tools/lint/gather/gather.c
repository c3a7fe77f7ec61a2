/* Reads the files, walks from each kernel, and writes the unit. */
#include "gather.h"

#include <errno.h>
#include <search.h>
#include <string.h>

source *sources;
int source_count;

static void *tree_of_entities;
static entity_list entities;

static int compare_entities(const void *first, const void *second)
{
    const entity *a = first, *b = second;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->key, b->key);
}

entity *find_entity(entity_kind kind, const char *key)
{
    entity *const *found = tfind(&(entity){.kind = kind, .key = key}, &tree_of_entities, compare_entities);
    return found ? *found : NULL;
}

entity *entity_for(entity_kind kind, const char *key)
{
    entity *e = find_entity(kind, key);
    if (e)
        return e;
    e = allocate(sizeof *e);
    *e = (entity){.kind = kind, .key = key, .number = (int)entities.count};
    need_memory(tsearch(e, &tree_of_entities, compare_entities));
    entities.items = with_room(entities.items, entities.count, &entities.capacity, sizeof(entity *));
    return entities.items[entities.count++] = e;
}

const entity_list *all_entities(void)
{
    return &entities;
}

void add_entity(entity_list *list, entity *added)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == added)
            return;
    list->items = with_room(list->items, list->count, &list->capacity, sizeof(entity *));
    list->items[list->count++] = added;
}

static void tell(const problem *p)
{
    if (!p->cause) {
        refuse(p->at, p->text, "%s", p->text);
        return;
    }
    tell(p->cause);
    add_note(p->at, p->text);
}

/* A function stands after all that it uses, since none is recursive. */
static void write_with_uses(FILE *file, half which, entity *e)
{
    if (e->is_written)
        return;
    e->is_written = true;
    for (size_t i = 0; i < e->uses.count; i++)
        write_with_uses(file, which, e->uses.items[i]);
    if (e->kind == KERNEL)
        return;
    const char *text = e->kind == DISPATCHER
                           ? dispatcher_text(e)
                           : format("%s%s", e->head ? e->head : "", rendered(e->source, which, e->text));
    fprintf(file, "%s%s%s\n", line_directive(e->source, e->text.begin), which == C_HALF ? text : with_safe_names(text),
            e->kind == CONSTANT_TABLE ? ";" : "");
}

static void write_half(FILE *file, half which)
{
    write_types(file, which);
    write_globals(file, which);
    for (size_t i = 0; i < entities.count; i++)
        entities.items[i]->is_written = false;
    for (size_t i = 0; i < entities.count; i++)
        if (entities.items[i]->kind == KERNEL)
            write_with_uses(file, which, entities.items[i]);
    unsigned done = 0;
    for (size_t i = 0; i < entities.count; i++) {
        const entity *e = entities.items[i];
        if (e->kind != KERNEL)
            continue;
        if (which == C_HALF)
            fprintf(file, "%s%s", rendered(sources, THE_REST, (span){done, e->text.begin}),
                    rendered(sources, which, e->text));
        else
            fprintf(file, "%s%s\n", line_directive(sources, e->text.begin),
                    with_safe_names(rendered(sources, which, e->text)));
        done = e->text.end;
    }
    if (which == C_HALF) {
        fprintf(file, "%s\n", rendered(sources, THE_REST, (span){done, sources->length}));
        write_addresses(file);
    }
}

static bool write_unit(const char *path)
{
    FILE *file = fopen(path, "w");
    if (file) {
        fprintf(file, "%s#include <hipar/kernel.h>\n#include <hipar/detail/gathered.h>\n#ifdef __cplusplus\n",
                sources->settings);
        write_half(file, IMAGE_HALF);
        fputs("#else\n", file);
        write_half(file, C_HALF);
        fputs("#endif\n", file);
    }
    const bool written = file && !ferror(file);
    if (file && fclose(file) == 0 && written)
        return true;
    fprintf(stderr, "hipar-lint: error: cannot write %s: %s\n", path, strerror(errno));
    return false;
}

static void keep(void *unused)
{
    (void)unused;
}

static int gather_parsed(const char *output)
{
    reserve_types(sources);
    for (int i = 0; i < source_count; i++)
        index_definitions(&sources[i]);
    for (size_t i = 0; i < entities.count; i++) {
        entity *kernel = entities.items[i];
        if (kernel->kind != KERNEL)
            continue;
        reach(kernel);
        if (kernel->problem)
            tell(kernel->problem);
        else
            extend_head(kernel);
    }
    return anything_refused() || !check_comparisons() ? LINT_REFUSED : write_unit(output) ? LINT_PASSED : LINT_FAILED;
}

int gather(const char *output, char **files, int file_count, const char *own_headers,
           CXTranslationUnit (*parse)(const void *context, const char *name, const char *text), const void *context)
{
    sources = allocate((size_t)file_count * sizeof *sources);
    bool parsed = true;
    for (source_count = 0; source_count < file_count && parsed; source_count++) {
        source *s = &sources[source_count];
        const char *name = format("/hipar-source-%d.c", s->number = source_count);
        parsed = flatten(s, files[source_count], own_headers) && (s->unit = parse(context, name, s->text));
        s->file = parsed ? clang_getFile(s->unit, name) : NULL;
    }
    const int status = parsed ? gather_parsed(output) : LINT_FAILED;
    for (int i = 0; i < source_count; i++)
        clang_disposeTranslationUnit(sources[i].unit);
    tdestroy(tree_of_entities, keep);
    return status;
}
