// The Python package: the tests in python/ on the build folder's, and a wheel.
#include "base/file.h"
#include "tests/support/shell.h"

// With Debian's numpy, numba, torch and pyopencl, and what only PyPI has. ./dev makes it.
#define PYTHON SOURCE_DIR "/build/python/bin/python"

static const char *const modules[] = {"autotune", "examples", "run"};

START_TEST(passes_its_tests)
{
    struct ran ran =
        shell("PYTHONPATH='%s/python' PYTHONDONTWRITEBYTECODE=1 '%s' -m pytest -q -rs "
              "-p no:cacheprovider --tb=short --basetemp=t '%s/tests/full/python/test_%s.py' >said;"
              " status=$?; tail -c 3000 said; exit $status",
              BUILD_DIR, PYTHON, SOURCE_DIR, modules[_i]);
    ck_assert_msg(ran.status == 0, "%s", ran.out);
    assert_lacks(ran.out, "skipped");
}
END_TEST

// Only the C runtime comes from outside the package.
START_TEST(pip_installs_a_package_that_carries_its_programs_and_their_libraries)
{
    shell_expect(
        0,
        "PATH=\"$(dirname '%s'):$PATH\" '%s' -m pip install -q --no-deps --no-build-isolation "
        "--no-index --target site '%s' --config-settings=cmake.build-type=None "
        "--config-settings=build-dir='%s/wheel'",
        PYTHON, PYTHON, SOURCE_DIR, BUILD_DIR);
    shell_expect(0, "ls site/tune/py.typed site/tune/bin/tune-parse site/tune/licences/libnng* "
                    "site/tune/lib/clang/include/stddef.h");
    shell_expect(0, "ldd site/tune/bin/* site/tune/lib/libtune.so | grep '=>' >libraries");
    ck_assert_str_eq(
        shell("grep -vE '/site/tune/|lib(c|m|pthread|dl|rt|gcc_s|stdc\\+\\+)\\.so' libraries").out,
        "");
    const char *run = "PATH=/usr/bin:/bin PYTHONPATH=site";
    shell_expect(0, "%s '%s' '%s/examples/python/vector_add.py'", run, PYTHON, SOURCE_DIR);
    assert_contains(shell_expect(0, "%s site/bin/tune best vector_add --cflags", run).out,
                    "-DWIDTH=");
    shell_expect(0, "%s '%s' -c 'import tune, sqlite3; tune.best(\"vector_add\")'", run, PYTHON);
}
END_TEST

void add_tests(TCase *tests)
{
    (void)tests;
    TCase *group = optional_tests("package", file_exists(PYTHON), "./dev deps --full");
    tcase_add_loop_test(group, passes_its_tests, 0, COUNT_OF(modules));
    group = optional_tests("wheel", file_exists(PYTHON), "./dev deps --full");
    tcase_set_timeout(group, 800); // It builds the whole project.
    tcase_add_test(group, pip_installs_a_package_that_carries_its_programs_and_their_libraries);
}
