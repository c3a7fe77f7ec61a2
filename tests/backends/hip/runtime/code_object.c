/* Reading an AMD code object. Its metadata goes through comgr, as in the real runtime. */
#include "state.h"

#include <amd_comgr.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_BYTES = 256 };

typedef amd_comgr_metadata_node_t node;

#define MUST(call) ((call) == AMD_COMGR_STATUS_SUCCESS ? (void)0 : fake_abort("%s failed", #call))

size_t fake_image_bytes(const void *image)
{
    const Elf64_Ehdr *head = image;
    if (strncmp(image, ELFMAG, SELFMAG) != 0 || head->e_machine != EM_AMDGPU)
        return 0;
    return head->e_shoff + (size_t)head->e_shnum * head->e_shentsize;
}

static amd_comgr_data_t open_image(const void *image)
{
    amd_comgr_data_t data;
    MUST(amd_comgr_create_data(AMD_COMGR_DATA_KIND_EXECUTABLE, &data));
    MUST(amd_comgr_set_data(data, fake_image_bytes(image), image));
    return data;
}

/* By the header's flags, since an old comgr knows no later processor. A device here has sramecc+ and xnack-. */
bool fake_image_fits(const void *image, const char *processor)
{
    enum { MACHINE = 0xff, XNACK = 0x300, XNACK_ON = 0x300, SRAMECC = 0xc00, SRAMECC_OFF = 0x800 };
    static const char *const processors[MACHINE + 1] = {
        [0x2c] = "gfx900",  [0x2f] = "gfx906",  [0x30] = "gfx908",  [0x3f] = "gfx90a",  [0x40] = "gfx940",
        [0x4c] = "gfx942",  [0x4f] = "gfx950",  [0x33] = "gfx1010", [0x34] = "gfx1011", [0x35] = "gfx1012",
        [0x36] = "gfx1030", [0x37] = "gfx1031", [0x38] = "gfx1032", [0x41] = "gfx1100", [0x46] = "gfx1101",
        [0x47] = "gfx1102", [0x44] = "gfx1103", [0x43] = "gfx1150", [0x4a] = "gfx1151", [0x48] = "gfx1200",
        [0x4e] = "gfx1201"};
    const Elf64_Word flags = ((const Elf64_Ehdr *)image)->e_flags;
    if (!processors[flags & MACHINE])
        fake_abort("processor number %#x is not modelled", flags & MACHINE);
    return strcmp(processors[flags & MACHINE], processor) == 0 && (flags & XNACK) != XNACK_ON &&
           (flags & SRAMECC) != SRAMECC_OFF;
}

/* Lasts until the next call. */
static const char *text_at(node map, const char *key)
{
    static char text[TEXT_BYTES];
    node value;
    size_t bytes;
    MUST(amd_comgr_metadata_lookup(map, key, &value));
    MUST(amd_comgr_get_metadata_string(value, &bytes, NULL));
    if (bytes > sizeof text)
        fake_abort("%s has %zu bytes", key, bytes);
    MUST(amd_comgr_get_metadata_string(value, &bytes, text));
    MUST(amd_comgr_destroy_metadata(value));
    return text;
}

static size_t number_at(node map, const char *key)
{
    return strtoul(text_at(map, key), NULL, 10);
}

/* Visits each entry of the list under `key` until `visit` returns true. */
static bool search(node map, const char *key, bool (*visit)(node, const char *, fake_kernel *), const char *name,
                   fake_kernel *out)
{
    node list, entry;
    size_t count;
    bool found = false;
    MUST(amd_comgr_metadata_lookup(map, key, &list));
    MUST(amd_comgr_get_metadata_list_size(list, &count));
    for (size_t i = 0; i < count && !found; i++) {
        MUST(amd_comgr_index_list_metadata(list, i, &entry));
        found = visit(entry, name, out);
        MUST(amd_comgr_destroy_metadata(entry));
    }
    MUST(amd_comgr_destroy_metadata(list));
    return found;
}

/* The runtime's own hidden arguments come last. */
static bool read_argument(node argument, const char *name, fake_kernel *out)
{
    if (strcmp(text_at(argument, ".value_kind"), "hidden_block_count_x") == 0)
        out->counts_offset = number_at(argument, ".offset");
    if (strncmp(text_at(argument, ".value_kind"), "hidden", strlen("hidden")) == 0)
        return true;
    if (out->argument_count == MAX_ARGUMENTS)
        fake_abort("%s has too many arguments", name);
    const size_t offset = number_at(argument, ".offset"), bytes = number_at(argument, ".size");
    out->arguments[out->argument_count].offset = offset;
    out->arguments[out->argument_count++].bytes = bytes;
    out->block_bytes = offset + bytes;
    return false;
}

