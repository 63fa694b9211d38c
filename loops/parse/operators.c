#include "loops/parse/operators.h"

#include <ctype.h>
#include <stdio.h>

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') {
        length++;
    }
    return length;
}

static struct short_text copy_name(size_t index)
{
    struct short_text name;
    snprintf(name.text, sizeof name.text, "tune_copy_%zu", index);
    return name;
}

// Of the "<float, 4>" after a template's name.
static size_t arguments_length(const char *text)
{
    size_t length = 0;
    for (int depth = 0; text[length] && (depth > 0 || text[0] == '<');) {
        depth += (text[length] == '<') - (text[length] == '>');
        length++;
        if (depth == 0) {
            break;
        }
    }
    return length;
}

static void add_in_namespace(struct text *out, CXCursor scope, const char *text)
{
    if (!clang_isDeclaration(scope.kind)) {
        text_format(out, "%s\n", text);
        return;
    }
    char *name = c_name(scope);
    char *wrapped = scope.kind == CXCursor_Namespace ? xformat("namespace %s {\n%s\n}", name, text)
                                                     : xstrdup(text);
    add_in_namespace(out, clang_getCursorSemanticParent(scope), wrapped);
    free(wrapped);
    free(name);
}

// A word that is left after expansion must not be expanded again.
static void add_copy(struct text *out, const struct c_forest *forest, size_t index)
{
    CXCursor function = forest->functions[index]->cursor;
    char *printed = c_string(clang_getCursorPrettyPrinted(function, NULL));
    char *name = c_name(function);
    struct text copy = {0};
    bool is_opencl = strings_contain(&forest->unit->flags, "-xcl");
    bool is_kernel = false;
    bool is_renamed = false;
    for (const char *at = printed + (text_starts_with(printed, "template<> ") ? 11 : 0); *at;) {
        size_t length = word_length(at);
        char *word = xstrndup(at, length ? length : 1);
        if (!clang_Cursor_isNull(c_unit_macro(forest->unit, word))) {
            text_format(out, "#undef %s\n", word);
        }
        bool is_name = !is_renamed && strcmp(word, name) == 0 &&
                       at[length + arguments_length(at + length)] == '(';
        if (strcmp(word, "__kernel") == 0 ||
            (is_opencl &&
             strcmp(word, "kernel") == 0)) { // It is printed where OpenCL does not allow it.
            is_kernel = true;
        } else {
            text_add(&copy, is_name ? copy_name(index).text : word);
        }
        is_renamed |= is_name;
        at += strlen(word) + (is_name ? arguments_length(at + length) : 0);
        free(word);
    }
    if (is_renamed) {
        text_add(out, is_kernel ? "__kernel " : "");
        add_in_namespace(out, clang_getCursorSemanticParent(function), copy.data);
    }
    text_clear(&copy);
    free(name);
    free(printed);
}

static void take_operator(struct c_node *node, const char *source, size_t begin, size_t end)
{
    char *text = xstrndup(source + begin, end > begin ? end - begin : 0);
    const char *op = text + strspn(text, " ");
    size_t length = strspn(op, "+-*/%<>=!&|^~,");
    if (length < sizeof node->op && op[length + strspn(op + length, " ")] == '\0') {
        memcpy(node->op, op, length);
    }
    free(text);
}

static void match(struct c_node *node, const struct c_node *copy, const char *source)
{
    // Types are printed with their constant extents folded, and so have other children.
    bool has_type = clang_isDeclaration(node->kind) || c_is_written_cast(node);
    if (c_is_implicit_cast(node) != c_is_implicit_cast(copy)) { // As in a template's instance.
        bool is_own = c_is_implicit_cast(node);
        match(is_own ? node->children[0] : node, is_own ? copy : copy->children[0], source);
        return;
    }
    if (node->kind != copy->kind || (node->count != copy->count && !has_type)) {
        return;
    }
    if (node->kind == CXCursor_UnaryOperator) {
        CXCursor operand = copy->children[0]->cursor;
        node->is_postfix = c_begin(copy->cursor) == c_begin(operand);
        if (node->is_postfix) {
            take_operator(node, source, c_end(operand), c_end(copy->cursor));
        } else {
            take_operator(node, source, c_begin(copy->cursor), c_begin(operand));
        }
    } else if (node->kind == CXCursor_BinaryOperator ||
               node->kind == CXCursor_CompoundAssignOperator) {
        take_operator(node, source, c_end(copy->children[0]->cursor),
                      c_begin(copy->children[1]->cursor));
    }
    for (size_t i = 1; i <= node->count && i <= copy->count; i++) {
        match(node->children[node->count - i], copy->children[copy->count - i], source);
    }
}

struct c_unit *c_forest_find_operators(struct c_forest *forest, const char *source)
{
    struct text text = {0};
    text_format(&text, "%s\n\n", source);
    for (size_t i = 0; i < forest->function_count; i++) {
        add_copy(&text, forest, i);
    }
    struct c_unit *second = c_unit_variant(forest->unit, text.data, NULL);
    struct c_forest copies = {.unit = second};
    for (size_t i = 0; second && i < forest->function_count; i++) {
        CXCursor copy = c_unit_definition(second, copy_name(i).text);
        if (!clang_Cursor_isNull(copy)) {
            match(forest->functions[i], c_forest_add(&copies, copy), text.data);
        }
    }
    c_forest_clear(&copies);
    text_clear(&text);
    return second;
}
