/* The types that the unit needs. Each record, enumeration and typedef of the user's moves to its start.
 *
 * Files that include one header have a copy each. So a type is known by its description, as C's rule for compatible
 * types has it, and two that differ but share a name get a number each. */
#include "gather.h"

#include <stdlib.h>
#include <string.h>

static const char *headers = "";

/* ---- Descriptions ---- */

static const char *tag_of(CXCursor declaration)
{
    const char *name = text_of(clang_getCursorSpelling(declaration));
    /* Later releases of libclang give an unnamed one its typedef's name, or say where it is. */
    const char *shown = text_of(clang_getTypeSpelling(clang_getCursorType(declaration)));
    return strchr(name, '(') || !strchr(shown, ' ') ? "" : name;
}

static const char *describe(CXType type, bool is_shallow);

static enum CXChildVisitResult describe_member(CXCursor member, CXCursor parent, CXClientData data)
{
    (void)parent;
    const char **text = data, *name = text_of(clang_getCursorSpelling(member));
    if (member.kind == CXCursor_EnumConstantDecl)
        *text = format("%s %s=%lld", *text, name, clang_getEnumConstantDeclValue(member));
    return CXChildVisit_Continue;
}

static enum CXVisitorResult describe_field(CXCursor field, CXClientData data)
{
    const char **text = data, *name = text_of(clang_getCursorSpelling(field));
    *text = format("%s %s@%lld:%d %s;", *text, strchr(name, '(') ? "" : name, clang_Cursor_getOffsetOfField(field),
                   clang_getFieldDeclBitWidth(field), describe(clang_getCursorType(field), false));
    return CXVisit_Continue;
}

static const char *describe_function(CXType type)
{
    const char *text = format("%s(", describe(clang_getResultType(type), true));
    for (int i = 0; i < clang_getNumArgTypes(type); i++) {
        const char *one = describe(clang_getArgType(type, (unsigned)i), true);
        text = format("%s%s,", text, starts_with(one, "const ") ? one + strlen("const ") : one);
    }
    return format("%s%s)", text, clang_isFunctionTypeVariadic(type) && type.kind == CXType_FunctionProto ? "..." : "");
}

/* Behind a pointer, a record with a tag is known by that alone, since it may be incomplete. */
static const char *describe(CXType type, bool is_shallow)
{
    type = clang_getCanonicalType(type);
    const CXCursor declaration = clang_getTypeDeclaration(type);
    const char *text = clang_isConstQualifiedType(type) ? "const " : "";
    if (type.kind == CXType_Pointer)
        return format("%s*%s", text, describe(clang_getPointeeType(type), true));
    if (is_array(type))
        return format("%s[%lld]%s", text, clang_getArraySize(type),
                      describe(clang_getArrayElementType(type), is_shallow));
    if (type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto)
        return describe_function(type);
    if (type.kind != CXType_Record && type.kind != CXType_Enum)
        return text_of(clang_getTypeSpelling(type));
    text = format("%s%d %s", text, declaration.kind, tag_of(declaration));
    if (is_shallow && *tag_of(declaration))
        return text;
    text = format("%s{%lld", text, clang_Type_getSizeOf(type));
    if (type.kind == CXType_Record)
        clang_Type_visitFields(type, describe_field, &text);
    else
        clang_visitChildren(declaration, describe_member, &text);
    return format("%s}", text);
}

const char *described_type(CXType type)
{
    return describe(type, true);
}

/* ---- Entities ---- */

static bool is_tag(CXCursor declaration)
{
    return declaration.kind == CXCursor_StructDecl || declaration.kind == CXCursor_UnionDecl ||
           declaration.kind == CXCursor_EnumDecl;
}

static const char *keyword_of(CXCursor declaration)
{
    return declaration.kind == CXCursor_StructDecl  ? "struct"
           : declaration.kind == CXCursor_UnionDecl ? "union"
                                                    : "enum";
}

