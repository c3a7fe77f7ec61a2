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

/* The name is like amdgcn-amd-amdhsa--gfx90a:xnack+. */
bool fake_image_fits(const void *image, const char *processor)
{
    const amd_comgr_data_t data = open_image(image);
    char name[TEXT_BYTES] = "";
    size_t bytes;
    MUST(amd_comgr_get_data_isa_name(data, &bytes, NULL));
    MUST(amd_comgr_get_data_isa_name(data, &bytes, name));
    MUST(amd_comgr_release_data(data));
    const bool demands_other_mode = strstr(name, "xnack+") || strstr(name, "sramecc-");
    name[strcspn(name, ":")] = '\0';
    return strcmp(strrchr(name, '-') + 1, processor) == 0 && !demands_other_mode;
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

const void *fake_image_data(const void *image, const char *name, size_t *bytes)
{
    const char *file = image;
    const Elf64_Ehdr *head = image;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + head->e_shoff);
    for (const Elf64_Shdr *table = sections; table < sections + head->e_shnum; table++) {
        const Elf64_Sym *symbols = (const Elf64_Sym *)(file + table->sh_offset);
        for (size_t i = 0; table->sh_type == SHT_DYNSYM && i < table->sh_size / sizeof *symbols; i++) {
            if (strcmp(file + sections[table->sh_link].sh_offset + symbols[i].st_name, name) != 0)
                continue;
            const Elf64_Shdr *home = &sections[symbols[i].st_shndx];
            *bytes = symbols[i].st_size;
            return file + home->sh_offset + (symbols[i].st_value - home->sh_addr);
        }
    }
    return NULL;
}
