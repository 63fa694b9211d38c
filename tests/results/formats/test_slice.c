#include <math.h>
#include <stdio.h>

#include "base/rng.h"
#include "results/formats/decimal.h"
#include "results/formats/slice.h"
#include "tests/support/suite.h"

static const struct slice *scanned(const char *text)
{
    struct slices slices = {0};
    const char *stop;
    ck_assert_msg(slices_scan(&slices, text, &stop) && !*stop, "refused %s", text);
    return until_test_ends(slices.items);
}

static bool same_identity(const char *left, const char *right)
{
    struct text a = {0};
    struct text b = {0};
    slice_add_identity(&a, scanned(left));
    slice_add_identity(&b, scanned(right));
    bool same = a.length == b.length && memcmp(a.data, b.data, a.length) == 0;
    text_clear(&a);
    text_clear(&b);
    return same;
}

START_TEST(every_prefix_of_a_value_fails_at_its_end)
{
    const char *whole =
        "{\"a\": [1.5e-3, -Infinity, NaN, true, null], \"b\\u00e9\\n\": {\"c\": false}}";
    struct slices slices = {0};
    for (size_t length = 0; whole[length]; length++) {
        const char *prefix = until_test_ends(xstrndup(whole, length));
        const char *stop;
        ck_assert(!slices_scan(&slices, prefix, &stop));
        ck_assert_msg(stop == prefix + length, "stopped inside %s", prefix);
    }
    ck_assert(slice_is(slice_member(scanned(whole), "bé\n"), SLICE_OBJECT));
    slices_clear(&slices);
}
END_TEST

START_TEST(damage_fails_before_the_end)
{
    static const char *const damaged[] = {"[1,]",      "[01]",      "[1.]",  "{1:2}",
                                          "{\"a\" 1}", "[\"\\x\"]", "[tru]", "[\"a\nb\"]",
                                          "[1 2]",     "[+1]",      "[1}"};
    struct slices slices = {0};
    const char *stop;
    for (size_t i = 0; i < COUNT_OF(damaged); i++) {
        ck_assert_msg(!slices_scan(&slices, damaged[i], &stop) && *stop, "took %s", damaged[i]);
    }
    char *deep = until_test_ends(xcalloc(100001, 1));
    ck_assert(!slices_scan(&slices, memset(deep, '[', 100000), &stop) && *stop);
    slices_clear(&slices);
}
END_TEST

START_TEST(values_are_written_as_a_space_writes_them)
{
    struct text out = {0};
    slice_write(&out, scanned("[ 16.0, 1e2, 0.50, \"\\u00e9\\/\", {\"k\" : true} ]"));
    ck_assert_str_eq(out.data, "[16,100,0.5,\"é/\",{\"k\":true}]");
    text_clear(&out);
}
END_TEST

START_TEST(identity_ignores_spelling_and_nothing_else)
{
    ck_assert(same_identity("{\"a\":1,\"b\":[1e-05,\"é\"]}",
                            "{\"b\": [0.00001, \"\\u00e9\"], \"a\": 1.0}"));
    ck_assert(!same_identity("[9007199254740993]", "[9007199254740992]"));
    ck_assert(!same_identity("[0.3]", "[0.30000000000000004]"));
    ck_assert(!same_identity("[[1],2]", "[[1,2]]"));
    ck_assert(!same_identity("[1,2]", "[2,1]"));
    ck_assert(!same_identity("[1]", "[\"1\"]"));
}
END_TEST

START_TEST(decimals_round_as_strtod_does)
{
    struct rng rng = {7};
    for (int i = 0; i < 200000; i++) {
        char text[64];
        char shifted[80];
        double number = ldexp((double)(rng_next(&rng) >> 11), (int)rng_below(&rng, 80) - 90);
        int shift = 3 * (int)rng_below(&rng, 7) - 9;
        snprintf(text, sizeof text, "%.*f", (int)rng_below(&rng, 26), i & 1 ? number : -number);
        snprintf(shifted, sizeof shifted, "%se%d", text, shift);
        if (decimal_read(text, shift) != strtod(shifted, NULL)) {
            ck_abort_msg("misread %s", shifted);
        }
    }
    ck_assert(decimal_read("9007199254740993", 0) == 0x1p53);
    ck_assert(decimal_read("8.23", 6) == 8230000);
    ck_assert(decimal_read("2.5E-300,", 9) == 2.5e-291);
    ck_assert(isinf(decimal_read("1e99999999999999999999", 6)));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_prefix_of_a_value_fails_at_its_end);
    tcase_add_test(tests, damage_fails_before_the_end);
    tcase_add_test(tests, values_are_written_as_a_space_writes_them);
    tcase_add_test(tests, identity_ignores_spelling_and_nothing_else);
    tcase_add_test(tests, decimals_round_as_strtod_does);
}
