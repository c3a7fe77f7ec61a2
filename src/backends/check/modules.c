/* Loading a check image, and finding its local variables in its symbol table. */
#include "plugin.h"

#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct module {
    hpi_check_module shared;
    hpi_check_kernel *kernels;
} module;

bool hpi_image_fits(int device, const hpi_image *image)
{
    return strcmp(image->target, HPI_PROCESSOR) == 0;
}

/* A function's static variable is _ZZ, the function, E, the name's length, the name, and perhaps _ and a number. */
static void name_local(hpi_local *local, const char *symbol)
{
    local->name = symbol;
    local->name_length = (int)strlen(symbol);
    for (const char *e = strchr(symbol, 'E'); e; e = strchr(e + 1, 'E')) {
        char *name;
        const size_t length = isdigit((unsigned char)e[1]) ? strtoul(e + 1, &name, 10) : 0;
        if (length && length <= strlen(name) && !name[length + strspn(name + length, "_0123456789")]) {
            local->name = name;
            local->name_length = (int)length;
        }
    }
    local->is_marker = strncmp(local->name, HPI_CHECK_MARKER, strlen(HPI_CHECK_MARKER)) == 0;
    local->is_declared = strncmp(local->name, "hpi_", 4) != 0 && !strstr(symbol, "hpi_constants_") &&
                         !strstr(symbol, "hpi_facts_"); /* which those are called in stored modules */
}

static const Elf64_Shdr *section(const hpi_check_module *m, size_t index)
{
    return (const Elf64_Shdr *)(m->image + ((const Elf64_Ehdr *)m->image)->e_shoff) + index;
}

static bool is_local(const hpi_check_module *m, const Elf64_Sym *symbol)
{
    return ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT && symbol->st_shndx && symbol->st_shndx < SHN_LORESERVE &&
           section(m, symbol->st_shndx)->sh_type == SHT_NOBITS &&
           section(m, symbol->st_shndx)->sh_addralign == HPI_CHECK_SLOT_BYTES &&
           symbol->st_value % HPI_CHECK_SLOT_BYTES == 0;
}

/* A file's static variable is _ZL, the name's length, and the name. */
static bool is_hipars(const char *symbol)
{
    return strncmp(symbol, "_ZL", 3) == 0 && strncmp(symbol + 3 + strspn(symbol + 3, "0123456789"), "hpi_", 4) == 0;
}

bool hpi_may_have_table(const hpi_check_module *m, size_t length)
{
    if (!m->symbols)
        return true;
    const Elf64_Sym *symbols = (const Elf64_Sym *)(m->image + m->symbols->sh_offset);
    const char *names = m->image + section(m, m->symbols->sh_link)->sh_offset;
    for (const Elf64_Sym *symbol = symbols; symbol < symbols + m->symbols->sh_size / sizeof *symbols; symbol++)
        if (ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT && symbol->st_size % length == 0 && !is_local(m, symbol) &&
            strncmp(names + symbol->st_name, "_Z", 2) == 0 && !is_hipars(names + symbol->st_name))
            return true;
    return false;
}

static bool add_locals(hpi_check_module *m, const Elf64_Shdr *table)
{
    m->symbols = table;
    const Elf64_Sym *symbols = (const Elf64_Sym *)(m->image + table->sh_offset);
    const char *names = m->image + section(m, table->sh_link)->sh_offset;
    for (const Elf64_Sym *symbol = symbols; symbol < symbols + table->sh_size / sizeof *symbols; symbol++) {
        if (!is_local(m, symbol) || strncmp(names + symbol->st_name, "_ZZ", 3) != 0)
            continue;
        hpi_local *local = &m->slots.locals[symbol->st_value / HPI_CHECK_SLOT_BYTES];
        free(local->block.written);
        local->block = (hpi_block){m->slots.begin + symbol->st_value, symbol->st_size, malloc(symbol->st_size / 8 + 1)};
        if (!local->block.written)
            return false;
        hpi_block_forget(&local->block);
        /* Half a slot early, so that an index below zero is not taken for a constant. */
        if (m->base + symbol->st_value - HPI_CHECK_SLOT_BYTES / 2 < m->constants_end)
            m->constants_end = m->base + symbol->st_value - HPI_CHECK_SLOT_BYTES / 2;
        name_local(local, names + symbol->st_name);
    }
    return true;
}

static bool find_locals(hpi_check_module *m)
{
    const size_t sections = ((const Elf64_Ehdr *)m->image)->e_shnum;
    size_t bytes = 0;
    for (const Elf64_Shdr *s = section(m, 0); s < section(m, sections); s++)
        if ((s->sh_flags & SHF_ALLOC) && s->sh_addr + s->sh_size > bytes)
            bytes = s->sh_addr + s->sh_size;
    m->constants_end = m->end = m->base + bytes;
    m->slots.begin = (unsigned char *)m->base;
    m->slots.locals = calloc(bytes / HPI_CHECK_SLOT_BYTES + 1, sizeof *m->slots.locals);
    if (!m->slots.locals)
        return false;
    m->slots.count = bytes / HPI_CHECK_SLOT_BYTES + 1;
    for (const Elf64_Shdr *s = section(m, 0); s < section(m, sections); s++)
        if (s->sh_type == SHT_SYMTAB && !add_locals(m, s))
            return false;
    return true;
}

