/* The manual agrees with the headers about the public names, and its links lead somewhere.
 *
 * A public name is any word of the headers' code that starts with hp_ or HP_. That finds those that a macro declares
 * too, as long as each is spelt out somewhere, so a header that pastes one together fails. */
#include "test.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

/* `prose` and `examples` are the page with all but its text, and all but its blocks of C, blanked. */
typedef struct page {
    const char *path, *text, *prose, *examples;
    struct page *next;
} page;

static bool starts_with(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static const char *next_line(const char *at)
{
    at += strcspn(at, "\n");
    return *at ? at + 1 : at;
}

static int line_of(const char *text, const char *at)
{
    int line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

static void blank(char *from, size_t length)
{
    for (size_t i = 0; i < length; i++)
        from[i] = from[i] == '\n' ? '\n' : ' ';
}

/* Blanks the comments, strings and characters of C. */
static const char *code_in(const char *source)
{
    char *const code = test_format("%s", source);
    for (char *at = code; *at;) {
        const char *end = at + 1;
        if (starts_with(at, "/*")) {
            end = strstr(at + 2, "*/");
            CHECK(end);
            end += 2;
        } else if (starts_with(at, "//")) {
            end = next_line(at);
        } else if (*at == '"' || *at == '\'') {
            while (*end && *end != *at && *end != '\n')
                end += *end == '\\' && end[1] ? 2 : 1;
            end += *end != 0;
        } else {
            at++;
            continue;
        }
        blank(at, (size_t)(end - at));
        at += end - at;
    }
    return code;
}

static page *read_page(const char *path)
{
    const char *const text = CHECK_RUN(SOURCE_DIR, "cat", path), *fence = NULL;
    char *const prose = test_format("%s", text), *const examples = test_format("%s", text);
    for (const char *line = text; *line; line = next_line(line)) {
        const size_t length = strcspn(line, "\n");
        const bool is_fence = starts_with(line, "```");
        if (fence || is_fence)
            blank(prose + (line - text), length);
        if (!fence || is_fence || !starts_with(fence, "```c\n"))
            blank(examples + (line - text), length);
        if (is_fence)
            fence = fence ? NULL : line;
    }
    page *const p = test_alloc(sizeof *p);
    *p = (page){path, text, prose, code_in(examples), NULL};
    return p;
}

/* `paths` has one on each line. */
static const page *read_pages(const char *paths)
{
    page *first = NULL, **last = &first;
    for (const char *line = paths; *line; line = next_line(line)) {
        *last = read_page(test_format("%.*s", (int)strcspn(line, "\n"), line));
        last = &(*last)->next;
    }
    CHECK(first);
    return first;
}

static const page *read_manual(void)
{
    return read_pages(CHECK_RUN(SOURCE_DIR, "find", "README.md", "docs", "examples", "-name", "*.md"));
}

/* hp_group and hp_team have a definition for each target, and the CPU's stands for them all. */
static const char *read_headers(void)
{
    return code_in(CHECK_RUN(SOURCE_DIR, "sh", "-c",
                             "cat include/hipar/*.h device/hipar/*.h device/hipar/lang/*.h device/hipar/cpu/*.h"));
}

/* Gives the next public name from `*at` on, and moves `*at` to its end; or gives NULL. */
static const char *next_name(const char **at)
{
    while (**at) {
        const char *const word = *at;
        while (is_in_word(**at))
            ++*at;
        if (*at == word)
            ++*at;
        else if (starts_with(word, "hp_") || starts_with(word, "HP_"))
            return test_format("%.*s", (int)(*at - word), word);
    }
    return NULL;
}

/* The first place where `word` stands whole, and `after` follows it. */
static const char *find_word(const char *text, const char *word, const char *after)
{
    const size_t length = strlen(word);
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || !is_in_word(at[-1])) && !is_in_word(at[length]) && starts_with(at + length, after))
            return at;
    return NULL;
}

static void check_no_findings(const char *findings)
{
    if (*findings)
        FAIL("the manual needs mending:%s", findings);
}

/* An example of a call serves its _async or _nowait twin too. */
static bool has_example(const page *p, const char *name)
{
    const char *const ending = strrchr(name, '_');
    const bool is_twin = !strcmp(ending, "_async") || !strcmp(ending, "_nowait");
    return find_word(p->examples, name, "") ||
           (is_twin && find_word(p->examples, test_format("%.*s", (int)(ending - name), name), ""));
}

