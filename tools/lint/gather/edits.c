/* Places in a source's text, and the text with its edits. */
#include "gather.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static unsigned offset_of(CXSourceLocation location)
{
    unsigned offset;
    clang_getFileLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

bool is_in_text(const source *s, CXCursor declaration)
{
    CXFile file;
    clang_getFileLocation(clang_getCursorLocation(declaration), &file, NULL, NULL, NULL);
    return file && clang_File_isEqual(file, s->file);
}

span span_of(node *at)
{
    const CXSourceRange range = clang_getCursorExtent(at->cursor);
    return (span){offset_of(clang_getRangeStart(range)), offset_of(clang_getRangeEnd(range))};
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (c & 0x80);
}

span span_of_name(const source *s, node *named)
{
    span name = {offset_of(clang_getCursorLocation(named->cursor)), 0};
    for (name.end = name.begin; name.end < s->length && is_in_word(s->text[name.end]);)
        name.end++;
    return name;
}

const char *text_at(const source *s, span part)
{
    return part.begin < part.end && part.end <= s->length
               ? format("%.*s", (int)(part.end - part.begin), s->text + part.begin)
               : "";
}

unsigned next_token(const source *s, unsigned at)
{
    for (at += (unsigned)strspn(s->text + at, " \t\n"); starts_with(s->text + at, "#line ");)
        at += (unsigned)strcspn(s->text + at, "\n"), at += (unsigned)strspn(s->text + at, " \t\n");
    return at;
}

/* The length of the word, the literal, the directive or the one other character at `c`. */
static size_t unit_length(const char *c)
{
    const char *end = c + 1;
    if (*c == '"' || *c == '\'') {
        while (*end && *end != *c)
            end += *end == '\\' && end[1] ? 2 : 1;
        end += *end != '\0';
    } else if (*c == '#') {
        end += strcspn(end, "\n");
    }
    while (is_in_word(*c) && is_in_word(*end))
        end++;
    return (size_t)(end - c);
}

static int depth_change(char c)
{
    return (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

unsigned after_brackets(const source *s, unsigned open)
{
    unsigned at = open;
    for (int depth = 0; at < s->length && (at == open || depth > 0); at += (unsigned)unit_length(s->text + at))
        depth += depth_change(s->text[at]);
    return at;
}

bool is_whole(const source *s, span part)
{
    int depth = 0;
    if (part.begin >= part.end || part.end > s->length)
        return false;
    for (unsigned at = part.begin; at < part.end; at += (unsigned)unit_length(s->text + at))
        if ((depth += depth_change(s->text[at])) < 0 || (depth == 0 && s->text[at] == ','))
            return false;
    return depth == 0;
}

static bool is_last(const piece *p)
{
    return !p->text && !p->from.end;
}

void add_edit(source *s, half halves, span replaced, const piece *pieces)
{
    size_t count = 1;
    while (!is_last(&pieces[count - 1]))
        count++;
    s->edits = with_room(s->edits, s->edit_count, &s->edit_capacity, sizeof *s->edits);
    s->edits[s->edit_count] = (edit){replaced, halves, s->edit_count,
                                     memcpy(allocate(count * sizeof *pieces), pieces, count * sizeof *pieces)};
    s->edit_count++;
    s->is_sorted = false;
}

/* An edit comes before those inside it. Of two that have one span, the walk made the outer one first. */
static int compare_edits(const void *first, const void *second)
{
    const edit *a = first, *b = second;
    if (a->replaced.begin != b->replaced.begin)
        return a->replaced.begin < b->replaced.begin ? -1 : 1;
    if (a->replaced.end != b->replaced.end)
        return a->replaced.end > b->replaced.end ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static bool has_same_start(const edit *a, const edit *b)
{
    return a->halves == b->halves && (a->pieces->text && b->pieces->text ? same(a->pieces->text, b->pieces->text)
                                                                         : a->pieces->text == b->pieces->text);
}

/* A macro may use its argument several times, and the walk then edits it as often. */
static bool repeats(const source *s, size_t index)
{
    const edit *e = &s->edits[index];
    for (const edit *other = e; other-- > s->edits && memcmp(&other->replaced, &e->replaced, sizeof(span)) == 0;)
        if (has_same_start(other, e))
            return true;
    return false;
}

static int lines_in(const source *s, span part)
{
    int count = 0;
    for (unsigned at = part.begin; at < part.end; at++)
        count += s->text[at] == '\n';
    return count;
}

static void render(FILE *out, source *s, half which, span part, size_t first);

static void render_edit(FILE *out, source *s, half which, size_t index)
{
    const edit *e = &s->edits[index];
    int lines = lines_in(s, e->replaced);
    for (const piece *p = e->pieces; !is_last(p); p++) {
        if (p->text) {
            fputs(p->text, out);
        } else {
            render(out, s, which, p->from, index + 1);
            lines -= lines_in(s, p->from);
        }
    }
    if (lines > 0 && strstr(text_at(s, e->replaced), "\n#line "))
        fprintf(out, "\n%s", line_directive(s, e->replaced.end));
    else
        while (lines-- > 0)
            fputc('\n', out);
}

static void render(FILE *out, source *s, half which, span part, size_t first)
{
    unsigned at = part.begin;
    for (size_t i = first; i < s->edit_count && s->edits[i].replaced.begin < part.end; i++) {
        const span replaced = s->edits[i].replaced;
        if (replaced.begin < at || replaced.end > part.end || !(s->edits[i].halves & which) || repeats(s, i))
            continue;
        fwrite(s->text + at, 1, replaced.begin - at, out);
        render_edit(out, s, which, i);
        at = replaced.end;
    }
    fwrite(s->text + at, 1, part.end > at ? part.end - at : 0, out);
}

const char *rendered(source *s, half which, span part)
{
    if (!s->is_sorted && s->edit_count)
        qsort(s->edits, s->edit_count, sizeof *s->edits, compare_edits);
    s->is_sorted = true;
    char *text;
    size_t length;
    FILE *out = need_memory(open_memstream(&text, &length));
    render(out, s, which, part, 0);
    return closed_text(out, &text);
}

const char *line_directive(const source *s, unsigned at)
{
    CXString name;
    unsigned line;
    clang_getPresumedLocation(clang_getLocationForOffset(s->unit, s->file, at), &name, &line, NULL);
    const char *quoted = "";
    for (const char *c = text_of(name); *c; c++)
        quoted = format(*c == '"' || *c == '\\' ? "%s\\%c" : (unsigned char)*c < ' ' ? "%s\\%03o" : "%s%c", quoted, *c);
    return format("#line %u \"%s\"\n", line, quoted);
}

static bool is_vendors_type(const char *word)
{
    const size_t length = strlen(word) - 1;
    return is_one_of(word, "dim3 std") ||
           (length && strchr("1234", word[length]) &&
            is_one_of(format("%.*s", (int)length, word),
                      "char uchar short ushort int uint long ulong longlong ulonglong float double"));
}

static const char *safe_name(const char *word)
{
    static const char keywords[] = "and and_eq bitand bitor catch class compl const_cast constexpr decltype delete "
                                   "dynamic_cast explicit export friend mutable namespace new noexcept not not_eq "
                                   "nullptr operator or or_eq private protected public reinterpret_cast static_cast "
                                   "template this throw try typeid typename using virtual xor xor_eq";
    /* The C library's macros have become the C compiler's own functions. */
    static const char *const changes[][2] = {{"register", ""},
                                             {"typeof", "__typeof__"},
                                             {"__builtin_isnan", "isnan"},
                                             {"__builtin_isfinite", "isfinite"},
                                             {"__builtin_isinf_sign", "HPI_SIGNED_INFINITY"},
                                             {"__builtin_signbit", "signbit"}};
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++)
        if (same(word, changes[i][0]))
            return changes[i][1];
    return is_one_of(word, keywords) || is_vendors_type(word) ? format("%s_hpik", word) : word;
}

const char *with_safe_names(const char *text)
{
    char *safe;
    size_t length;
    FILE *out = need_memory(open_memstream(&safe, &length));
    for (size_t step; *text; text += step) {
        step = unit_length(text);
        if (is_in_word(*text))
            fputs(safe_name(format("%.*s", (int)step, text)), out);
        else
            fwrite(text, 1, step, out);
    }
    return closed_text(out, &safe);
}