/* One that a function declares stays there, and so does an anonymous member. */
static bool moves(const source *s, CXCursor declaration)
{
    CXCursor around = clang_getCursorLexicalParent(declaration);
    while (is_tag(around))
        around = clang_getCursorLexicalParent(around);
    if (!is_in_text(s, declaration) || around.kind == CXCursor_FunctionDecl ||
        clang_Cursor_isAnonymousRecordDecl(declaration))
        return false;
    return !starts_with(text_of(clang_getCursorSpelling(declaration)), "hpi_") &&
           !is_spelled_by_hipar(node_for(declaration));
}

static span span_of_definition(const source *s, node *definition)
{
    span text = span_of(definition);
    for (unsigned at; starts_with(s->text + (at = next_token(s, text.end)), "__attribute__");)
        text.end = after_brackets(s, next_token(s, at + (unsigned)strlen("__attribute__")));
    return text;
}

/* Descriptions are long, so each declaration has its entity at hand. */
static entity *entity_of(source *s, CXCursor declaration)
{
    const CXCursor definition = is_tag(declaration) ? clang_getCursorDefinition(declaration) : declaration;
    const bool is_defined = !clang_Cursor_isNull(definition);
    declaration = is_defined ? definition : declaration;
    node *at = node_for(declaration);
    entity *known = entity_for(TYPE_NAME, format("%d %u %d", s->number, span_of_name(s, at).begin, declaration.kind));
    if (known->address)
        return known->address;
    const entity_kind kind = !is_tag(declaration)                    ? TYPE_NAME
                             : declaration.kind == CXCursor_EnumDecl ? ENUMERATION
                                                                     : RECORD;
    const char *name = kind == TYPE_NAME ? name_of(at) : tag_of(declaration);
    entity *e = known->address = entity_for(kind, format("%s: %s", name, describe(type_of(at), kind == TYPE_NAME)));
    if (e->source)
        return e;
    /* The first definition of a tag has the name that stands for it where it is incomplete. */
    entity *owner = kind == RECORD && *name && is_defined ? entity_for(TYPE_NAME, format("tag %s", name)) : NULL;
    const bool keeps_name = *name && (kind != RECORD ? s->number == 0 : !owner || !owner->address);
    if (owner && !owner->address)
        owner->address = e;
    e->name = keeps_name ? name : format("%s_hpit%d", *name ? name : "unnamed", e->number);
    e->source = s;
    e->declaration = at;
    e->text = is_defined && kind != TYPE_NAME ? span_of_definition(s, at) : (span){0};
    return e;
}

static void follow_all(source *s, node *at)
{
    follow_types(s, at);
    for (int i = 0; i < child_count(at); i++)
        if (!is_tag(child(at, i)->cursor) || !moves(s, child(at, i)->cursor))
            follow_all(s, child(at, i));
        else
            follow_types(s, child(at, i));
}

static const char *constant_name(const entity *enumeration, const char *name)
{
    return enumeration->source->number ? format("%s_hpit%d", name, enumeration->number) : name;
}

static void need(source *s, CXCursor declaration, bool whole)
{
    entity *e = entity_of(s, declaration);
    e->is_needed = true;
    whole |= e->kind == RECORD && !*tag_of(declaration);
    if (e->progress != UNSEEN || (e->kind == RECORD && !(whole && e->text.end)))
        return;
    e->progress = WALKED;
    s = e->source;
    if (e->kind == TYPE_NAME) {
        e->type = spelled(s, clang_getTypedefDeclUnderlyingType(e->declaration->cursor), false);
        return;
    }
    for (int i = 0; i < child_count(e->declaration); i++) {
        node *member = child(e->declaration, i);
        if (member->kind == CXCursor_EnumConstantDecl)
            e->head = format("%s%s = %lld, ", e->head ? e->head : "", constant_name(e, name_of(member)),
                             clang_getEnumConstantDeclValue(member->cursor));
        else if (e->kind == RECORD && is_tag(member->cursor) && moves(s, member->cursor))
            follow_types(s, member);
        else if (e->kind == RECORD)
            follow_all(s, member);
    }
}

/* ---- Headers ---- */

