#include "space/expr/expr.h"
#include "tests/support/suite.h"

// The value as JSON, or the error. `x` is 7, and could have been 0 or 9.
static const char *outcome_of(const char *text)
{
    const struct value values[] = {value_integer(0), value_integer(7), value_integer(9)};
    const struct variable x = {.name = "x", .count = COUNT_OF(values), .values = values};
    const struct variable tile = {.name = "TILE", .count = 1, .values = values + 2};
    const struct scope scope = {(const struct variable *[]){&x, &tile}, 2};
    struct error err;
    struct arena arena = {0};
    struct text out = {0};
    struct expr *expr = expr_new(text, &scope, &err);
    struct value value = expr ? expr_evaluate(expr, (uint32_t[]){1}, &arena) : value_integer(0);
    if (expr && (value.kind != VALUE_FAULT || expr_blame(expr, value, &err))) {
        value_write_json(&out, value);
    } else {
        text_add(&out, err.message);
    }
    arena_clear(&arena);
    expr_free(expr);
    return until_test_ends(text_take(&out));
}

static const char *const meanings[][2] = {
    {"[x / 2, x // 2, -x // 2, x % -3, -x % 3]", "[3.5,3,-4,-2,2]"},
    {"[7.5 % 2, -7.5 % 2, 7.5 // 2, 16 % (x / 2)]", "[1.5,0.5,3,2]"},
    {"[-2 ** 2, 2 ** 3 ** 2, 2 ** -1, 1 + 2 * 3 << 1, ~x & 12 | 1]", "[-4,512,0.5,14,9]"},
    {"[1 < x <= 7, 9 > x > 8, 1 == 1.0 == True, not x == 3]", "[true,false,true,true]"},
    {"[x in [1, 7], x not in (1, 7), x in {7}, 'a' in 'cat']", "[true,false,true,true]"},
    {"[x or 1 / 0, 0 and 1 / 0, x and 3, 1 / 0 if x < 0 else 5]", "[7,0,3,5]"},
    {"[min(x, 3), max([1, x]), abs(-x), max(x), min(x), max(TILE)]", "[3,7,7,9,0,9]"},
    {"[1, 2] + list(range(32, 96 + 1, 32)) + [0] * 2", "[1,2,32,64,96,0,0]"},
    {"[2**i for i in range(x, 0, -3)]", "[128,16,2]"},
    {"[i * j for i in range(3) if i for j in range(i + 1)]", "[0,1,0,2,4]"},
    {"[[x for x in range(i)] for i in (1, 2)]", "[[0],[0,1]]"},
    {"[sum(i for i in range(x)), math.prod([2, x]), all([]), len([1, 2][1:])]", "[21,14,true,1]"},
    {"['-O' + str(i) for i in [2, 3]]", "[\"-O2\",\"-O3\"]"},
    {"[round(0.25, 1), round(2.675, 2), round(25, -1), round(-35, -1), round(151.0, -2)]",
     "[0.2,2.67,20,-40,200]"},
    {"[math.gcd(12, -18), gcd(0, 0), lcm(4, 6, 10), lcm(0, 3), lcm(0, 0)]", "[6,0,60,0,0]"},
    {"[x is None, x is not None, None is None, not 0 is None]", "[false,true,true,true]"},
    {"[round(2.5), int(-1.9), ceil(x / 2), log2(8), 0x1f, 1_000, 1e3]", "[2,-1,4,3,31,1000,1000]"},
    {"[[4, 5, 6][-1], ['i', 'j'].index('j'), (1,), ()]", "[6,1,[1],[]]"},
    {"2**53 + 1 > 2.0**53", "true"},
    {"2**62 - 1 + 2**62", "9223372036854775807"},
};

START_TEST(means_what_python_does)
{
    ck_assert_str_eq(outcome_of(meanings[_i][0]), meanings[_i][1]);
}
END_TEST

static const char *const mistakes[][2] = {
    {"x + TIEL", "unknown name 'TIEL'; did you mean 'TILE'?\n    x + TIEL\n        ^"},
    {"x + * 2", "expected a name or a value\n    x + * 2\n        ^"},
    {"1 + x // (x - 7)", "division by zero\n    1 + x // (x - 7)\n          ^"},
    {"mxa(x, 1)", "did you mean 'max'?"},
    {"(x + 1", "expected ')', but the expression ends"},
    {"x > 1 && x < 9", "write 'and' for '&&'"},
    {"x = 1", "write '==' to compare"},
    {"x 1", "expected an operator"},
    {"", "the expression ends"},
    {"'abc", "not closed"},
    {"12ab", "not a number"},
    {"abs(1, 2)", "too many arguments"},
    {"x * 2**62", "overflow"},
    {"x ** 64", "overflow"},
    {"x << 62", "overflow"},
    {"(-2**62 * 2) // -1", "overflow"},
    {"1e308 * x", "overflow"},
    {"99999999999999999999", "overflow"},
    {"x + 'a'", "that type"},
    {"[1, 2][x]", "no such item"},
    {"range(10**12)", "over the limit"},
    {"[0] * 10**12", "over the limit"},
    {"[0 for i in range(10**6) for j in range(10**6) if i < 0]", "over the limit"},
    {"[[[0] * 10**6] * 10**6] * 10**6", "over the limit"},
};

START_TEST(explains_mistakes)
{
    assert_contains(outcome_of(mistakes[_i][0]), mistakes[_i][1]);
}
END_TEST

static const char *const runaways[][3] = {
    {"(", "x", ")"},   {"[", "x", "]"},   {"-", "x", ""},
    {"not ", "x", ""}, {"", "x", " + x"}, {"", "x", " ** x"},
    {"", "x", "[0]"},  {"", "x", " < x"}, {"", "[x for i in [1]", " if x"},
};

START_TEST(refuses_runaway_nesting)
{
    struct text text = {0};
    for (int part = 0; part < 3; part++) {
        for (int i = 0; i < (part == 1 ? 1 : 100000); i++) {
            text_add(&text, runaways[_i][part]);
        }
    }
    assert_contains(outcome_of(text.data), "over the limit");
    text_clear(&text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, means_what_python_does, 0, COUNT_OF(meanings));
    tcase_add_loop_test(tests, explains_mistakes, 0, COUNT_OF(mistakes));
    tcase_add_loop_test(tests, refuses_runaway_nesting, 0, COUNT_OF(runaways));
}
