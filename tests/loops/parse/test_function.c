// `tune-parse function`, through the IR's JSON.
#include "base/json.h"
#include "loops/ir/polynomial.h"
#include "tests/support/shell.h"

static void print_expr(struct text *out, const struct ir_expr *expr)
{
    static const char *const between[][3] = {
        [IR_CONSTANT] = {"", "", ""},       [IR_ACCESS] = {"[", "][", "]"},
        [IR_UNARY] = {"", "", ""},          [IR_BINARY] = {"(", "", ")"},
        [IR_CONDITIONAL] = {"(", "|", ")"}, [IR_CONVERT] = {"(", "", ")"},
        [IR_CALL] = {"(", ",", ")"},
    };
    const char *const *marks = between[expr->op];
    text_add(out, expr->variable                        ? expr->variable->name
                  : expr->op == IR_CONVERT              ? ir_type_name(expr->type)
                  : expr->text && expr->op != IR_BINARY ? expr->text
                                                        : "");
    for (size_t i = 0; i < expr->operand_count; i++) {
        text_add(out, !i ? marks[0] : expr->op == IR_BINARY ? expr->text : marks[1]);
        print_expr(out, expr->operands[i]);
    }
    text_add(out, expr->operand_count ? marks[2] : "");
}

// One word for each statement, such as `for:i,0,(i<n),1{`. A declaration with no value is left out.
static void print_block(struct text *out, const struct ir_block *block)
{
    static const char *const forms[] = {"", "let:", "for:", "if:", "", "kept:"};
    for (size_t i = 0; i < block->count; i++) {
        const struct ir_statement *statement = block->items[i];
        if (statement->form == IR_DECLARE && !statement->value) {
            continue;
        }
        text_format(out, "%s%s%s", forms[statement->form],
                    statement->variable ? statement->variable->name : "",
                    statement->reason ? statement->reason : "");
        const struct ir_expr *parts[] = {statement->target, statement->value, statement->condition};
        for (size_t p = 0; p < COUNT_OF(parts); p++) {
            if (parts[p]) {
                text_add(out, p == 1 ? "=" : p == 2 && statement->variable ? "," : "");
                print_expr(out, parts[p]);
            }
        }
        if (statement->step) {
            text_format(out, ",%d", (int)statement->step);
        }
        text_add(out, statement->body.count ? "{" : ";");
        print_block(out, &statement->body);
        text_add(out, statement->otherwise.count ? "}else{" : "");
        print_block(out, &statement->otherwise);
        text_add(out, statement->body.count ? "}" : "");
    }
}

static struct ir_function *parse_file(const char *flags)
{
    struct error err;
    const char *printed = shell_expect(0, "tune-parse function k.c k -- %s", flags).out;
    cJSON *json = json_parse(printed, strlen(printed), &err);
    struct ir_function *function = json ? ir_function_from_json(json, &err) : NULL;
    assert_ok(function, err);
    cJSON_Delete(json);
    char *again = ir_function_json(function);
    ck_assert(text_starts_with(printed, again));
    free(again);
    return function;
}

static struct ir_function *parse_body(const char *body)
{
    write_file("k.c",
               until_test_ends(xformat(
                   "#include <stddef.h>\n#define MAX(a, b) ((a) > (b) ? (a) : (b))\n"
                   "#define EACH(i) for (int i = 0; i < n; i++)\n#define BOTH(a, b) a = 1; b = 2\n"
                   "float expf(float); int draw(void); enum { TWO = 2 }; float table[8]; volatile "
                   "int port;\n"
                   "static int least(int a, int b) { if (a < b) return a; return b; }\n"
                   "static float at(const float *p, int i) { return p[i]; }\n"
                   "float k(int n, int m, float *restrict y, const float *x, double v[n][m], float "
                   "**rows,\n"
                   "        size_t z, unsigned char *u)\n{\n%s\n}\n",
                   body)));
    return parse_file("");
}

