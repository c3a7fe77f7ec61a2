#include "format.h"

#include "compile/compile.h"

#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 3 };

_Static_assert((int)FORMAT_VERSION == (int)HPI_OBJECT_VERSION, "each layout of kernels has a format of modules");

static const char magic[8] = {'h', 'i', 'p', 'a', 'r', 'm', 'o', 'd'};

/* Then the image, and a NUL that ends one that is text. Format 1 ends there. Later ones go on with a trailer, and a
 * text with its NUL. Only format 2 has facts in those two; from format 3 on they are in the image, and the
 * text is the image's twin for quick maths, or is empty. Every version keeps
 * the first two fields. */
typedef struct header {
    char magic[sizeof magic];
    uint32_t version;
    uint32_t object_version;
    uint64_t checksum; /* of all that follows it */
    uint64_t image_length;
    uint32_t kind;
    char target[92];
} header;

typedef struct trailer {
    uint64_t stack_bytes;
    uint32_t prints, linted;
} trailer;

static uint64_t checksum(const char *bytes, size_t length)
{
    const size_t start = offsetof(header, image_length);
    return hpi_hash(bytes + start, length - start);
}

bool hpi_format_write(const hpi_module *module, hpi_bytes *out)
{
    const hpi_image *image = module->images, *quick = image + 1;
    const trailer tail = {module->stack_bytes, 0, 0};
    const size_t image_end = sizeof(header) + image->length + 1, length = image_end + sizeof tail + quick->length + 1;
    header *head = calloc(1, length);
    if (!head)
        return false;
    memcpy(head->magic, magic, sizeof magic);
    head->version = FORMAT_VERSION;
    head->object_version = HPI_OBJECT_VERSION;
    head->image_length = image->length;
    head->kind = image->kind;
    strncpy(head->target, image->target, sizeof head->target - 1);
    memcpy(head + 1, image->data, image->length);
    memcpy((char *)head + image_end, &tail, sizeof tail);
    if (quick->length)
        memcpy((char *)head + image_end + sizeof tail, quick->data, quick->length);
    head->checksum = checksum((const char *)head, length);
    *out = (hpi_bytes){(char *)head, length};
    return true;
}

hp_status hpi_format_read(const char *call, const void *bytes, size_t length, hpi_image out[2], hpi_module *module)
{
    const char *start = bytes;
    header head;
    if (length <= sizeof head || memcmp(start, magic, sizeof magic) != 0)
        return hpi_fail(HP_ERROR_IMAGE, "%s: these %zu bytes are not an exported module", call, length);
    memcpy(&head, start, sizeof head);
    if (head.version < 1 || head.version > FORMAT_VERSION || head.object_version != head.version)
        return hpi_fail(HP_ERROR_IMAGE,
                        "%s: the module has format %u.%u, but hipar %s reads up to %d.%d; compile it again", call,
                        head.version, head.object_version, HPI_VERSION, FORMAT_VERSION, HPI_OBJECT_VERSION);
    const size_t room = length - sizeof head - 1;
    if (head.version == 1 ? head.image_length != room
                          : head.image_length >= room || room - head.image_length <= sizeof(trailer))
        return hpi_fail(HP_ERROR_IMAGE, "%s: the module is damaged: its code should have %lu bytes, and has %zu", call,
                        head.image_length, room);
    if (head.checksum != checksum(start, length) || head.target[sizeof head.target - 1] || start[length - 1])
        return hpi_fail(HP_ERROR_IMAGE, "%s: the module is damaged: its checksum is wrong", call);
    const size_t quick_length = head.version < 3 ? 0 : room - head.image_length - sizeof(trailer) - 1;
    out[0] = (hpi_image){head.kind, start + offsetof(header, target), start + sizeof head, head.image_length};
    out[1] = (hpi_image){head.kind | HPI_IMAGE_QUICK, out->target, start + length - 1 - quick_length, quick_length};
    if (module && head.version > 1) {
        trailer tail;
        const char *at = start + sizeof head + head.image_length + 1;
        memcpy(&tail, at, sizeof tail);
        module->stack_bytes = tail.stack_bytes;
        module->stored_prints = tail.prints;
        module->stored_facts = tail.linted ? at + sizeof tail : NULL;
    }
    return HP_OK;
}
