// The installed library, as a program outside the project uses it.
#include <pthread.h>

#include "results/lookup/library/tune.h"
#include "tests/results/lookup/fixture.h"

static void tune_usual_kernel(void)
{
    write_kernel("[1, 2, 4, 8, 16]", "");
    pretend_run((struct run){0}, "16=100 8=200");
}

// -1 if there is no answer.
static long long ask_for_t(struct tune_store *store, const char *shape, enum tune_match match)
{
    const struct tune_answer *answer = tune_lookup(store, "k", shape, NULL, match);
    long long value = tune_integer(answer, "T", -1);
    tune_answer_free(answer);
    return value;
}

START_TEST(answers_as_tune_best_does)
{
    tune_usual_kernel();
    struct tune_store *store = tune_open(NULL);
    const struct tune_answer *answer = tune_lookup(store, "k", "N=72", NULL, TUNE_NEAREST);
    const struct tune_answer *refusal = tune_lookup(store, "k", "N=72", NULL, TUNE_SAME_SHAPE);
    const struct tune_answer *mistake = tune_lookup(store, "k", "N:72", NULL, TUNE_EXACT);
    tune_close(store);
    ck_assert(answer->status == TUNE_OK && !answer->verified && answer->time_ns == 200);
    ck_assert_str_eq(answer->config, "{\"S\":[9,8],\"T\":8}");
    ck_assert_str_eq(answer->from_shape, "N=64");
    ck_assert_str_eq(tune_value(answer, "S_0"), "9");
    ck_assert_ptr_null(tune_value(answer, "S"));
    ck_assert(refusal->status == TUNE_NO_ANSWER && mistake->status == TUNE_BAD_INPUT);
    assert_contains(refusal->message, "never tuned");
    tune_answer_free(answer);
    tune_answer_free(refusal);
    tune_answer_free(mistake);
}
END_TEST

START_TEST(follows_a_store_that_appears_grows_and_is_replaced)
{
    struct tune_store *store = tune_open("tune.db");
    ck_assert_int_eq(ask_for_t(store, NULL, TUNE_EXACT), -1);
    tune_usual_kernel();
    ck_assert_int_eq(ask_for_t(store, "N=16", TUNE_NEAREST), 16);
    pretend_run((struct run){.shape = "N=8"}, "4=1");
    ck_assert_int_eq(ask_for_t(store, "N=16", TUNE_NEAREST), 4);
    pretend_run((struct run){.db = "new.db"}, "2=1");
    shell_expect(0, "mv new.db tune.db");
    ck_assert_int_eq(ask_for_t(store, "N=16", TUNE_NEAREST), 2);
    tune_close(store);
}
END_TEST

static void *count_wrong_answers(void *store)
{
    size_t *wrong = xcalloc(1, sizeof *wrong);
    for (int i = 0; i < 200; i++) {
        *wrong += ask_for_t(store, i % 2 ? "N=64" : "N=72", TUNE_NEAREST) != (i % 2 ? 16 : 8);
    }
    return wrong;
}

START_TEST(serves_many_threads_through_one_handle)
{
    tune_usual_kernel();
    struct tune_store *store = tune_open(NULL);
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_create(&threads[i], NULL, count_wrong_answers, store);
    }
    pretend_run((struct run){.shape = "N=4096"}, "1=1");
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *wrong;
        pthread_join(threads[i], &wrong);
        ck_assert_uint_eq(*(size_t *)until_test_ends(wrong), 0);
    }
    tune_close(store);
}
END_TEST

START_TEST(exports_only_its_own_names_and_links_no_networking)
{
    const char *library = BUILD_DIR "/lib/libtune.so";
    const char *exported = shell_expect(0, "nm -D --defined-only '%s'", library).out;
    assert_contains(exported, " tune_lookup");
    ck_assert_uint_eq(count_lines(exported), 18);
    const char *needed = shell_expect(0, "readelf -d '%s'", library).out;
    assert_lacks(needed, "libuv");
    assert_lacks(needed, "libnng");
}
END_TEST

START_TEST(installs_movably_with_pkg_config)
{
    write_file(
        "user.c",
        "#include <tune.h>\n"
        "int main(void) { return tune_lookup(tune_open(0), \"k\", 0, 0, TUNE_EXACT)->status; }\n");
    shell_expect(0,
                 "cmake --install '%s/results/lookup/library' --prefix here && mv here moved &&"
                 " export PKG_CONFIG_PATH=$(dirname $(find $PWD/moved -name tune.pc)) &&"
                 " cc -std=c99 -Wall -Wpedantic -Werror user.c $(pkg-config --cflags --libs tune)"
                 " -Wl,--allow-shlib-undefined && readelf -d a.out | grep -q libtune.so.0",
                 BUILD_DIR);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, answers_as_tune_best_does);
    tcase_add_test(tests, follows_a_store_that_appears_grows_and_is_replaced);
    tcase_add_test(tests, serves_many_threads_through_one_handle);
    tcase_add_test(tests, exports_only_its_own_names_and_links_no_networking);
    tcase_add_test(tests, installs_movably_with_pkg_config);
}