/* Gives what the reference lacks for a name, or NULL. */
static const char *lack_of(const page *reference, const char *name, bool is_call)
{
    bool is_described = false;
    for (const page *p = reference; p; p = p->next) {
        if (!find_word(p->prose, name, ""))
            continue;
        if (!is_call || has_example(p, name))
            return NULL;
        is_described = true;
    }
    return is_described ? "has no example on a page of docs/reference that describes it"
                        : "is not described in docs/reference";
}

TEST(manual, reference_has_every_public_name)
{
    const page *const reference = read_pages(CHECK_RUN(SOURCE_DIR, "find", "docs/reference", "-name", "*.md"));
    const char *const headers = read_headers(), *findings = "";
    CHECK(find_word(headers, "hp_queue_create", "(") && find_word(headers, "HP_KERNEL", "("));
    for (const char *at = headers, *name; (name = next_name(&at));) {
        if (starts_with(at + strspn(at, " "), "##"))
            FAIL("a header pastes a public name together from %s; spell it out, so that a search finds it", name);
        if (find_word(headers, name, "") != at - strlen(name))
            continue;
        const char *const lack = lack_of(reference, name, find_word(headers, name, "("));
        if (lack)
            findings = test_format("%s\n  %s %s", findings, name, lack);
    }
    check_no_findings(findings);
}

TEST(manual, has_no_name_that_the_headers_lack)
{
    const char *const headers = read_headers(), *findings = "";
    const char *const fortran = CHECK_RUN(SOURCE_DIR, "sh", "-c", "sed 's/!.*//' fortran/*.*");
    for (const page *p = read_manual(); p; p = p->next) {
        for (const char *at = p->text, *name; (name = next_name(&at));) {
            const bool is_bare_prefix = !name[strlen("hp_")];
            if (!is_bare_prefix && !find_word(headers, name, "") &&
                !(strstr(p->path, "fortran") && find_word(fortran, name, "")))
                findings = test_format("%s\n  %s:%d: no header has %s", findings, p->path, line_of(p->text, at), name);
        }
    }
    check_no_findings(findings);
}

/* As GitHub makes it: in lower case, with hyphens for spaces, and with no other punctuation. */
static const char *anchor_of(const char *heading)
{
    heading += strspn(heading, "#");
    heading += strspn(heading, " ");
    char *const anchor = test_alloc(strcspn(heading, "\n") + 1), *end = anchor;
    for (; *heading && *heading != '\n'; heading++) {
        if (*heading == ' ' || *heading == '-')
            *end++ = '-';
        else if (is_in_word(*heading))
            *end++ = (char)tolower((unsigned char)*heading);
    }
    return anchor;
}

static bool has_anchor(const page *p, const char *anchor)
{
    for (const char *line = p->prose; *line; line = next_line(line))
        if (*line == '#' && !strcmp(anchor_of(line), anchor))
            return true;
    return false;
}

static bool leads_somewhere(const page *from, const char *link)
{
    const char *const slash = strrchr(from->path, '/');
    const int folder = slash ? (int)(slash + 1 - from->path) : 0, file = (int)strcspn(link, "#");
    if (!file)
        return *link && has_anchor(from, link + 1);
    const char *const path = test_format(SOURCE_DIR "/%.*s%.*s", folder, from->path, file, link);
    return access(path, F_OK) == 0 && (!link[file] || has_anchor(read_page(path), link + file + 1));
}

/* Blanks what stands between backquotes, where `a[i](x)` is no link. */
static const char *unquoted(const char *prose)
{
    char *const text = test_format("%s", prose);
    for (char *open = text, *close; (open = strchr(open, '`')) && (close = strchr(open + 1, '`'));)
        blank(open, (size_t)(close + 1 - open));
    return text;
}

TEST(manual, links_lead_somewhere)
{
    const char *findings = "";
    for (const page *p = read_manual(); p; p = p->next) {
        const char *const text = unquoted(p->prose);
        for (const char *at = text; (at = strstr(at, "]("));) {
            at += strlen("](");
            const char *const link = test_format("%.*s", (int)strcspn(at, ")"), at);
            if (!strchr(link, ':') && !leads_somewhere(p, link))
                findings = test_format("%s\n  %s:%d: %s leads nowhere", findings, p->path, line_of(text, at), link);
        }
    }
    check_no_findings(findings);
}
