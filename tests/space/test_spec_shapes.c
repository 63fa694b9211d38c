#include "tests/space/specs.h"

#define KERNEL "'source': 'k.c', 'knobs': {'T': [1]}, 'shape': {'M': 1, 'N': 2}, " ONE_OUTPUT ", "
#define FROM_TABLE KERNEL "'shapes': 'shapes.csv'"

static const char *describe(const struct spec_shape *shapes, size_t count)
{
    struct text text = {0};
    for (size_t i = 0; i < count; i++) {
        char *shape = until_test_ends(shape_text(&shapes[i].shape));
        text_format(&text, "%s%s x%g", i ? "; " : "", shape, shapes[i].weight);
    }
    return until_test_ends(text_take(&text));
}

static const char *shapes_in(const char *members)
{
    struct loaded loaded = loaded_from(members);
    const char *text = describe(loaded.spec->shapes, loaded.spec->shape_count);
    loaded_clear(&loaded);
    return text;
}

START_TEST(listed_shapes_lie_over_the_shape_and_repeats_add_up)
{
    ck_assert_str_eq(shapes_in(KERNEL "'shapes': [{'M': 8, 'weight': 2}, {'N': 4}, {'M': 8},"
                                      "{'M': 9, 'weight': 0}]"),
                     "M=8,N=2 x3; M=1,N=4 x1");
}
END_TEST

static const char *const tables[] = {
    "M,N,weight\n64,1024,0.5\n8,16,2\n",
    "\xef\xbb\xbfM,N,Weight\r\n64,1024,0.5\r\n8,16,2",
    "Op,M,N,weight,My remarks\nconv1,64,1024,0.5,\nfc,8,16,2,slow\nTotal,72,1040,2.5,\n",
    "M,N,weight\r64,1024,0.5\r8,16,2\r",
    "M;N;weight\n64;1024;0,5\n8;16;2\n",
    "sep=;\nM;N;weight\n64;1024;0,5\n8;16;2\n",
    "M\tN\tweight\n64\t1024\t0,5\n8\t16\t2\n",
    "\"M\",\"N\",\"weight\"\n\"64\",\"1024\",\"0,5\"\n\"8\",\"16\",\"2\"\n",
    " m , n , WEIGHT \n 64 , 1024\xc2\xa0, 50% \n\n8,16,200 %\n\n",
    "Our shapes,,,\n,,,\nM,N,weight,\n64.0,1.024E+03,.5,\n,,,\n8,16,2,\n",
    "# 2 runs, mean\n,layer,M,N,weight\n0,\"a; 1, \"\"b\"\"\",64,1024,0.5\n1,fc,8,16,2\n",
};

START_TEST(a_table_reads_alike_however_it_was_saved)
{
    write_file("shapes.csv", tables[_i]);
    ck_assert_str_eq(shapes_in(FROM_TABLE), "M=64,N=1024 x0.5; M=8,N=16 x2");
}
END_TEST

static const struct {
    const char *table;
    const char *message;
} bad_tables[] = {
    {"M,N\n8,8\n8,\"1,024\"\n", "'shapes.csv', line 3: column N: '1,024' is ambiguous"},
    {"M;N\n8;1.000\n", "column N: '1.000' is ambiguous"},
    {"M,N\n8,1,024\n", "line 2: there are more cells than the 2 headings"},
    {"M,N\n8,2.5\n", "column N: expected a whole number, found '2.5'"},
    {"M,N\n8\n", "column N: expected a whole number, found ''"},
    {"M,N\nbig,huge\n8,8\n", "\"shape\" has no variable 'big'"},
    {"M,wieght\n8,8\n", "did you mean 'weight'?"},
    {"M,weight\n8,-1\n", "a weight is from 0"},
    {"M,m\n8,8\n", "two columns are headed 'M'"},
    {"8,8\n", "headings"},
    {"M,N\n", "there is no row of numbers"},
};

START_TEST(a_doubtful_table_is_refused_with_its_line)
{
    write_file("shapes.csv", bad_tables[_i].table);
    assert_contains(mistake_in(FROM_TABLE), bad_tables[_i].message);
}
END_TEST

START_TEST(listed_shapes_must_have_the_same_variables)
{
    assert_contains(mistake_in("'shapes': [{'M': 8, 'N': 8}, {'M': 4}]"),
                    "shapes[1]: this shape lacks the variable 'N'");
    assert_contains(mistake_in(KERNEL "'shapes': [{'M': 8, 'wieght': 2}]"),
                    "did you mean 'weight'?");
    assert_contains(mistake_in(KERNEL "'shapes': [{'M': 'big'}]"), "shapes[0].M: expected a whole");
    assert_contains(mistake_in(KERNEL "'shapes': []"), "shapes: there is no shape");
}
END_TEST

START_TEST(the_document_can_be_read_again_without_the_table)
{
    write_file("shapes.csv", tables[0]);
    struct loaded loaded = loaded_from(FROM_TABLE);
    struct error err;
    struct spec *again = spec_new(cJSON_Duplicate(loaded.spec->document, true), "far/k.json", &err);
    assert_ok(again, err);
    ck_assert_str_eq(describe(again->shapes, again->shape_count), "M=64,N=1024 x1");
    spec_free(again);
    loaded_clear(&loaded);
}
END_TEST

START_TEST(chosen_shapes_lie_over_the_first_and_name_only_its_variables)
{
    struct loaded loaded = loaded_from(KERNEL "'shapes': [{'M': 8, 'weight': 2}, {'M': 4}]");
    struct error err;
    struct strings texts = {0};
    struct spec_shape *shapes;
    size_t count;
    assert_ok(spec_choose_shapes(loaded.spec, &texts, &shapes, &count, &err), err);
    ck_assert_str_eq(describe(shapes, count), "M=8,N=2 x2; M=4,N=2 x1");
    spec_shapes_free(shapes, count);

    strings_add(&texts, "N=64");
    assert_ok(spec_choose_shapes(loaded.spec, &texts, &shapes, &count, &err), err);
    ck_assert_str_eq(describe(shapes, count), "M=8,N=64 x1");
    spec_shapes_free(shapes, count);

    strings_add(&texts, "n=64");
    ck_assert(!spec_choose_shapes(loaded.spec, &texts, &shapes, &count, &err));
    assert_contains(err.message, "no shape variable 'n'; did you mean 'N'?");
    strings_clear(&texts);
    loaded_clear(&loaded);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, listed_shapes_lie_over_the_shape_and_repeats_add_up);
    tcase_add_loop_test(tests, a_table_reads_alike_however_it_was_saved, 0, COUNT_OF(tables));
    tcase_add_loop_test(tests, a_doubtful_table_is_refused_with_its_line, 0, COUNT_OF(bad_tables));
    tcase_add_test(tests, listed_shapes_must_have_the_same_variables);
    tcase_add_test(tests, the_document_can_be_read_again_without_the_table);
    tcase_add_test(tests, chosen_shapes_lie_over_the_first_and_name_only_its_variables);
}
