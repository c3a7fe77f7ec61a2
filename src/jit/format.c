#include "format.h"

#include "compile/compile.h"

#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1 };

static const char magic[8] = {'h', 'i', 'p', 'a', 'r', 'm', 'o', 'd'};

/* Then the image, and a NUL that ends one that is text. Every later version keeps the first two fields. */
typedef struct header {
    char magic[sizeof magic];
    uint32_t version;
    uint32_t object_version;
    uint64_t checksum; /* of all that follows it */
    uint64_t image_length;
    uint32_t kind;
    char target[92];
} header;

static uint64_t checksum(const char *bytes, size_t length)
{
    const size_t start = offsetof(header, image_length);
    return hpi_hash(bytes + start, length - start);
}

bool hpi_format_write(const hpi_image *image, hpi_bytes *out)
{
    const size_t length = sizeof(header) + image->length + 1;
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
    head->checksum = checksum((const char *)head, length);
    *out = (hpi_bytes){(char *)head, length};
    return true;
}

hp_status hpi_format_read(const char *call, const void *bytes, size_t length, hpi_image *out)
{
    const char *start = bytes;
    header head;
    if (length <= sizeof head || memcmp(start, magic, sizeof magic) != 0)
        return hpi_fail(HP_ERROR_IMAGE, "%s: these %zu bytes are not an exported module", call, length);
    memcpy(&head, start, sizeof head);
    if (head.version != FORMAT_VERSION || head.object_version != HPI_OBJECT_VERSION)
        return hpi_fail(HP_ERROR_IMAGE, "%s: the module has format %u.%u, but hipar %s reads %d.%d; compile it again",
                        call, head.version, head.object_version, HPI_VERSION, FORMAT_VERSION, HPI_OBJECT_VERSION);
    if (head.image_length != length - sizeof head - 1)
        return hpi_fail(HP_ERROR_IMAGE, "%s: the module is damaged: its code should have %lu bytes, and has %zu", call,
                        head.image_length, length - sizeof head - 1);
    if (head.checksum != checksum(start, length) || head.target[sizeof head.target - 1] || start[length - 1])
        return hpi_fail(HP_ERROR_IMAGE, "%s: the module is damaged: its checksum is wrong", call);
    *out = (hpi_image){head.kind, start + offsetof(header, target), start + sizeof head, head.image_length};
    return HP_OK;
}