static const char *const readings[][2] = {
    {"y[0] = MAX(x[0] - 1, -x[1]) * expf(n);",
     "y[0]=((((x[0]-1.0f)>-x[1])|(x[0]-1.0f)|-x[1])*expf(float(n)));"},
    {"u[0] += 300; y[0] = v[1][2] = n; n--;",
     "u[0]=unsigned char((int(u[0])+300));{v[1][2]=double(n);y[0]=float(v[1][2]);}n=(n-1);"},
    {"int i; float s; for (i = n, s = 0; 0 != i; --i, s++) *y += *(x + i - TWO);",
     "{s=0.0f;for:i=n,(0<i),-1{y[0]=(y[0]+x[(i-2)]);s=(s+1.0f);}}"},
    {"for (size_t i = z; i-- > 0;) y[i] = table[sizeof *v[0]];",
     "for:i=(z-1ULL),(long long(i)>=0LL),-1{y[i]=table[8ULL];}"},
    {"int t; EACH(i) { const float *row = x + i * m; EACH(j) { t = i + j; if (j == i) continue; "
     "y[t] = row[j]; } }",
     "for:i=0,(i<n),1{for:j=0,(j<n),1{if:!(j==i){y[(i+j)]=x[((i*m)+j)];}}}"},
    {"for (int i = 0; i < least(n, 8); i += 2) y[i] = at(x + 1, i);",
     "for:i=0,(i<((n<8)|n|8)),2{y[i]=x[(1+i)];}"},
    // A temporary stays once what it was made from has changed, or kept code uses it.
    {"int t = n + 1; n = 0; y[t] = 1;", "let:t=(n+1);n=0;y[t]=1.0f;"},
    {"EACH(i) { int t = i + 1; y[t] = 1; y[t] = draw(); }",
     "for:i=0,(i<n),1{let:t=(i+1);y[(i+1)]=1.0f;kept:it calls draw(), whose effects are unknown;}"},
    {"const double *flat = &v[0][0]; y[0] = flat[n * m - 1];",
     "kept:it declares the pointer flat;y[0]=float(flat[((n*m)-1)]);"},
    {"int i; for (i = 0; i < n; i++) y[i] = 0; for (i = 0; i < m; i++) y[i] = 1; return i;",
     "for:i=0,(i<n),1{y[i]=0.0f;}kept:its counter i is read after it{y[i]=1.0f;}kept:it is a "
     "return;"},
    {"int i = 0; while (m) { y[i] = 0; for (i = 0; i < n; i++) u[i] = 0; }",
     "kept:its counter i is read after it"},
    {"EACH(i) { y[i] = 0; i += m; }", "kept:its counter i is changed in its body"},
    {"for (size_t i = z - 1; i < z; i--) y[i] = 0;",
     "kept:its condition is no bound in the direction"},
    {"EACH(i) if (x[i]) break;", "kept:a jump enters or leaves it on line 11"},
    {"EACH(i) { if (m) { if (n) continue; y[0] = 1; } y[1] = 1; }",
     "kept:it has a continue that is not"},
    {"rows[0][0] = 1; y[0] = port; y[n++] = 0;",
     "kept:it reads a pointer from an array of pointers, whose rows may overlap;kept:it uses a "
     "volatile object;kept:it has '++' inside an expression;"},
    {"EACH(i) {\n#define LATER 1\ny[i] = 0; }", "kept:it holds a #define"},
    {"#pragma omp parallel\n{\n#pragma omp for\nEACH(i) y[i] = 0;\n}",
     "kept:it follows a pragma{kept:it follows a pragma"},
};

START_TEST(reads_c_as_people_write_it_or_says_why_not)
{
    struct ir_function *function = parse_body(readings[_i][0]);
    struct text printed = {0};
    print_block(&printed, &function->body);
    assert_contains(printed.data, readings[_i][1]);
    text_clear(&printed);
    ir_function_free(function);
}
END_TEST

// The text of the first statement, and of the first within that.
static const char *const ranges[][3] = {
    {"EACH(i) y[i] = MAX(n, m) /* c */ ;", "EACH(i) y[i] = MAX(n, m) /* c */ ;",
     "y[i] = MAX(n, m) /* c */ ;"},
    {"EACH(i) { BOTH(y[0], y[1]); }", "EACH(i) { BOTH(y[0], y[1]); }", ""},
    {"#pragma scop\n#ifdef _OPENMP\n#pragma omp parallel for\n#endif\nEACH(i) y[i] = 0;",
     "#ifdef _OPENMP\n#pragma omp parallel for\n#endif\nEACH(i) y[i] = 0;", ""},
    {"_Pragma(\"GCC unroll 4\") EACH(i) y[i] = 0;", "_Pragma(\"GCC unroll 4\") EACH(i) y[i] = 0;",
     "y[i] = 0;"},
    {"#if 1\nEACH(i)\n#endif\ny[i] = 0;", "", "y[i] = 0;"},
    {"EACH(i) { y[0] = 0; int t = i; y[t] = 1; }", "EACH(i) { y[0] = 0; int t = i; y[t] = 1; }",
     ""},
};

static const char *text_of(const struct ir_function *function, const struct ir_statement *statement)
{
    return until_test_ends(
        xstrndup(function->source + statement->begin, statement->end - statement->begin));
}