static bool read_kernel(node kernel, const char *name, fake_kernel *out)
{
    if (strcmp(text_at(kernel, ".name"), name) != 0)
        return false;
    *out = (fake_kernel){.max_group = number_at(kernel, ".max_flat_workgroup_size"),
                         .registers = number_at(kernel, ".vgpr_count"),
                         .local_bytes = number_at(kernel, ".group_segment_fixed_size"),
                         .spill_bytes = number_at(kernel, ".private_segment_fixed_size")};
    search(kernel, ".args", read_argument, name, out);
    return true;
}

bool fake_image_kernel(const void *image, const char *name, fake_kernel *out)
{
    const amd_comgr_data_t data = open_image(image);
    node root;
    MUST(amd_comgr_get_data_metadata(data, &root));
    const bool found = search(root, "amdhsa.kernels", read_kernel, name, out);
    MUST(amd_comgr_destroy_metadata(root));
    MUST(amd_comgr_release_data(data));
    return found;
}

static const Elf64_Phdr *segments_of(const Elf64_Ehdr *head)
{
    return (const Elf64_Phdr *)((const char *)head + head->e_phoff);
}

static const Elf64_Shdr *sections_of(const Elf64_Ehdr *head)
{
    return (const Elf64_Shdr *)((const char *)head + head->e_shoff);
}

size_t fake_image_loaded_bytes(const void *image)
{
    const Elf64_Ehdr *head = image;
    size_t bytes = 0;
    for (const Elf64_Phdr *part = segments_of(head); part < segments_of(head) + head->e_phnum; part++)
        if (part->p_type == PT_LOAD && part->p_vaddr + part->p_memsz > bytes)
            bytes = part->p_vaddr + part->p_memsz;
    return bytes;
}

static void relocate(const char *file, const Elf64_Shdr *table, char *loaded)
{
    enum { ABSOLUTE_64 = 3, RELATIVE_64 = 13 };
    const Elf64_Sym *symbols = (const Elf64_Sym *)(file + sections_of((const void *)file)[table->sh_link].sh_offset);
    const Elf64_Rela *changes = (const Elf64_Rela *)(file + table->sh_offset);
    for (const Elf64_Rela *change = changes; change < changes + table->sh_size / sizeof *change; change++) {
        const unsigned type = ELF64_R_TYPE(change->r_info);
        if (type != ABSOLUTE_64 && type != RELATIVE_64)
            fake_abort("relocation %u is not modelled", type);
        const char *address = loaded + symbols[ELF64_R_SYM(change->r_info)].st_value + change->r_addend;
        memcpy(loaded + change->r_offset, &address, sizeof address);
    }
}

void fake_image_load(const void *image, char *loaded)
{
    const Elf64_Ehdr *head = image;
    for (const Elf64_Phdr *part = segments_of(head); part < segments_of(head) + head->e_phnum; part++)
        if (part->p_type == PT_LOAD)
            memcpy(memset(loaded + part->p_vaddr, 0, part->p_memsz), (const char *)image + part->p_offset,
                   part->p_filesz);
    for (const Elf64_Shdr *table = sections_of(head); table < sections_of(head) + head->e_shnum; table++)
        if (table->sh_type == SHT_RELA)
            relocate(image, table, loaded);
}

void *fake_program_symbol(const fake_program *program, const char *name, size_t *bytes)
{
    const char *file = program->image;
    const Elf64_Ehdr *head = program->image;
    const Elf64_Shdr *sections = sections_of(head);
    for (const Elf64_Shdr *table = sections; table < sections + head->e_shnum; table++) {
        const Elf64_Sym *symbols = (const Elf64_Sym *)(file + table->sh_offset);
        for (size_t i = 0; table->sh_type == SHT_DYNSYM && i < table->sh_size / sizeof *symbols; i++) {
            if (strcmp(file + sections[table->sh_link].sh_offset + symbols[i].st_name, name) != 0)
                continue;
            *bytes = symbols[i].st_size;
            return program->loaded + symbols[i].st_value;
        }
    }
    return NULL;
}
