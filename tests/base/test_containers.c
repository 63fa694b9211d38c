#include "base/heap.h"
#include "base/map.h"
#include "base/rng.h"
#include "schema/records/shape.h"
#include "tests/support/shell.h"

START_TEST(a_map_agrees_with_an_array_under_random_changes)
{
    uint64_t expected[500] = {0};
    struct map map = {0};
    struct rng rng = {_i};
    for (uint64_t step = 1; step < 5000; step++) {
        uint16_t key = rng_below(&rng, COUNT_OF(expected));
        const union map_value *found = map_find(&map, &key, sizeof key);
        ck_assert_uint_eq(found ? found->number : 0, expected[key]);
        if (rng_below(&rng, 3) == 0) {
            ck_assert(map_remove(&map, &key, sizeof key) == (expected[key] != 0));
            expected[key] = 0;
        } else {
            map_put(&map, &key, sizeof key, NULL)->number = expected[key] = step;
        }
    }
    map_clear(&map, NULL);
}
END_TEST

START_TEST(a_shell_reads_quoted_words_back_unchanged)
{
    struct strings words = {0};
    const char *awkward[] = {"plain", "", "two words", "it's", "$HOME `id` \"x\" \\ *", "é;\t&"};
    for (size_t i = 0; i < COUNT_OF(awkward); i++) {
        strings_add(&words, awkward[i]);
    }
    const char *line = until_test_ends(strings_command_line(&words));
    strings_add(&words, "");
    ck_assert_str_eq(shell_expect(0, "printf '%%s|' %s", line).out,
                     until_test_ends(strings_join(&words, "|")));
    strings_clear(&words);
}
END_TEST

START_TEST(a_shape_has_one_form_however_it_was_typed)
{
    struct error err;
    struct shape shape = {0};
    assert_ok(shape_parse(&shape, " N = 2, M=1,N=3,", &err), err);
    ck_assert_str_eq(until_test_ends(shape_json(&shape)), "{\"M\":1,\"N\":3}");
    ck_assert(!shape_parse(&shape, "M=1.5", &err));
    ck_assert(!shape_parse(&shape, "M=99999999999999999999", &err));
    ck_assert(!shape_parse(&shape, "64x64", &err));
    shape_clear(&shape);
}
END_TEST

static bool has_odd_tie(void *owner, const void *context)
{
    (void)context;
    return ((const struct heap_node *)owner)->tie % 2;
}

START_TEST(a_heap_agrees_with_an_array_under_random_changes)
{
    struct heap_node nodes[50] = {0};
    struct heap heap = {0};
    struct rng rng = {_i};
    for (int step = 0; step < 2000; step++) {
        size_t at = rng_below(&rng, COUNT_OF(nodes));
        nodes[at].owner = &nodes[at];
        if (rng_below(&rng, 2)) {
            heap_put(&heap, &nodes[at], (double)rng_below(&rng, 20), at);
        } else {
            heap_remove(&heap, &nodes[at]);
        }
        const struct heap_node *least = NULL;
        for (size_t i = 1; i < COUNT_OF(nodes); i += 2) {
            least = nodes[i].place && (!least || nodes[i].key < least->key) ? &nodes[i] : least;
        }
        ck_assert_ptr_eq(heap_first(&heap, has_odd_tie, NULL), least);
    }
    heap_clear(&heap);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_heap_agrees_with_an_array_under_random_changes, 0, 3);
    tcase_add_loop_test(tests, a_map_agrees_with_an_array_under_random_changes, 0, 3);
    tcase_add_test(tests, a_shell_reads_quoted_words_back_unchanged);
    tcase_add_test(tests, a_shape_has_one_form_however_it_was_typed);
}
