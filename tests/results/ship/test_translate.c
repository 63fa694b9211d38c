// Expressions in C mean what they mean in a spec.
#include <inttypes.h>

#include "space/translate.h"
#include "tests/support/shell.h"

enum {
    LEAST = -9,
    MOST = 70,
};

static const char *const formulas[] = {
    "n % T + n // T - n % -3 * (n // -4)",
    "100 // n + 100 % (n - 1)",
    "n == 0 or 64 % n == 0",
    "(n and T) + (n - 2 or 7) + (not n)",
    "1 < n <= T * 4 != n",
    "2 ** abs(n) + pow(n, 3)",
    "(1 << n) + (n >> 2) + (n & 5 | 8 ^ n) + ~n",
    "n * 2**60 - 1",
    "ceil(n / T) * 100 + floor(n / 7) + int(n * 0.3) + bool(n / 2)",
    "int(T / n > 0.5) + int(abs(float(n)) - 1.5)",
    "min(n, T, 2 * n - 9) + max(n, 3) + max(T)",
    "(n in [1, 2.0, 'a', T]) + 2 * (n not in range(0, 50, T))",
    "n if n % 2 else ROWS[1] * prod(ROWS) if n else 1 // (T - 4)",
};

static struct space *space_on(int64_t n, uint32_t *config)
{
    struct error err;
    struct shape shape = {0};
    shape_set(&shape, "n", n);
    cJSON *spec = cJSON_Parse("{\"knobs\": {\"T\": [2, 4, 32], \"ROWS\": {\"split\": 12}}}");
    const struct json root = json_root(spec);
    struct space *space = space_new(&root, &shape, &err);
    ck_assert(space_config_parse(space, "{\"ROWS\":[4,3],\"T\":4}", config));
    cJSON_Delete(spec);
    shape_clear(&shape);
    return space;
}

static bool translate(const char *formula, struct text *out, struct error *err)
{
    uint32_t config[2];
    struct space *space = space_on(1, config);
    const struct strings names = {(char *[]){"n"}, 1};
    bool ok =
        translate_formula(&(struct translation){space, config, &names, &names}, formula, out, err);
    space_free(space);
    return ok;
}

static void evaluate(const char *text, int64_t n, struct text *out)
{
    struct error err;
    uint32_t config[2];
    struct space *space = space_on(n, config);
    const struct json source =
        json_root(&(cJSON){.type = cJSON_String, .valuestring = (char *)text});
    struct formula *formula = formula_new(space, &source, &err);
    int64_t value = 0;
    bool ok = formula && formula_integer(formula, config, &value, &err);
    text_format(out, ok ? "%" PRId64 " " : "fault ", value);
    formula_free(formula);
    space_free(space);
}

START_TEST(c_agrees_with_the_evaluator_on_values_and_faults)
{
    struct error err;
    struct text program = {0};
    struct text expected = {0};
    text_format(&program, "#include <stdio.h>\n%s int main(void) {\n", translate_prelude());
    for (size_t i = 0; i < COUNT_OF(formulas); i++) {
        text_format(&program,
                    "for (long long n = %d; n <= %d; n++) { int fault = 0; long long v = ", LEAST,
                    MOST);
        assert_ok(translate(formulas[i], &program, &err), err);
        text_add(&program, "; printf(fault ? \"fault \" : \"%lld \", v); } puts(\"\");\n");
        for (int64_t n = LEAST; n <= MOST; n++) {
            evaluate(formulas[i], n, &expected);
        }
        text_add(&expected, "\n");
    }
    text_add(&program, "}\n");
    write_file("main.c", until_test_ends(text_take(&program)));
    write_file("expected", until_test_ends(text_take(&expected)));
    shell_expect(0, "cc -O2 main.c && ./a.out | diff expected - >&2");
}
END_TEST

START_TEST(what_c_cannot_say_is_refused)
{
    static const char *const refused[] = {"all(n % t == 0 for t in ROWS)",
                                          "1 + sqrt(n)",
                                          "n % 1.5",
                                          "ROWS[n]",
                                          "T in [n, 2]",
                                          "n == 'a'"};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        struct error err;
        struct text code = {0};
        ck_assert_msg(!translate(refused[i], &code, &err), "%s", refused[i]);
        assert_contains(err.message, "at run time");
        text_clear(&code);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, c_agrees_with_the_evaluator_on_values_and_faults);
    tcase_add_test(tests, what_c_cannot_say_is_refused);
}
