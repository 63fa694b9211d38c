#include <stdio.h>

#include "space/expr/parser.h"

struct nodes {
    struct node **items;
    size_t count;
};

static const char *parse_name(struct parser *parser)
{
    static const char *const keywords[] = {"and", "or", "not", "in", "if", "else", "for"};
    struct scanner *scanner = &parser->scanner;
    bool is_name = scanner->kind == TOKEN_WORD;
    for (size_t i = 0; is_name && i < COUNT_OF(keywords); i++) {
        is_name = !scanner_at(scanner, keywords[i]);
    }
    if (!is_name) {
        parser_expected(parser, "a name or a value");
        return "";
    }
    const char *name =
        arena_text(scanner->arena, scanner->text + scanner->start, scanner->end - scanner->start);
    scanner_advance(scanner);
    return name;
}

// The `for` and `if` clauses that follow `element`, as a nest with the element innermost.
static struct node *parse_clauses(struct parser *parser, struct node *element)
{
    uint32_t position = parser->scanner.start;
    const char *local = NULL;
    if (scanner_accept(&parser->scanner, "for")) {
        local = parse_name(parser);
        parser_expect(parser, "in");
    } else if (!scanner_accept(&parser->scanner, "if")) {
        return element;
    }
    parser->nesting++;
    struct node *subject = parse_expression(parser, PRECEDENCE_OR);
    struct node *body = parse_clauses(parser, element);
    parser->nesting--;
    struct node *clause = parser_node(parser, local ? OP_FOR : OP_FILTER, position,
                                      (struct node *[]){subject, body}, 2);
    clause->name = local;
    return clause;
}

enum items_form {
    ITEMS_BARE, // Just one, without a comma.
    ITEMS_LISTED,
    ITEMS_COMPREHENSION,
};

static enum items_form parse_items(struct parser *parser, const char *closer, struct nodes *items)
{
    struct scanner *scanner = &parser->scanner;
    enum items_form form = ITEMS_LISTED;
    for (bool first = true; !scanner_at(scanner, closer); first = false) {
        uint32_t position = scanner->start;
        struct node *item = parse_expression(parser, PRECEDENCE_CHOICE);
        if (first && scanner_at(scanner, "for")) {
            struct node *clauses = parse_clauses(parser, item);
            item = parser_node(parser, OP_COMPREHENSION, position, &clauses, 1);
            form = ITEMS_COMPREHENSION;
        }
        *ARRAY_PUSH(items->items, items->count) = item;
        if (form == ITEMS_COMPREHENSION) {
            break;
        }
        if (!scanner_accept(scanner, ",")) {
            form = first ? ITEMS_BARE : form;
            break;
        }
    }
    parser_expect(parser, closer);
    return form;
}

struct node *parse_list(struct parser *parser, const char *closer)
{
    uint32_t position = parser->scanner.previous_end - 1;
    struct nodes items = {0};
    enum items_form form = parse_items(parser, closer, &items);
    bool just_brackets = form == ITEMS_COMPREHENSION || (form == ITEMS_BARE && *closer == ')');
    struct node *node = just_brackets
                            ? items.items[0]
                            : parser_node(parser, OP_LIST, position, items.items, items.count);
    node->start = position;
    node->end = parser->scanner.previous_end;
    free(items.items);
    return node;
}

static struct node *call(struct parser *parser, const char *name, uint32_t position,
                         struct node *const *arguments, size_t count)
{
    const struct function *function = expr_functions;
    while (function->name && strcmp(function->name, name) != 0) {
        function++;
    }
    char message[256];
    if (!function->name) {
        struct suggestion suggestion = {.typed = name};
        for (function = expr_functions; function->name; function++) {
            suggestion_offer(&suggestion, function->name);
        }
        snprintf(message, sizeof message, "unknown function '%.80s'%s", name,
                 suggestion_text(&suggestion).text);
        return parser_fail(parser, position, message);
    }
    if (count < function->min_arguments || count > function->max_arguments) {
        snprintf(message, sizeof message, "too %s arguments for %s()",
                 count < function->min_arguments ? "few" : "many", name);
        return parser_fail(parser, position, message);
    }
    struct node *node = parser_node(parser, OP_CALL, position, arguments, count);
    node->function = function;
    return node;
}

