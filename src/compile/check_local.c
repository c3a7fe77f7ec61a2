/* Adds up the local memory of each kernel in a check image's object, as a GPU's linker would. Every function and
 * variable has a section of its own, so the relocations say what an entry point reaches. */
#include "commands.h"

#include <elf.h>
#include <hipar/target/check_abi.h>
#include <string.h>

typedef struct object {
    const char *bytes;
    const Elf64_Shdr *sections;
    size_t count;
    const Elf64_Sym *symbols;
    size_t symbol_count;
    const char *names, *section_names;
    const Elf32_Word *large_indices; /* of the symbols' sections, where there are many */
    const Elf64_Shdr **relocations;  /* for each section */
    size_t *seen_by;                 /* for each section, the last entry point's symbol that reached it */
} object;

static size_t section_of(const object *o, size_t symbol)
{
    const size_t index = o->symbols[symbol].st_shndx;
    return index == SHN_XINDEX && o->large_indices ? o->large_indices[symbol] : index < SHN_LORESERVE ? index : 0;
}

static size_t bytes_reached(const object *o, size_t index, size_t entry)
{
    if (!index || o->seen_by[index] == entry)
        return 0;
    o->seen_by[index] = entry;
    const Elf64_Shdr *section = &o->sections[index], *table = o->relocations[index];
    if (section->sh_addralign == HPI_CHECK_SLOT_BYTES && !strstr(o->section_names + section->sh_name, HPI_CHECK_MARKER))
        return (section->sh_size + HPI_MAX_ALIGNMENT - 1) / HPI_MAX_ALIGNMENT * HPI_MAX_ALIGNMENT;
    size_t bytes = 0;
    for (size_t i = 0; table && i < table->sh_size / sizeof(Elf64_Rela); i++) {
        const Elf64_Rela *relocation = (const Elf64_Rela *)(o->bytes + table->sh_offset) + i;
        bytes += bytes_reached(o, section_of(o, ELF64_R_SYM(relocation->r_info)), entry);
    }
    return bytes;
}

static bool read_object(hpi_build *build, const char *path, object *o)
{
    size_t length = 0;
    o->bytes = hpi_build_read(build, path, &length);
    const Elf64_Ehdr *head = (const Elf64_Ehdr *)o->bytes;
    if (!head || length < sizeof *head || memcmp(head->e_ident, ELFMAG, SELFMAG) != 0)
        return hpi_build_fail(build, "the C++ compiler made no ELF object for the check device");
    o->sections = (const Elf64_Shdr *)(o->bytes + head->e_shoff);
    o->count = head->e_shnum ? head->e_shnum : o->sections[0].sh_size;
    o->section_names =
        o->bytes + o->sections[head->e_shstrndx == SHN_XINDEX ? o->sections[0].sh_link : head->e_shstrndx].sh_offset;
    o->relocations = hpi_build_allocate(build, o->count * sizeof *o->relocations);
    o->seen_by = hpi_build_allocate(build, o->count * sizeof *o->seen_by);
    if (!o->relocations || !o->seen_by)
        return false;
    for (const Elf64_Shdr *section = o->sections; section < o->sections + o->count; section++) {
        if (section->sh_type == SHT_RELA) {
            o->relocations[section->sh_info] = section;
        } else if (section->sh_type == SHT_SYMTAB_SHNDX) {
            o->large_indices = (const Elf32_Word *)(o->bytes + section->sh_offset);
        } else if (section->sh_type == SHT_SYMTAB) {
            o->symbols = (const Elf64_Sym *)(o->bytes + section->sh_offset);
            o->symbol_count = section->sh_size / sizeof *o->symbols;
            o->names = o->bytes + o->sections[section->sh_link].sh_offset;
        }
    }
    return true;
}

const char *hpi_define_local_bytes(hpi_build *build, const char *object_path)
{
    static const char prefix[] = "hpi_entry";
    object o = {0};
    if (!read_object(build, object_path, &o))
        return NULL;
    hpi_list lines = {0};
    for (size_t i = 1; i < o.symbol_count; i++) {
        const char *name = o.names + o.symbols[i].st_name;
        if (strncmp(name, prefix, strlen(prefix)) == 0)
            HPI_LIST_ADD(build, &lines,
                         hpi_build_format(
                             build, ".section .rodata\n.balign 8\n.globl hpi_local_of_%s\nhpi_local_of_%s: .quad %zu\n",
                             name, name, bytes_reached(&o, section_of(&o, i), i)));
    }
    return hpi_list_join(build, &lines, "");
}
