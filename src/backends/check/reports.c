/* Putting a finding into words. */
#include "run.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static struct {
    hp_status status;
    bool is_whole; /* the text needs no line or kernel before it */
    hpi_where where, other;
    char text[HPI_MESSAGE_BYTES / 2];
} finding;

void hpi_find(hpi_where where, hpi_where other, const char *format, ...)
{
    if (finding.status != HP_OK)
        return;
    finding.status = HP_ERROR_KERNEL;
    finding.is_whole = false;
    finding.where = where;
    finding.other = other;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding.text, sizeof finding.text, format, arguments);
    va_end(arguments);
}

void hpi_find_fault(const char *text)
{
    char who[HPI_PHRASE];
    hpi_settle_index();
    if (finding.status != HP_OK)
        return;
    hpi_find(HPI_NOWHERE, HPI_NOWHERE, "%.*s (%.100s, %s)", HPI_FAULT_TEXT, text, hpi_now.pass->dispatch.name,
             hpi_say_me(who));
    finding.is_whole = true;
}

void hpi_find_no_memory(void)
{
    if (finding.status == HP_OK)
        finding.status = HP_ERROR_OUT_OF_MEMORY;
}

static const char *say_where(char phrase[HPI_PHRASE], hpi_where where)
{
    if (where.site)
        return where.site;
    hpi_say_place(phrase, hpi_now.pass->kernel.module, where.place);
    return phrase;
}

static void write_verdict(hpi_verdict *verdict)
{
    const char *kernel = hpi_now.pass->dispatch.name;
    verdict->status = finding.status;
    verdict->first = hpi_now.pass->ticket;
    if (finding.status == HP_ERROR_OUT_OF_MEMORY) {
        snprintf(verdict->text, sizeof verdict->text,
                 "%s: the check device is out of host memory; check a smaller launch", kernel);
        return;
    }
    if (finding.is_whole) {
        snprintf(verdict->text, sizeof verdict->text, "%s", finding.text);
        return;
    }
    char where[HPI_PHRASE], other[HPI_PHRASE];
    const int before = (int)strcspn(finding.text, HPI_OTHER_LINE);
    const bool has_other = finding.text[before] != '\0';
    snprintf(verdict->text, sizeof verdict->text, "%.400s: %.100s: %.*s%.400s%s", say_where(where, finding.where),
             kernel, before, finding.text, has_other ? say_where(other, finding.other) : "",
             finding.text + before + has_other);
}

void hpi_deliver(hpi_verdict *verdict)
{
    if (finding.status != HP_OK && verdict->status == HP_OK)
        write_verdict(verdict);
    if (finding.status != HP_OK)
        verdict->last = hpi_now.pass->ticket;
    finding.status = HP_OK;
}

const hpi_group *hpi_group_at(uint64_t clock)
{
    size_t low = 0, high = hpi_now.groups.count - 1;
    while (low < high) {
        const size_t middle = high - (high - low) / 2;
        if (hpi_now.groups.items[middle].began <= clock)
            low = middle;
        else
            high = middle - 1;
    }
    return &hpi_now.groups.items[low];
}

/* The `index`th cell of a box, with as many coordinates as the box has sides. */
static const char *say_cell(char text[HPI_PHRASE / 4], int64_t index, const hpi_i64 box[3])
{
    const int64_t x = box[0] ? index % box[0] : 0, row = box[0] ? index / box[0] : 0;
    if (box[1] <= 1 && box[2] <= 1)
        snprintf(text, HPI_PHRASE / 4, "%" PRId64, index);
    else if (box[2] <= 1)
        snprintf(text, HPI_PHRASE / 4, "(%" PRId64 ", %" PRId64 ")", x, row);
    else
        snprintf(text, HPI_PHRASE / 4, "(%" PRId64 ", %" PRId64 ", %" PRId64 ")", x, box[1] ? row % box[1] : 0,
                 box[1] ? row / box[1] : 0);
    return text;
}

/* An element of a range, by its own indices. */
static const char *say_indices(char text[HPI_PHRASE / 4], int64_t element, const hpi_launch *launch)
{
    const hpi_nest *nest = (const hpi_nest *)(launch + 1);
    const hpi_signature *signature = &hpi_now.pass->signature;
    bool plain = true;
    for (int d = 0; (signature->traits & HPI_HAS_NEST) && d < HP_MAX_RANK; d++)
        plain &= !nest->first[d] && (d < 3 || nest->count[d] == 1);
    if (plain)
        return say_cell(text, element, launch->extent);
    const int rank = signature->dimensions;
    for (int d = 0, used = 0; d < rank && used < HPI_PHRASE / 4; element /= nest->count[d++])
        used += snprintf(text + used, (size_t)(HPI_PHRASE / 4 - used), "%s%" PRId64 "%s",
                         d          ? ", "
                         : rank > 1 ? "("
                                    : "",
                         nest->first[d] + element % nest->count[d], d && d == rank - 1 ? ")" : "");
    return text;
}

const char *hpi_say_who(char phrase[HPI_PHRASE], hpi_touch touch)
{
    const hpi_launch *launch = hpi_now.pass->dispatch.block;
    char cell[HPI_PHRASE / 4], team[32] = "";
    if (touch.team)
        snprintf(team, sizeof team, " of team %u", touch.team - 1);
    if (touch.role == HPI_AS_ELEMENT)
        snprintf(phrase, HPI_PHRASE, "%sitem %s", hpi_now.pass->signature.form == HPI_FORM_SWEEP ? "the line of " : "",
                 say_indices(cell, (int64_t)touch.team << 32 | touch.item, launch));
    else if (touch.role == HPI_AS_ENTRY && touch.item == UINT32_MAX)
        snprintf(phrase, HPI_PHRASE, "the last step of segment %u", touch.team);
    else if (touch.role == HPI_AS_ENTRY)
        snprintf(phrase, HPI_PHRASE, "entry %u of segment %u", touch.item, touch.team);
    else
        snprintf(phrase, HPI_PHRASE, "%s %u%s of group %s", touch.role == HPI_AS_ITEM ? "item" : "thread",
                 touch.role == HPI_AS_ITEM ? touch.item : (unsigned)touch.thread, team,
                 say_cell(cell, hpi_group_at(touch.clock)->index, launch->groups));
    return phrase;
}

const char *hpi_say_me(char phrase[HPI_PHRASE])
{
    hpi_touch self = hpi_me()->self;
    self.clock = hpi_now.clock;
    return hpi_say_who(phrase, self);
}