// Writes sum([a, b]) as 0 + a + b, and so on, which bounds can see through. Null for other calls.
static struct node *spell_out(struct parser *parser, const char *name, uint32_t position,
                              const struct node *list)
{
    if (list->op != OP_LIST || list->child_count < 2 || list->child_count > EXPR_MAX_HEIGHT / 2) {
        return NULL;
    }
    if (strcmp(name, "min") == 0 || strcmp(name, "max") == 0) {
        return call(parser, name, position, list->children, list->child_count);
    }
    bool multiplies = strcmp(name, "prod") == 0;
    if (!multiplies && strcmp(name, "sum") != 0) {
        return NULL;
    }
    struct node *total = parser_constant(parser, position, value_integer(multiplies));
    for (uint32_t i = 0; i < list->child_count; i++) {
        total = parser_node(parser, multiplies ? OP_MULTIPLY : OP_ADD, position,
                            (struct node *[]){total, list->children[i]}, 2);
    }
    return total;
}

// `subject` is what a method is called on, or null. The opening bracket has been read.
static struct node *parse_call(struct parser *parser, const char *name, uint32_t position,
                               struct node *subject)
{
    struct nodes arguments = {0};
    if (subject) {
        *ARRAY_PUSH(arguments.items, arguments.count) = subject;
    }
    parse_items(parser, ")", &arguments);
    struct node *node =
        arguments.count == 1 ? spell_out(parser, name, position, arguments.items[0]) : NULL;
    node = node ? node : call(parser, name, position, arguments.items, arguments.count);
    free(arguments.items);
    return node;
}

static struct node *parse_method(struct parser *parser, struct node *subject)
{
    uint32_t position = parser->scanner.start;
    const char *name = parse_name(parser);
    parser_expect(parser, "(");
    if (subject->op == OP_NAME && strcmp(subject->name, "math") == 0) {
        return parse_call(parser, name, position, NULL);
    }
    char method[96];
    snprintf(method, sizeof method, ".%s", name);
    return parse_call(parser, method, position, subject);
}

static struct node *parse_slice_end(struct parser *parser, const char *follower, int64_t fallback)
{
    return scanner_at(&parser->scanner, follower)
               ? parser_constant(parser, parser->scanner.start, value_integer(fallback))
               : parse_expression(parser, PRECEDENCE_CHOICE);
}

static struct node *parse_subscript(struct parser *parser, struct node *subject)
{
    uint32_t position = parser->scanner.previous_end - 1;
    struct node *operands[3] = {subject, parse_slice_end(parser, ":", 0)};
    if (scanner_accept(&parser->scanner, ":")) {
        operands[2] = parse_slice_end(parser, "]", INT64_MAX);
    }
    parser_expect(parser, "]");
    return operands[2] ? call(parser, "[:]", position, operands, 3)
                       : parser_node(parser, OP_INDEX, position, operands, 2);
}

static struct node *parse_atom(struct parser *parser)
{
    struct scanner *scanner = &parser->scanner;
    uint32_t position = scanner->start;
    if (scanner->kind == TOKEN_LITERAL) {
        struct value literal = scanner->literal;
        scanner_advance(scanner);
        return parser_constant(parser, position, literal);
    }
    if (scanner_accept(scanner, "(")) {
        return parse_list(parser, ")");
    }
    if (scanner_accept(scanner, "[")) {
        return parse_list(parser, "]");
    }
    const char *name = parse_name(parser);
    if (scanner_accept(scanner, "(")) {
        return parse_call(parser, name, position, NULL);
    }
    struct node *node = parser_node(parser, OP_NAME, position, NULL, 0);
    node->name = name;
    return node;
}

struct node *parse_operand(struct parser *parser)
{
    struct node *node = parse_atom(parser);
    for (;;) {
        if (scanner_accept(&parser->scanner, "[")) {
            node = parse_subscript(parser, node);
        } else if (scanner_accept(&parser->scanner, ".")) {
            node = parse_method(parser, node);
        } else {
            return node;
        }
    }
}
