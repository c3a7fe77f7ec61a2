/* Runs a launch without its machine code: the CPU code of the process's first kernel of that name stands in. That
 * leaves out scans, whose passes differ on a CPU. */
#define _GNU_SOURCE
#include "state.h"

#include <hipar/abi.h>
#include <hipar/facts.h>
#include <hipar/passes.h>
#include <link.h>
#include <string.h>

typedef struct search {
    const char *name;
    const hpi_kernel_body *found;
} search;

/* A kernel's symbol may be hidden, as the library's own are. So this looks through the data that the loader relocated.
 */
static int search_object(struct dl_phdr_info *object, size_t size, void *context)
{
    search *s = context;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
        const uintptr_t begin = object->dlpi_addr + part->p_vaddr, end = begin + part->p_memsz;
        for (uintptr_t at = (begin + 7) & -8UL; part->p_type == PT_GNU_RELRO && at + sizeof(hp_kernel) <= end;
             at += 8) {
            const hp_kernel *kernel = (const hp_kernel *)at;
            if (kernel->hpi_magic != HPI_OBJECT_MAGIC || (uintptr_t)kernel->hpi_body - begin >= end - begin)
                continue;
            const hpi_signature *signature = ((const hpi_kernel_body *)kernel->hpi_body)->signature;
            const hpi_facts *facts =
                (const hpi_facts *)((const hpi_parameter *)(signature + 1) + signature->parameter_count);
            if (strcmp((const char *)((const hpi_access *)(facts + 1) + facts->access_count) +
                           facts->product_count * sizeof(hpi_product_bound) + facts->link_count * sizeof(hpi_link_row),
                       s->name) == 0)
                s->found = kernel->hpi_body;
        }
    }
    return s->found != NULL;
}

const void *fake_find_entry(fake_program *program, const char *name)
{
    search s = {strchr(name + strlen("hpi_entry"), '_') + 1, NULL};
    dl_iterate_phdr(search_object, &s);
    return s.found;
}

void fake_forget_program(fake_program *program)
{
}

static void follow_pointer(void *pointer, int device)
{
    void **place = pointer;
    if (*place && !fake_kernel_reaches(device, *place))
        fake_fault(device, "a kernel was given memory that it cannot reach");
    *place = fake_host_address(*place);
}

/* An array's address is that of index zero, which may lie outside it. */
static uintptr_t origin_bytes(const hpi_long_shape *s, hpi_i64 element_bytes)
{
    hpi_i64 bytes = 0;
    for (int d = 0; d < HP_MAX_RANK; d++)
        bytes += s->origin[d] * (d ? s->pitch[d - 1] : element_bytes);
    return (uintptr_t)bytes;
}

/* Checks them, and turns them into the addresses that CPU code needs. */
static void follow_pointers(fake_launch *l, const hpi_signature *signature, int device)
{
    const hpi_parameter *parameters = (const hpi_parameter *)(signature + 1);
    const hpi_launch *head = (const hpi_launch *)l->block;
    if (!fake_kernel_reaches(device, head->fault) || (head->scratch && !fake_kernel_reaches(device, head->scratch)))
        fake_fault(device, "a kernel outlived its queue's memory");
    for (const hpi_parameter *p = parameters; p < parameters + signature->parameter_count; p++) {
        hpi_segments *segments = (hpi_segments *)(l->block + p->offset);
        if (p->kind == HPI_POINTER) {
            uintptr_t *address = (uintptr_t *)(l->block + p->offset);
            const bool has_origin = p + 1 < parameters + signature->parameter_count && p[1].kind == HPI_SHAPE &&
                                    p[1].size == sizeof(hpi_long_shape);
            const uintptr_t origin =
                has_origin ? origin_bytes((const hpi_long_shape *)(l->block + p[1].offset), p->size) : 0;
            *address += origin;
            follow_pointer(address, device);
            *address -= origin;
        }
        if (p->kind == HPI_SEGMENTS) {
            follow_pointer(&segments->starts, device);
            segments->ends = fake_host_address(segments->ends);
            follow_pointer(&segments->active, device);
            follow_pointer(&segments->active_count, device);
        }
    }
}

/* CPU code counts groups through the whole range, so each row of this piece of the grid is one run of them. */
void fake_run(fake_launch *l, int device)
{
    static _Alignas(64) char local[FAKE_HIP_LOCAL_BYTES];
    const hpi_kernel_body *body = l->function->entry;
    hpi_launch *head = (hpi_launch *)l->block;
    const hpi_i64 across = head->groups[0], down = head->groups[1];
    if (!body || body->signature->form == HPI_FORM_SCAN)
        fake_abort("cannot run a scan, or a kernel that the program does not export");
    follow_pointers(l, body->signature, device);
    /* A CPU shares a nest among one row of groups. */
    if (body->signature->form == HPI_FORM_RANGE) {
        head->groups[0] *= head->groups[1] * head->groups[2];
        head->groups[1] = head->groups[2] = 1;
    }
    /* CPU code has no whole pass, so its two parts run in turn. */
    const bool is_whole = head->pass == HPI_PASS_WHOLE;
    head->pass = is_whole ? HPI_PASS_RUN : head->pass;
    hpi_cpu_work work = {l->block,
                         local,
                         {l->grid[0], l->grid[1], l->grid[2]},
                         .shape = {(int)l->shape[0], (int)l->shape[1], (int)l->shape[2]}};
    for (hpi_i64 z = head->base[2]; z < head->base[2] + l->grid[2] && !fake_devices[device].lost; z++) {
        for (hpi_i64 y = head->base[1]; y < head->base[1] + l->grid[1]; y++) {
            work.first = head->base[0] + across * (y + down * z);
            work.last = work.first + l->grid[0];
            body->cpu[HPI_CPU_BASE](&work);
        }
    }
    if (is_whole && !fake_devices[device].lost) {
        head->pass = HPI_PASS_FINISH;
        work.first = 0, work.last = work.grid[0] = 1;
        body->cpu[HPI_CPU_BASE](&work);
    }
}
