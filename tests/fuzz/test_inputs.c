// Runs each fuzz target on its seeds, and on the inputs that once broke it.
#include <glob.h>

#include "base/file.h"
#include "tests/fuzz/targets.h"
#include "tests/support/suite.h"

static const struct {
    const char *name;
    void (*run)(const char *data, size_t size);
} targets[] = {
    {"expression", fuzz_expression},
    {"results", fuzz_results},
    {"spec", fuzz_spec},
    {"wire", fuzz_wire},
};

START_TEST(no_kept_input_breaks_its_parser)
{
    glob_t found;
    const char *pattern =
        until_test_ends(xformat(SOURCE_DIR "/tests/fuzz/inputs/%s/*", targets[_i].name));
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct error err;
        struct text input = {0};
        assert_ok(file_read(found.gl_pathv[i], 1 << 20, &input, &err), err);
        targets[_i].run(input.data, input.length);
        text_clear(&input);
    }
    globfree(&found);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_kept_input_breaks_its_parser, 0, COUNT_OF(targets));
}
