// Derived schedules build without warnings, and are right, with each compiler and kind of vectors.
#include "tests/support/nest_kinds.h"

#define STRICT \
    " -Wall -Werror -Wno-unused-variable -Wno-misleading-indentation -Wno-unknown-pragmas"

START_TEST(agree_under_clang)
{
    kind_check(&kinds[_i], 1, "clang -O2 -march=native" STRICT, NULL);
}
END_TEST

START_TEST(agree_with_avx2)
{
    kind_check(&kinds[_i], 1, "gcc -O3 -std=c11 -mavx2 -mfma" STRICT, NULL);
}
END_TEST

START_TEST(agree_with_neon)
{
    kind_check(&kinds[_i], 1, "aarch64-linux-gnu-gcc -O2" STRICT,
               "qemu-aarch64 -L /usr/aarch64-linux-gnu");
}
END_TEST

static bool works(const char *command)
{
    return system(command) == 0; // NOLINT(cert-env33-c)
}

void add_tests(TCase *tests)
{
    (void)tests;
    int count = (int)kind_count;
    tcase_add_loop_test(optional_tests("clang", works("command -v clang >/dev/null"), "clang"),
                        agree_under_clang, 0, count);
    tcase_add_loop_test(optional_tests("avx2", works("grep -qw avx2 /proc/cpuinfo"), "AVX2"),
                        agree_with_avx2, 0, count);
    tcase_add_loop_test(optional_tests("neon",
                                       works("command -v qemu-aarch64 >/dev/null && command -v "
                                             "aarch64-linux-gnu-gcc >/dev/null"),
                                       "a cross compiler and an emulator"),
                        agree_with_neon, 0, count);
}
