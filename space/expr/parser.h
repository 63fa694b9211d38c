// What the two halves of the parser share: parse_operators.c and parse_operands.c.
#pragma once

#include "space/expr/node.h"
#include "space/expr/scanner.h"

// After a mistake, the parser sees only the end of the text and returns stand-in nodes, so that
// callers need not check each step.
struct parser {
    struct scanner scanner;
    struct error *err;
    bool failed;
    unsigned nesting;
};

enum precedence {
    PRECEDENCE_CHOICE,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_NOT,
    PRECEDENCE_COMPARISON,
    PRECEDENCE_BIT_OR,
    PRECEDENCE_BIT_XOR,
    PRECEDENCE_BIT_AND,
    PRECEDENCE_SHIFT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_SIGN,
    PRECEDENCE_POWER,
};

// Keeps the first mistake, and returns a stand-in.
struct node *parser_fail(struct parser *parser, uint32_t position, const char *message);

// As parser_fail(), at the current token.
struct node *parser_expected(struct parser *parser, const char *what);
void parser_expect(struct parser *parser, const char *spelling);

// A node that ends with the last token read. Copies the array.
struct node *parser_node(struct parser *parser, enum operation op, uint32_t position,
                         struct node *const *children, size_t count);
struct node *parser_constant(struct parser *parser, uint32_t position, struct value value);

// An expression whose operators bind at least as tightly as `least`.
struct node *parse_expression(struct parser *parser, enum precedence least);

// A literal, name, call or bracket, with its subscripts and method calls.
struct node *parse_operand(struct parser *parser);

// The items up to `closer`, or a comprehension. The opening bracket has been read.
struct node *parse_list(struct parser *parser, const char *closer);
