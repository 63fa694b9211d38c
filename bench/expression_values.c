// Prints the value of each line of standard input as JSON, with the types of its numbers, or
// "error".
#include <stdio.h>

#include "space/expr/expr.h"

static void write_typed(struct text *out, struct value value)
{
    if (value.kind == VALUE_LIST) {
        text_add(out, "[");
        for (uint32_t i = 0; i < value.length; i++) {
            text_add(out, i ? "," : "");
            write_typed(out, value.items[i]);
        }
        text_add(out, "]");
    } else if (value.kind == VALUE_REAL) {
        text_format(out, "%.17e", value.real);
    } else if (value.kind == VALUE_FAULT) {
        text_add(out, value.fault == FAULT_OVERFLOW ? "\"overflow\"" : "\"error\"");
    } else {
        value_write_json(out, value);
    }
}

int main(void)
{
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0;) {
        struct error err;
        struct text out = {0};
        struct expr *expr = expr_new(line, &(struct scope){0}, &err);
        write_typed(&out, expr ? expr_evaluate(expr, NULL, &expr->arena) : value_fault(FAULT_TYPE));
        puts(out.data);
        text_clear(&out);
        expr_free(expr);
    }
    free(line);
    return 0;
}
