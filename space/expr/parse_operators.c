#include "space/expr/parser.h"

struct infix {
    const char *spelling;
    enum operation op;
    enum precedence precedence;
};

static const struct infix infixes[] = {
    {"if", OP_CHOOSE, PRECEDENCE_CHOICE},
    {"or", OP_OR, PRECEDENCE_OR},
    {"and", OP_AND, PRECEDENCE_AND},
    {"<", OP_LESS, PRECEDENCE_COMPARISON},
    {"<=", OP_LESS_EQUAL, PRECEDENCE_COMPARISON},
    {">", OP_GREATER, PRECEDENCE_COMPARISON},
    {">=", OP_GREATER_EQUAL, PRECEDENCE_COMPARISON},
    {"==", OP_EQUAL, PRECEDENCE_COMPARISON},
    {"!=", OP_NOT_EQUAL, PRECEDENCE_COMPARISON},
    {"is", OP_EQUAL, PRECEDENCE_COMPARISON},
    {"in", OP_IN, PRECEDENCE_COMPARISON},
    {"not", OP_NOT_IN, PRECEDENCE_COMPARISON},
    {"|", OP_BIT_OR, PRECEDENCE_BIT_OR},
    {"^", OP_BIT_XOR, PRECEDENCE_BIT_XOR},
    {"&", OP_BIT_AND, PRECEDENCE_BIT_AND},
    {"<<", OP_SHIFT_LEFT, PRECEDENCE_SHIFT},
    {">>", OP_SHIFT_RIGHT, PRECEDENCE_SHIFT},
    {"+", OP_ADD, PRECEDENCE_SUM},
    {"-", OP_SUBTRACT, PRECEDENCE_SUM},
    {"*", OP_MULTIPLY, PRECEDENCE_PRODUCT},
    {"/", OP_DIVIDE, PRECEDENCE_PRODUCT},
    {"//", OP_FLOOR_DIVIDE, PRECEDENCE_PRODUCT},
    {"%", OP_MODULO, PRECEDENCE_PRODUCT},
    {"**", OP_POWER, PRECEDENCE_POWER},
};

// A sign is an operation with a constant on its left: -x is 0 - x, and ~x is -1 ^ x.
static const struct sign {
    const char *spelling;
    enum operation op;
    int64_t left;
} signs[] = {{"-", OP_SUBTRACT, 0}, {"+", OP_ADD, 0}, {"~", OP_BIT_XOR, -1}};

static const struct infix *infix_at(const struct parser *parser, enum precedence least)
{
    for (const struct infix *infix = infixes; infix < infixes + COUNT_OF(infixes); infix++) {
        if (scanner_at(&parser->scanner, infix->spelling)) {
            return infix->precedence >= least ? infix : NULL;
        }
    }
    return NULL;
}

static struct node *pair(struct parser *parser, enum operation op, uint32_t position,
                         struct node *left, struct node *right)
{
    return parser_node(parser, op, position, (struct node *[]){left, right}, 2);
}

static struct node *parse_prefixed(struct parser *parser, enum precedence least)
{
    uint32_t position = parser->scanner.start;
    if (least <= PRECEDENCE_NOT && scanner_accept(&parser->scanner, "not")) {
        struct node *operand = parse_expression(parser, PRECEDENCE_NOT);
        return parser_node(parser, OP_NOT, position, &operand, 1);
    }
    for (const struct sign *sign = signs; sign < signs + COUNT_OF(signs); sign++) {
        if (scanner_accept(&parser->scanner, sign->spelling)) {
            struct node *left = parser_constant(parser, position, value_integer(sign->left));
            struct node *operand = parse_expression(parser, PRECEDENCE_SIGN);
            return pair(parser, sign->op, position, left, operand);
        }
    }
    return parse_operand(parser);
}

// a < b < c becomes a < b and b < c.
static struct node *parse_comparisons(struct parser *parser, struct node *left)
{
    struct scanner *scanner = &parser->scanner;
    struct node *chain = NULL;
    for (const struct infix *infix; (infix = infix_at(parser, PRECEDENCE_COMPARISON));) {
        uint32_t position = scanner->start;
        scanner_advance(scanner);
        if (infix->op == OP_NOT_IN) {
            parser_expect(parser, "in");
        }
        bool is_identity = strcmp(infix->spelling, "is") == 0;
        enum operation op =
            is_identity && scanner_accept(scanner, "not") ? OP_NOT_EQUAL : infix->op;
        if (is_identity && !scanner_at(scanner, "None")) {
            parser_fail(parser, position, "'is' takes only None: compare other values with ==");
        }
        bool in_set = !operation_compares(infix->op) && scanner_accept(scanner, "{");
        struct node *right =
            in_set ? parse_list(parser, "}") : parse_expression(parser, PRECEDENCE_BIT_OR);
        struct node *link = pair(parser, op, position, left, right);
        chain = chain ? pair(parser, OP_AND, position, chain, link) : link;
        left = right;
    }
    return chain ? chain : left;
}

static struct node *parse_infix(struct parser *parser, const struct infix *infix, struct node *left)
{
    if (infix->precedence == PRECEDENCE_COMPARISON) {
        return parse_comparisons(parser, left);
    }
    uint32_t position = parser->scanner.start;
    scanner_advance(&parser->scanner);
    struct node *right =
        parse_expression(parser, infix->op == OP_POWER ? PRECEDENCE_SIGN : infix->precedence + 1);
    if (infix->op != OP_CHOOSE) {
        return pair(parser, infix->op, position, left, right);
    }
    parser_expect(parser, "else");
    struct node *otherwise = parse_expression(parser, PRECEDENCE_CHOICE);
    return parser_node(parser, OP_CHOOSE, position, (struct node *[]){right, left, otherwise}, 3);
}

struct node *parse_expression(struct parser *parser, enum precedence least)
{
    if (parser->nesting > EXPR_MAX_NESTING) {
        return parser_fail(parser, parser->scanner.start,
                           "nesting is over the limit of 200 levels");
    }
    parser->nesting++;
    struct node *node = parse_prefixed(parser, least);
    for (const struct infix *infix; (infix = infix_at(parser, least));) {
        node = parse_infix(parser, infix, node);
    }
    parser->nesting--;
    return node;
}