typedef struct inclusion {
    const source *source;
    CXFile file;
} inclusion;

static void find_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData data)
{
    const inclusion *wanted = data;
    CXFile outermost;
    unsigned at;
    if (!depth || !clang_File_isEqual(file, wanted->file))
        return;
    clang_getFileLocation(stack[depth - 1], &outermost, NULL, NULL, &at);
    if (!outermost || !clang_File_isEqual(outermost, wanted->source->file))
        return;
    const char *name = wanted->source->text + at;
    const char *line = format("#include %.*s\n", (int)strcspn(name + 1, ">\"\n") + 2, name);
    headers = strstr(headers, line) ? headers : format("%s%s", headers, line);
}

/* The kernel language has the everyday ones, and a run-time compiler has no others. */
void need_header(source *s, CXCursor declaration)
{
    CXFile file;
    clang_getFileLocation(clang_getCursorLocation(declaration), &file, NULL, NULL, NULL);
    const char *path = file ? text_of(clang_getFileName(file)) : "";
    if (!file || clang_File_isEqual(file, s->file) || is_hipars_header(file) || strstr(path, "/stddef") ||
        strstr(path, "/__stddef") || strstr(path, "/stdint") || strstr(path, "/math"))
        return;
    entity *seen = entity_for(TYPE_NAME, format("header %s", path));
    if (seen->progress == UNSEEN)
        clang_getInclusions(s->unit, find_inclusion, &(inclusion){s, file});
    seen->progress = WALKED;
}

/* ---- Spelling ---- */

static const char *spelled_function(source *s, CXType type)
{
    const char *parameters = "";
    for (int i = 0; i < clang_getNumArgTypes(type); i++)
        parameters = format("%s%s%s", parameters, i ? ", " : "",
                            spelled(s, clang_getArgType(clang_getCanonicalType(type), (unsigned)i), false));
    const bool is_variadic = type.kind == CXType_FunctionProto && clang_isFunctionTypeVariadic(type);
    return format("HPI_SPELLED(%s(%s%s))", spelled(s, clang_getResultType(type), false),
                  *parameters || type.kind != CXType_FunctionProto ? parameters : "void", is_variadic ? ", ..." : "");
}

static const char *spelled_by_name(source *s, CXType type, bool whole)
{
    const CXCursor declaration = clang_getTypeDeclaration(type);
    if (!moves(s, declaration) && is_in_text(s, declaration) && !is_tag(declaration) &&
        !starts_with(text_of(clang_getCursorSpelling(declaration)), "hp"))
        return spelled(s, clang_getTypedefDeclUnderlyingType(declaration), whole);
    if (!moves(s, declaration)) {
        need_header(s, declaration);
        return text_of(clang_getTypeSpelling(clang_getCursorType(declaration)));
    }
    if (!is_tag(declaration))
        return spelled(s, clang_getTypedefDeclUnderlyingType(declaration), whole);
    need(s, declaration, whole);
    return format("%s %s", keyword_of(declaration), entity_of(s, declaration)->name);
}

static const char *spelled_unqualified(source *s, CXType type, bool whole)
{
    switch (type.kind) {
    case CXType_Pointer:
        return format("%s *", spelled(s, clang_getPointeeType(type), false));
    case CXType_ConstantArray:
        return format("HPI_SPELLED(%s[%lld])", spelled(s, clang_getArrayElementType(type), true),
                      clang_getArraySize(type));
    case CXType_IncompleteArray:
    case CXType_VariableArray:
        return format("HPI_SPELLED(%s[])", spelled(s, clang_getArrayElementType(type), true));
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        return spelled_function(s, type);
    case CXType_Elaborated:
        return spelled(s, clang_Type_getNamedType(type), whole);
    case CXType_Typedef:
    case CXType_Record:
    case CXType_Enum:
        return spelled_by_name(s, type, whole);
    default:
        break;
    }
    const CXType plain = clang_getCanonicalType(type);
    if (plain.kind != type.kind)
        return spelled_unqualified(s, plain, whole);
    const char *text = text_of(clang_getTypeSpelling(plain));
    text += starts_with(text, "const ") ? strlen("const ") : 0;
    return text + (starts_with(text, "volatile ") ? strlen("volatile ") : 0);
}

