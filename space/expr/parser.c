#include "space/expr/parser.h"

#include <stdio.h>

struct node *parser_fail(struct parser *parser, uint32_t position, const char *message)
{
    struct scanner *scanner = &parser->scanner;
    if (!parser->failed) {
        caret_error(parser->err, scanner->text, position, "%s", message);
        parser->failed = true;
        scanner->end = strlen(scanner->text);
        scanner_advance(scanner);
    }
    return parser_constant(parser, position, value_integer(0));
}

struct node *parser_expected(struct parser *parser, const char *what)
{
    const struct scanner *scanner = &parser->scanner;
    char message[96];
    snprintf(message, sizeof message, "expected %s%s", what,
             scanner->kind == TOKEN_END ? ", but the expression ends" : "");
    return parser_fail(parser, scanner->start,
                       scanner->kind == TOKEN_MISTAKE ? scanner->mistake : message);
}

void parser_expect(struct parser *parser, const char *spelling)
{
    if (!scanner_accept(&parser->scanner, spelling)) {
        char quoted[16];
        snprintf(quoted, sizeof quoted, "'%s'", spelling);
        parser_expected(parser, quoted);
    }
}

struct node *parser_node(struct parser *parser, enum operation op, uint32_t position,
                         struct node *const *children, size_t count)
{
    struct arena *arena = parser->scanner.arena;
    struct node node = {
        .op = op,
        .children = arena_copy(arena, children, count * sizeof *children),
        .child_count = count,
        .position = position,
        .start = position,
        .end = parser->scanner.previous_end,
        .size = 1,
    };
    for (size_t i = 0; i < count && node.size <= EXPR_MAX_SIZE; i++) {
        node.size += children[i]->size;
        node.height = children[i]->height < node.height ? node.height : children[i]->height + 1;
        node.start = children[i]->start < node.start ? children[i]->start : node.start;
    }
    if (node.height > EXPR_MAX_HEIGHT) {
        return parser_fail(parser, position, "over the limit of 2000 operations in a row");
    }
    if (node.size > EXPR_MAX_SIZE) {
        return parser_fail(parser, position, "over the limit of 2^20 terms in an expression");
    }
    return arena_copy(arena, &node, sizeof node);
}

struct node *parser_constant(struct parser *parser, uint32_t position, struct value value)
{
    struct node *node = parser_node(parser, OP_CONSTANT, position, NULL, 0);
    node->constant = value;
    return node;
}

struct node *node_parse(const char *text, struct arena *arena, struct error *err)
{
    struct parser parser = {.scanner = {.text = text, .arena = arena}, .err = err};
    scanner_advance(&parser.scanner);
    struct node *root = parse_expression(&parser, PRECEDENCE_CHOICE);
    if (parser.scanner.kind != TOKEN_END) {
        parser_expected(&parser, "an operator, or the end");
    }
    return parser.failed ? NULL : root;
}
