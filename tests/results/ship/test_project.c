// examples/project, as a user would configure, tune, build and run it, away from our tree.
#include "tests/support/shell.h"

// One small shape and two trials keep it quick.
static void copy_project(const char *folder)
{
    shell_expect(0,
                 "cp -r '" SOURCE_DIR "/examples/project' '%s' && cd '%s' && "
                 "sed -i 's/, {\"m\": 2048.*/],/' gemv.json && "
                 "sed -i 's/\\(TRIALS\\|trials\\) 8/\\1 2/' CMakeLists.txt Makefile",
                 folder, folder);
}

static const char *build(int status)
{
    return shell_expect(status,
                        "cmake --build 'b é' >out 2>&1; s=$?; tee /dev/stderr <out; exit $s")
        .out;
}

static void expect_right_answers(const char *folder)
{
    ck_assert_str_eq(shell_expect(0, "'%s/one-shape'", folder).out, "right\n");
    assert_contains(shell_expect(0, "'%s/any-shape' 101 37", folder).out, "\nright\n");
}

START_TEST(cmake_tunes_builds_and_follows_the_store_and_the_headers)
{
    copy_project("my project");
    shell_expect(0, "cd 'my project' && touch extra.h && sed -i '1i #include \"extra.h\"' gemv.c");
    shell_expect(0, "cmake -S 'my project' -B 'b é' -G Ninja -DCMAKE_PREFIX_PATH='" BUILD_DIR "'");
    shell_expect(0, "cmake --build 'b é' --target one-shape >&2");
    assert_contains(read_file("b é/tuned/one_shape_gemv_lookup.h"), "not tuned");

    shell_expect(0, "cmake --build 'b é' --target tune-gemv >&2");
    assert_contains(build(0), "Linking C executable one-shape");
    expect_right_answers("b é");
    assert_lacks(shell_expect(0, "'b é/any-shape'").out, "default");
    assert_contains(build(0), "no work to do");

    shell_expect(0, "echo '// changed' > 'my project/extra.h'");
    assert_contains(build(0), "has changed since it was tuned; keeping");
    assert_lacks(shell_expect(0, "'b é/any-shape'").out, "default");
}
END_TEST

START_TEST(cmake_finds_the_sources_of_a_linked_spec)
{
    copy_project("project");
    shell_expect(0, "mkdir kernels && cd project && mv gemv.json gemv.c plain.c ../kernels && "
                    "ln -s ../kernels/gemv.json . && "
                    "cmake -B b -G Ninja -DCMAKE_PREFIX_PATH='" BUILD_DIR "' && "
                    "cmake --build b --target one-shape >&2");
    ck_assert_str_eq(shell_expect(0, "project/b/one-shape").out, "right\n");
}
END_TEST

START_TEST(a_library_gets_the_sources_that_a_pattern_matches_and_no_harness)
{
    write_file("lib/k.c", "static void k(int *out) { *out = A; }\nint forty(void);\n"
                          "int answer(void) { int out; k(&out); return out + forty(); }");
    write_file("lib/deep/forty.c", "int forty(void) { return 40; }");
    write_file("lib/apart.c", "int apart(void) { return 0; }");
    write_file("lib/check.c", "int check(int *out) { return *out != A; }");
    write_file("main.c",
               "int answer(void), apart(void);\nint main(void) { return answer() + apart(); }");
    write_json("k.json", "{'source': ['lib/**/*.c', '!lib/apart.c'], 'entry': 'k', 'check': "
                         "'lib/check.c', 'knobs': {'A': [2]},"
                         "'args': [{'name': 'out', 'type': 'int', 'size': 1, 'role': 'out'}]}");
    write_file("CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.20)\nproject(p C)\nfind_package(Tune REQUIRED)\n"
               "add_library(mine SHARED lib/k.c lib/deep/forty.c lib/apart.c)\ntune_apply(mine "
               "SPEC k.json)\n"
               "add_executable(main main.c)\ntarget_link_libraries(main mine)\n");
    shell_expect(0,
                 "cmake -B b -G Ninja -DCMAKE_PREFIX_PATH='" BUILD_DIR "' && cmake --build b >&2");
    shell_expect(42, "b/main");
    ck_assert_str_eq(
        shell_expect(0, "nm -DP --defined-only b/libmine.so | cut -d' ' -f1 | xargs").out,
        "answer apart forty\n");
}
END_TEST

START_TEST(an_installed_package_may_move_and_be_strict)
{
    copy_project("project");
    shell_expect(0,
                 "for part in programs worker; do cmake --install '" BUILD_DIR "' --component $part"
                 " --prefix $PWD/first || exit 1; done; mv first moved");
    shell_expect(
        0, "cmake -S project -B 'b é' -G 'Unix Makefiles' -DCMAKE_PREFIX_PATH=$PWD/moved "
           "-DTUNE_STRICT=ON && sed -i 's/(gemv SPEC/(gemv SHARED SPEC/' project/CMakeLists.txt");
    assert_contains(build(2), "To tune it: tune run");
    shell_expect(0, "cmake --build 'b é' --target tune-gemv >&2");
    build(0);
    expect_right_answers("b é");
    assert_contains(shell_expect(0, "objdump -p 'b é/any-shape'").out, "libgemv.so");
}
END_TEST

START_TEST(the_makefile_tunes_and_builds)
{
    copy_project("project");
    shell_expect(0, "cd project && make tune && make && make -q any-shape one-shape");
    expect_right_answers("project");
    shell_expect(1, "cd project && touch -d '1 minute' tune.db && make -q any-shape");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, cmake_tunes_builds_and_follows_the_store_and_the_headers);
    tcase_add_test(tests, cmake_finds_the_sources_of_a_linked_spec);
    tcase_add_test(tests, a_library_gets_the_sources_that_a_pattern_matches_and_no_harness);
    tcase_add_test(tests, an_installed_package_may_move_and_be_strict);
    tcase_add_test(tests, the_makefile_tunes_and_builds);
}