const char *spelled(source *s, CXType type, bool whole)
{
    const bool is_sugar = type.kind == CXType_Unexposed || type.kind == CXType_Auto;
    const CXType shown = is_sugar ? clang_getCanonicalType(type) : type;
    const char *text = spelled_unqualified(s, shown, whole);
    const size_t length = strlen(text);
    const bool has_const = length > strlen(" const") && same(text + length - strlen(" const"), " const");
    return format("%s%s%s", text, clang_isVolatileQualifiedType(shown) ? " volatile" : "",
                  clang_isConstQualifiedType(shown) && !has_const ? " const" : "");
}

/* ---- Walks ---- */

static void need_whole(source *s, CXType type)
{
    while (is_array(type))
        type = clang_getArrayElementType(type);
    const CXCursor declaration = clang_getTypeDeclaration(type);
    if (is_tag(declaration) && moves(s, declaration))
        need(s, declaration, true);
}

static void rename_reference(source *s, node *reference, const char *old_name, const char *name)
{
    const span token = span_of_name(s, reference);
    if (!same(old_name, name) && is_in_text(s, reference->cursor) && same(text_at(s, token), old_name))
        EDIT(s, BOTH_HALVES, token, {.text = name});
}

/* The definition has moved, and its name stands for it. */
static void cut_definition(source *s, node *definition)
{
    const entity *e = entity_of(s, definition->cursor);
    EDIT(s, EVERY_PART, span_of_definition(s, definition),
         {.text = format("%s %s", keyword_of(definition->cursor), e->name)});
}

void follow_types(source *s, node *at)
{
    const CXCursor referenced = clang_getCursorReferenced(at->cursor);
    if (is_tag(at->cursor) && moves(s, at->cursor)) {
        need(s, at->cursor, true);
        if (clang_isCursorDefinition(at->cursor))
            cut_definition(s, at);
    } else if (at->kind == CXCursor_TypeRef && moves(s, referenced)) {
        need(s, referenced, false);
        rename_reference(s, at, text_of(clang_getCursorSpelling(referenced)), entity_of(s, referenced)->name);
    } else if (at->kind == CXCursor_DeclRefExpr && referenced.kind == CXCursor_EnumConstantDecl &&
               moves(s, clang_getCursorSemanticParent(referenced))) {
        const CXCursor enumeration = clang_getCursorSemanticParent(referenced);
        need(s, enumeration, true);
        rename_reference(s, at, name_of(at), constant_name(entity_of(s, enumeration), name_of(at)));
    } else if ((at->kind == CXCursor_TypeRef || at->kind == CXCursor_DeclRefExpr) && is_in_text(s, at->cursor)) {
        need_header(s, referenced);
    }
    if (at->kind == CXCursor_UnaryExpr && child(at, 0)->kind == CXCursor_TypeRef)
        need_whole(s, type_of(child(at, 0)));
    if (!clang_isExpression(at->kind) && !clang_isDeclaration(at->kind))
        return;
    const CXType type = type_of(at);
    need_whole(s, type.kind == CXType_Pointer && at->kind != CXCursor_FieldDecl ? clang_getPointeeType(type) : type);
}

/* ---- The kernel file, and the unit ---- */

static node **own_definitions;
static size_t own_count, own_capacity;

static enum CXChildVisitResult reserve(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    source *s = data;
    if ((!is_tag(cursor) && cursor.kind != CXCursor_TypedefDecl) || !moves(s, cursor))
        return is_tag(cursor) && is_in_text(s, cursor) ? CXChildVisit_Recurse : CXChildVisit_Continue;
    entity_of(s, cursor);
    if (!is_tag(cursor) || !clang_isCursorDefinition(cursor))
        return CXChildVisit_Continue;
    own_definitions = with_room(own_definitions, own_count, &own_capacity, sizeof(node *));
    own_definitions[own_count++] = node_for(cursor);
    return CXChildVisit_Recurse;
}

