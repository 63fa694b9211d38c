#include "cli/init/polynomial.h"

#include <math.h>

struct polynomial polynomial_constant(double value)
{
    return (struct polynomial){
        .known = true, .terms = {{.coefficient = value}}, .count = value != 0};
}

struct polynomial polynomial_variable(const struct c_token *name)
{
    return (struct polynomial){.known = true, .terms = {{1, {name}, 1}}, .count = 1};
}

static size_t count_factor(const struct monomial *term, const struct c_token *name)
{
    size_t count = 0;
    for (size_t i = 0; i < term->degree; i++) {
        count += tokens_equal(term->factors[i], name);
    }
    return count;
}

static bool same_factors(const struct monomial *a, const struct monomial *b)
{
    bool same = a->degree == b->degree;
    for (size_t i = 0; same && i < a->degree; i++) {
        same = count_factor(a, a->factors[i]) == count_factor(b, a->factors[i]);
    }
    return same;
}

static void add_term(struct polynomial *sum, struct monomial term)
{
    for (size_t i = 0; i < sum->count; i++) {
        if (same_factors(&sum->terms[i], &term)) {
            sum->terms[i].coefficient += term.coefficient;
            if (sum->terms[i].coefficient == 0) {
                ARRAY_REMOVE(sum->terms, sum->count, i);
            }
            return;
        }
    }
    sum->known &= sum->count < MOST_TERMS;
    if (sum->known) {
        sum->terms[sum->count++] = term;
    }
}

void polynomial_add(struct polynomial *sum, const struct polynomial *other, double scale)
{
    sum->known &= other->known;
    for (size_t i = 0; i < other->count; i++) {
        struct monomial term = other->terms[i];
        term.coefficient *= scale;
        add_term(sum, term);
    }
}

void polynomial_add_constant(struct polynomial *sum, double value)
{
    struct polynomial constant = polynomial_constant(value);
    polynomial_add(sum, &constant, 1);
}

void polynomial_multiply(struct polynomial *product, const struct polynomial *other)
{
    struct polynomial result = {.known = product->known && other->known};
    for (size_t i = 0; i < product->count; i++) {
        for (size_t j = 0; j < other->count; j++) {
            struct monomial term = product->terms[i];
            const struct monomial *factor = &other->terms[j];
            result.known &= term.degree + factor->degree <= HIGHEST_DEGREE;
            for (size_t k = 0; result.known && k < factor->degree; k++) {
                term.factors[term.degree++] = factor->factors[k];
            }
            term.coefficient *= factor->coefficient;
            add_term(&result, term);
        }
    }
    *product = result;
}

bool polynomial_round_up(struct polynomial *polynomial)
{
    size_t lowest_kept = 0;
    for (size_t i = 0; i < polynomial->count; i++) {
        const struct monomial *term = &polynomial->terms[i];
        if (term->coefficient < 0 && term->degree > lowest_kept) {
            lowest_kept = term->degree;
        }
    }
    size_t before = polynomial->count;
    for (size_t i = before; i--;) {
        if (polynomial->terms[i].coefficient < 0 || polynomial->terms[i].degree < lowest_kept) {
            ARRAY_REMOVE(polynomial->terms, polynomial->count, i);
        }
    }
    polynomial->known &= polynomial->count > 0;
    return polynomial->count == before;
}

double polynomial_at(const struct polynomial *polynomial, double x)
{
    double sum = 0;
    for (size_t i = 0; i < polynomial->count; i++) {
        sum += polynomial->terms[i].coefficient * pow(x, polynomial->terms[i].degree);
    }
    return sum;
}

double polynomial_on(const struct polynomial *polynomial, const struct shape *shape)
{
    double sum = 0;
    for (size_t i = 0; i < polynomial->count; i++) {
        double product = polynomial->terms[i].coefficient;
        for (size_t j = 0; j < polynomial->terms[i].degree; j++) {
            char *name = token_text(polynomial->terms[i].factors[j]);
            const int64_t *value = shape_get(shape, name);
            product *= value ? (double)*value : NAN;
            free(name);
        }
        sum += product;
    }
    return sum;
}

size_t polynomial_degree(const struct polynomial *polynomial)
{
    size_t degree = 0;
    for (size_t i = 0; i < polynomial->count; i++) {
        degree = polynomial->terms[i].degree > degree ? polynomial->terms[i].degree : degree;
    }
    return degree;
}

bool polynomial_uses(const struct polynomial *polynomial, const char *name)
{
    const struct c_token token = token_first(name);
    for (size_t i = 0; polynomial->known && i < polynomial->count; i++) {
        if (count_factor(&polynomial->terms[i], &token)) {
            return true;
        }
    }
    return false;
}

static void add_term_text(struct text *text, const struct monomial *term)
{
    bool shows_number = term->coefficient != 1 || !term->degree;
    text_format(text, "%s%s", text->length ? " + " : "",
                shows_number ? number_text(term->coefficient).text : "");
    for (size_t i = 0; i < term->degree; i++) {
        text_add(text, i || shows_number ? " * " : "");
        text_add_bytes(text, term->factors[i]->start, term->factors[i]->length);
    }
}

char *polynomial_text(const struct polynomial *polynomial)
{
    struct text text = {0};
    for (size_t degree = HIGHEST_DEGREE + 1; degree--;) {
        for (size_t i = 0; i < polynomial->count; i++) {
            if (polynomial->terms[i].degree == degree) {
                add_term_text(&text, &polynomial->terms[i]);
            }
        }
    }
    return text_take(&text);
}