START_TEST(a_range_is_what_can_be_replaced)
{
    struct ir_function *function = parse_body(ranges[_i][0]);
    const struct ir_statement *first = function->body.items[0];
    ck_assert_str_eq(text_of(function, first), ranges[_i][1]);
    ck_assert_str_eq(text_of(function, first->body.items[0]), ranges[_i][2]);
    ir_function_free(function);
}
END_TEST

START_TEST(knows_extents_and_which_pointers_may_overlap)
{
    struct ir_function *function = parse_body("y[0] = v[0][0];");
    const struct ir_variable *v = function->variables[4];
    ck_assert(function->variables[2]->is_restrict && v->is_pointer && !v->is_restrict);
    ck_assert_ptr_eq(v->extents[1]->variable, function->variables[1]);
    ck_assert_int_eq(function->variables[1]->storage, IR_PARAMETER);
    ir_function_free(function);
    function = parse_body("float *p = y; p += draw(); p[0] = y[1];");
    ck_assert(!function->variables[2]->is_restrict);
    ir_function_free(function);
}
END_TEST

START_TEST(a_subscript_is_a_polynomial)
{
    struct ir_function *function = parse_body("y[(n + 1) * (m - 2) - m + (n << 2)] = x[n / 2];");
    const struct ir_statement *statement = function->body.items[0];
    struct ir_polynomial sum;
    ck_assert(!ir_polynomial_of(statement->value->operands[0], &sum));
    ck_assert(ir_polynomial_of(statement->target->operands[0], &sum));
    ck_assert(sum.count == 3 && sum.terms[0].degree == 2 && sum.terms[0].coefficient == 1);
    ck_assert(sum.terms[1].factors[0] == function->variables[0] && sum.terms[1].coefficient == 2);
    ck_assert_int_eq(sum.terms[2].coefficient, -2);
    ir_polynomial_clear(&sum);
    ir_function_free(function);
}
END_TEST

static const char configurable[] =
    "\xef\xbb\xbf#ifndef N\r\n#define N 8\r\n#endif\r\n#ifndef T\r\n#define T float\r\n#endif\r\n"
    "#ifndef GAIN\r\n#define GAIN 0.5f\r\n#endif\r\n#define TWICE(x) (2 * (x))\r\ntypedef T "
    "real;\r\n"
    "void k(real *y)\r\n{\r\nfor (int i = 0; i < TWICE(N); i++)\r\n"
    "#ifdef OTHER\r\ny[i] = 0;\r\n#else\r\ny[i] *= GAIN;\r\n#endif\r\n}\r\n";

static const char *const changes[] = {"", "-DN=9", "-DT=double", "-DGAIN=0.25f", "-DOTHER"};

START_TEST(the_assumptions_fail_once_a_macro_or_a_type_means_something_else)
{
    write_file("k.c", configurable);
    struct ir_function *function = parse_file("");
    struct text check = {0};
    text_add(&check, "#include \"k.c\"\n");
    for (size_t i = 0; i < function->assumptions.count; i++) {
        text_format(&check, "_Static_assert(%s, \"changed\");\n", function->assumptions.items[i]);
    }
    write_file("check.c", check.data);
    shell_expect(_i > 0, "cc -fsyntax-only %s check.c", changes[_i]);
    ck_assert(strings_contain(&function->reserved, "TWICE") &&
              strings_contain(&function->reserved, "real"));
    text_clear(&check);
    ir_function_free(function);
}
END_TEST

START_TEST(says_what_keeps_it_from_reading_a_function)
{
    write_file("k.cpp", "void k(float *y) { *y = 1; }\n");
    assert_contains(shell_expect(2, "tune-parse function k.cpp k").err,
                    "only from C, not from C++");
    write_file("k.c", "void other(void) { oops; }\nvoid k(float *y) { *y = 1; }\n");
    shell_expect(0, "tune-parse function k.c k -- -march=future -fno-such-flag");
    assert_contains(shell_expect(2, "tune-parse function k.c other").err,
                    "k.c:1: error: use of undeclared");
    assert_contains(shell_expect(2, "tune-parse function k.c absent").err, "k.c");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, reads_c_as_people_write_it_or_says_why_not, 0, COUNT_OF(readings));
    tcase_add_loop_test(tests, a_range_is_what_can_be_replaced, 0, COUNT_OF(ranges));
    tcase_add_test(tests, knows_extents_and_which_pointers_may_overlap);
    tcase_add_test(tests, a_subscript_is_a_polynomial);
    tcase_add_loop_test(tests, the_assumptions_fail_once_a_macro_or_a_type_means_something_else, 0,
                        COUNT_OF(changes));
    tcase_add_test(tests, says_what_keeps_it_from_reading_a_function);
}