/* The file stays open, which keeps its name apart from other modules' and lets a report look up lines in it. */
static hp_status open_image(hpi_check_module *m, const hpi_image *image)
{
    m->file = memfd_create("hipar-check-image", MFD_CLOEXEC);
    for (size_t done = 0; done < image->length;) {
        const ssize_t written =
            m->file < 0 ? -1 : write(m->file, (const char *)image->data + done, image->length - done);
        if (written <= 0)
            return hpi_core->fail(HP_ERROR_DEVICE, "cannot make a file for the check image: %s", strerror(errno));
        done += (size_t)written;
    }
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), m->file);
    m->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!m->handle)
        return hpi_core->fail(HP_ERROR_IMAGE, "cannot load the check image: %s", dlerror());
    int (*connect)(hpi_check_link *) = __extension__(int (*)(hpi_check_link *)) dlsym(m->handle, "hpi_check_connect");
    struct link_map *map;
    if (!connect || connect(&hpi_link) != HPI_CHECK_VERSION || dlinfo(m->handle, RTLD_DI_LINKMAP, &map) != 0)
        return hpi_core->fail(HP_ERROR_IMAGE, "its check image is from another version of hipar; rebuild it");
    m->base = map->l_addr;
    m->image = mmap(NULL, image->length, PROT_READ, MAP_PRIVATE, m->file, 0);
    m->image_bytes = m->image == MAP_FAILED ? 0 : image->length;
    return m->image_bytes && find_locals(m) ? HP_OK : hpi_no_memory();
}

void hpi_unload_module(int device, void *handle)
{
    module *whole = handle;
    hpi_check_module *m = &whole->shared;
    pthread_mutex_lock(&hpi_lock);
    hpi_finish_users(m->base, m->end ? m->end : m->base);
    pthread_mutex_unlock(&hpi_lock);
    for (hpi_check_kernel *kernel = whole->kernels, *next; kernel; kernel = next) {
        next = kernel->next;
        free(kernel);
    }
    for (size_t i = 0; i < m->slots.count; i++)
        free(m->slots.locals[i].block.written);
    free(m->slots.locals);
    if (m->image_bytes)
        munmap((void *)m->image, m->image_bytes);
    if (m->handle)
        dlclose(m->handle);
    if (m->file >= 0)
        close(m->file);
    free(whole);
}

hp_status hpi_load_module(int device, const hpi_image *image, void **out)
{
    module *whole = calloc(1, sizeof *whole);
    if (!whole)
        return hpi_no_memory();
    const hp_status status = open_image(&whole->shared, image);
    if (status == HP_OK)
        *out = whole;
    else
        hpi_unload_module(device, whole);
    return status;
}

static hp_status fail_missing(const char *symbol)
{
    return hpi_core->fail(HP_ERROR_IMAGE, "the check image has no %s", symbol);
}

hp_status hpi_read_module(int device, void *handle, const char *symbol, void **data, size_t *bytes)
{
    const void *address = dlsym(((module *)handle)->shared.handle, symbol);
    Dl_info info;
    const Elf64_Sym *entry;
    if (!address || !dladdr1(address, &info, (void **)&entry, RTLD_DL_SYMENT) || !entry)
        return fail_missing(symbol);
    void *copy = malloc(entry->st_size);
    if (!copy)
        return hpi_no_memory();
    *data = memcpy(copy, address, entry->st_size);
    *bytes = entry->st_size;
    return HP_OK;
}

hp_status hpi_load_kernel(int device, void *handle, const char *symbol, const hpi_kernel_body *body,
                          enum hpi_mapping mapping, void **function, hpi_kernel_limits *limits)
{
    module *whole = handle;
    char *size_symbol;
    if (asprintf(&size_symbol, "hpi_local_of_%s", symbol) < 0)
        return hpi_no_memory();
    const size_t *local_bytes = dlsym(whole->shared.handle, size_symbol);
    void *entry = dlsym(whole->shared.handle, symbol);
    free(size_symbol);
    if (!entry || !local_bytes)
        return fail_missing(symbol);
    hpi_check_kernel *kernel = malloc(sizeof *kernel);
    if (!kernel)
        return hpi_no_memory();
    *kernel = (hpi_check_kernel){whole->kernels, &whole->shared, __extension__(void (*)(const hpi_launch *)) entry};
    *function = whole->kernels = kernel;
    *limits = (hpi_kernel_limits){.max_group = HPI_MAX_GROUP, .static_local_bytes = *local_bytes};
    return HP_OK;
}
