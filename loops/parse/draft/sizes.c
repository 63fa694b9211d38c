#include "loops/parse/draft/sizes.h"

struct ir_polynomial size_constant(int64_t value)
{
    struct ir_polynomial size = {0};
    size_add_constant(&size, value);
    return size;
}

struct ir_polynomial size_variable(const struct ir_variable *variable)
{
    struct ir_polynomial size = {0};
    ir_polynomial_add_term(&size, (struct ir_term){1, {variable}, 1});
    return size;
}

struct ir_polynomial size_copy(const struct ir_polynomial *size)
{
    struct ir_polynomial copy = {0};
    ir_polynomial_add(&copy, size, 1);
    return copy;
}

bool size_add_constant(struct ir_polynomial *size, int64_t value)
{
    return ir_polynomial_add_term(size, (struct ir_term){.coefficient = value});
}

bool size_multiply(struct ir_polynomial *size, const struct ir_polynomial *by)
{
    struct ir_polynomial product = {0};
    bool ok = ir_polynomial_add_product(&product, size, by);
    ir_polynomial_clear(size);
    *size = product;
    return ok;
}

size_t size_degree(const struct ir_polynomial *size)
{
    return size->count ? size->terms[0].degree : 0;
}

bool size_equal(const struct ir_polynomial *a, const struct ir_polynomial *b)
{
    struct ir_polynomial difference = size_copy(a);
    bool is_equal = ir_polynomial_add(&difference, b, -1) && !difference.count;
    ir_polynomial_clear(&difference);
    return is_equal;
}

bool size_uses(const struct ir_polynomial *size, const char *name)
{
    for (size_t i = 0; i < size->count; i++) {
        for (size_t f = 0; f < size->terms[i].degree; f++) {
            if (strcmp(size->terms[i].factors[f]->name, name) == 0) {
                return true;
            }
        }
    }
    return false;
}

struct ir_polynomial size_extract(struct ir_polynomial *size, const struct ir_variable *variable)
{
    struct ir_polynomial quotient = {0};
    for (size_t i = size->count; i-- > 0;) {
        struct ir_term term = size->terms[i];
        size_t f = 0;
        while (f < term.degree && term.factors[f] != variable) {
            f++;
        }
        if (f < term.degree) {
            ARRAY_REMOVE(term.factors, term.degree, f);
            ARRAY_REMOVE(size->terms, size->count, i);
            ir_polynomial_add_term(&quotient, term);
        }
    }
    return quotient;
}

static bool divides(const struct ir_term *term, const struct ir_term *multiple)
{
    size_t found = 0;
    for (size_t f = 0; f < multiple->degree && found < term->degree; f++) {
        found += multiple->factors[f] == term->factors[found];
    }
    return found == term->degree;
}

// No size is below 1, so `n - n * step` is at most 0.
bool size_round_up(struct ir_polynomial *size)
{
    size_t before = size->count;
    for (size_t i = 0; i < size->count; i++) {
        for (size_t j = i + 1; j < size->count; j++) {
            struct ir_term *larger = &size->terms[i];
            struct ir_term *smaller = &size->terms[j];
            if (smaller->coefficient > 0 && larger->coefficient + smaller->coefficient <= 0 &&
                divides(smaller, larger)) {
                larger->coefficient += smaller->coefficient;
                smaller->coefficient = 0;
            }
        }
    }
    for (size_t i = size->count; i-- > 0;) {
        if (size->terms[i].coefficient <= 0) {
            ARRAY_REMOVE(size->terms, size->count, i);
        }
    }
    return size->count < before;
}

// Without a value in `shape`, a variable is 1 if its bit is set in `small`.
static double evaluate(const struct ir_polynomial *size, const struct shape *shape, uint64_t small)
{
    double sum = 0;
    for (size_t i = 0; i < size->count; i++) {
        double product = (double)size->terms[i].coefficient;
        for (size_t f = 0; f < size->terms[i].degree; f++) {
            const struct ir_variable *variable = size->terms[i].factors[f];
            const int64_t *value = shape ? shape_get(shape, variable->name) : NULL;
            bool is_small = small >> (variable->index % 64) & 1;
            product *= value      ? (double)*value
                       : is_small ? 1
                                  : 1009.25 - (double)(variable->index % 64) / 2;
        }
        sum += product;
    }
    return sum;
}

double size_on(const struct ir_polynomial *size, const struct shape *shape)
{
    return evaluate(size, shape, 0);
}

bool size_covers(const struct ir_polynomial *size, const struct ir_polynomial *other)
{
    // A constant must not pass for large.
    bool covers = size_degree(size) >= size_degree(other);
    for (int bit = 0; covers && bit <= 64; bit++) {
        uint64_t one = bit < 64 ? (uint64_t)1 << bit : 0;
        covers = evaluate(size, NULL, one) >= evaluate(other, NULL, one) &&
                 evaluate(size, NULL, ~one) >= evaluate(other, NULL, ~one);
    }
    return covers;
}

char *size_text(const struct ir_polynomial *size)
{
    struct text text = {0};
    for (size_t i = 0; i < size->count; i++) {
        const struct ir_term *term = &size->terms[i];
        bool has_number = llabs(term->coefficient) != 1 || !term->degree;
        text_add(&text, term->coefficient < 0 ? (i ? " - " : "-") : i ? " + " : "");
        if (has_number) {
            text_add_integer(&text, llabs(term->coefficient));
        }
        for (size_t f = 0; f < term->degree; f++) {
            text_format(&text, "%s%s", f || has_number ? " * " : "", term->factors[f]->name);
        }
    }
    text_add(&text, size->count ? "" : "0");
    return text_take(&text);
}
