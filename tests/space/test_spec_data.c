#include "tests/space/specs.h"

#include "base/file.h"

#define KERNEL "'source': 'k.c', 'knobs': {'T': [1]}, "
#define WITH_FILES(input, expected)                                                              \
    KERNEL "'args': [{'name': 'y', 'type': 'float', 'size': 6, 'role': 'inout', 'file': '" input \
           "', 'expected': '" expected "'}]"

// Writes `size` bytes of data, after a .npy header if there is a dictionary for one.
static void write_data(const char *path, const char *dictionary, size_t size)
{
    struct error err;
    struct text bytes = {0};
    if (dictionary) {
        text_add_bytes(&bytes, "\x93NUMPY\x01\x00\x76\x00", 10);
        text_format(&bytes, "%-117s\n", dictionary);
    }
    text_add_bytes(&bytes, until_test_ends(xcalloc(size, 1)), size);
    assert_ok(file_write(path, bytes.data, bytes.length, 0644, &err), err);
    text_clear(&bytes);
}

START_TEST(inputs_and_expected_outputs_come_from_raw_and_npy_files)
{
    write_data("in.bin", NULL, 24);
    write_data("out.npy", "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }", 24);
    struct loaded loaded = loaded_from(WITH_FILES("./in.bin", "out.npy"));
    const struct workload_arg *arg = &loaded.problem->workload.args[0];
    struct error err;
    struct digest input;
    struct digest expected;
    assert_ok(digest_of_file("in.bin", &input, &err) && digest_of_file("out.npy", &expected, &err),
              err);
    ck_assert(digest_equal(&arg->input.file, &input) && arg->input.offset == 0);
    ck_assert(digest_equal(&arg->expected.file, &expected) && arg->expected.offset == 128);
    ck_assert(!loaded.problem->workload.reference_is_candidate);
    loaded_clear(&loaded);
}
END_TEST

static const struct {
    const char *dictionary;
    size_t size;
    const char *message;
} bad_files[] = {
    {"{'descr': '<f8', 'fortran_order': False, 'shape': (6,), }", 48, "astype('float32')"},
    {"{'descr': '<i4', 'fortran_order': False, 'shape': (6,), }", 24, "it holds numpy's 'i4'"},
    {"{'descr': '>f4', 'fortran_order': False, 'shape': (6,), }", 24, "big-endian"},
    {"{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3), }", 24, "Fortran order"},
    {"{'descr': '<f4', 'fortran_order': False, 'shape': (7,), }", 28, "it holds 7 elements"},
    {"{'descr': '<f4', 'fortran_order': False, 'shape': (6,), }", 20, "it has 20 bytes of data"},
    {"{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (6,), }", 24, "plain numbers"},
    {"{'descr': '<f4', 'fortran_order': False, 'shape': (6,", 24, "damaged"},
    {NULL, 24, "not in .npy format"},
};

START_TEST(an_npy_file_that_does_not_match_its_arg_is_refused)
{
    write_data("in.npy", bad_files[_i].dictionary, bad_files[_i].size);
    const char *message = mistake_in(WITH_FILES("in.npy", "in.npy"));
    assert_contains(message, "args[0].file: 'in.npy': ");
    assert_contains(message, bad_files[_i].message);
}
END_TEST

START_TEST(a_raw_file_of_another_size_is_refused)
{
    write_data("in.bin", NULL, 24);
    write_data("out.bin", NULL, 48);
    assert_contains(mistake_in(WITH_FILES("in.bin", "out.bin")),
                    "args[0].expected: 'out.bin': it has 48 bytes of data, but 6 raw elements");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, inputs_and_expected_outputs_come_from_raw_and_npy_files);
    tcase_add_loop_test(tests, an_npy_file_that_does_not_match_its_arg_is_refused, 0,
                        COUNT_OF(bad_files));
    tcase_add_test(tests, a_raw_file_of_another_size_is_refused);
}