void reserve_types(source *s)
{
    clang_visitChildren(clang_getTranslationUnitCursor(s->unit), reserve, s);
}

static unsigned end_of(const entity *e)
{
    return e->text.end ? e->text.end : span_of_name(e->source, e->declaration).end;
}

static int compare_places(const void *first, const void *second)
{
    const entity *a = *(entity *const *)first, *b = *(entity *const *)second;
    return a->source != b->source ? a->source->number - b->source->number : end_of(a) < end_of(b) ? -1 : 1;
}

/* The #pragma pack lines before a record. */
static const char *packing_of(const entity *record)
{
    const char *lines = "", *text = record->source->text;
    for (const char *c = text; (c = strstr(c, "\n#pragma pack")) && c < text + record->text.begin; c++)
        lines = format("%s%.*s\n", lines, (int)strcspn(c + 1, "\n"), c + 1);
    return lines;
}

static void write_record(FILE *file, half which, const entity *e)
{
    source *s = e->source;
    const char *keyword = keyword_of(e->declaration->cursor), *packing = packing_of(e);
    const unsigned start = e->text.begin + (unsigned)strlen(keyword),
                   brace = start + (unsigned)strcspn(s->text + start, "{");
    const char *attributes =
        text_at(s, (span){start, *tag_of(e->declaration->cursor) ? span_of_name(s, e->declaration).begin : brace});
    const CXType type = type_of(e->declaration);
    const char *text = format("%s %s %s %s; HPI_LAID_OUT(%s %s, %lld, %lld)", keyword, attributes, e->name,
                              rendered(s, which, (span){brace, e->text.end}), keyword, e->name,
                              clang_Type_getSizeOf(type), clang_Type_getAlignOf(type));
    fprintf(file, "%s%s%s\n%s", packing, line_directive(s, e->text.begin),
            which == C_HALF ? text : with_safe_names(text), *packing ? "#pragma pack()\n" : "");
}

static const char *typedef_text(const entity *e)
{
    const CXType named = clang_getCursorType(e->declaration->cursor);
    const long long alignment = clang_Type_getAlignOf(named);
    return format("typedef %s %s%s;\n", e->type, e->name,
                  alignment == clang_Type_getAlignOf(clang_getCanonicalType(named))
                      ? ""
                      : format(" __attribute__((aligned(%lld)))", alignment));
}

void write_types(FILE *file, half which)
{
    for (size_t i = 0; i < own_count && which == C_HALF; i++)
        if (entity_of(sources, own_definitions[i]->cursor)->progress == WALKED)
            cut_definition(sources, own_definitions[i]);
    const entity_list *all = all_entities();
    entity **needed = allocate((all->count + 1) * sizeof(entity *));
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i]->kind <= TYPE_NAME && all->items[i]->is_needed)
            needed[count++] = all->items[i];
    qsort(needed, count, sizeof(entity *), compare_places);
    const char *first = "";
    for (entity **e = needed; e < needed + count; e++) {
        if ((*e)->kind == RECORD)
            first = format("%s%s %s;\n", first, keyword_of((*e)->declaration->cursor), (*e)->name);
        else if ((*e)->kind == ENUMERATION)
            first = format("%senum %s%s {%s};\n", first,
                           clang_Type_getSizeOf(type_of((*e)->declaration)) < 4 ? "__attribute__((packed)) " : "",
                           (*e)->name, (*e)->head ? (*e)->head : "");
    }
    fprintf(file, "%s%s", headers, which == C_HALF ? first : with_safe_names(first));
    for (entity **e = needed; e < needed + count; e++) {
        if ((*e)->kind == TYPE_NAME)
            fputs(which == C_HALF ? typedef_text(*e) : with_safe_names(typedef_text(*e)), file);
        else if ((*e)->kind == RECORD && (*e)->progress == WALKED)
            write_record(file, which, *e);
    }
}
