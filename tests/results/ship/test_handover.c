// Flags, headers, objects and CMake deliver what was measured.
#include "tests/support/shipping.h"

#define OUT "{'name': 'out', 'type': 'int', 'size': 1, 'role': 'out'}"

static void write_kernel(const char *source, const char *members, const char *config)
{
    write_file("k.c", source);
    write_json("k.json",
               until_test_ends(xformat("{'source': 'k.c', 'shape': {'n': 1}, %s}", members)));
    record_trial(NULL, "n=1", config, 10);
}

static void write_main(const char *declaration, const char *call)
{
    write_file("main.c", until_test_ends(
                             xformat("#include <stdio.h>\n%s;\n"
                                     "int main(void) { int out = 0; %s; printf(\"%%d\", out); }\n",
                                     declaration, call)));
}

static void write_project(const char *lines)
{
    write_file("CMakeLists.txt",
               until_test_ends(xformat("cmake_minimum_required(VERSION 3.20)\n"
                                       "project(p C)\nfind_package(Tune REQUIRED)\n%s",
                                       lines)));
}

static const char *cmake_build(int status, const char *options)
{
    return shell_expect(status,
                        "rm -rf b && cmake -B b -G Ninja -DTune_DIR='" BUILD_DIR "' %s >&2 && "
                        "cmake --build b >&2",
                        options)
        .err;
}

static void write_threaded_kernel(void)
{
    write_kernel("#include <omp.h>\n"
                 "void k(int *out, int block) { *out = 10 * block + omp_get_max_threads(); }\n",
                 "'knobs': {'block': [1, 5], 'T': [1, 3]}, 'threads': 'T', 'args': [" OUT ","
                 "{'name': 'block', 'type': 'int', 'value': 'block'}]",
                 "{\"T\":3,\"block\":5}");
}

START_TEST(macros_carry_the_threads_and_the_knobs_that_are_passed)
{
    write_threaded_kernel();
    struct ran ran = shell_expect(0, "tune best k.json --cflags");
    ck_assert_str_eq(ran.out, "-fopenmp -DT=3 -Dn=1 -DTUNE_block=5 -DTUNE_NUM_THREADS=3\n");
    assert_contains(ran.err, "omp_set_num_threads(3)");
    assert_contains(ran.err, "block=5");
    assert_contains(ran.err, "measured with -O3");
    assert_contains(shell_expect(0, "tune emit k.json").out,
                    "#define TUNE_block 5\n#define TUNE_NUM_THREADS 3\n");
}
END_TEST

START_TEST(an_object_sets_the_threads_and_the_knobs_that_are_passed)
{
    write_threaded_kernel();
    write_main("void k(int *, int)", "k(&out, 1)");
    shell_expect(0, "tune emit k.json --object k.o --link-flags k.link && cc main.c k.o @k.link");
    ck_assert_str_eq(shell_expect(0, "OMP_NUM_THREADS=7 ./a.out").out, "53");
}
END_TEST

START_TEST(the_line_of_flags_needs_no_quotes_for_spaces)
{
    write_kernel(
        "void k(int *out) { *out = 100 * A + 10 * B + sizeof(TYPE); }\n",
        "'flags': ['--param', 'max-unroll-times=2', '{F}', '--param', 'max-unrolled-insns={U}'],"
        "'knobs': {'F': ['-DA=1 -DB=2 --param max-unroll-times=4'], 'U': [9],"
        "'TYPE': ['unsigned short']}, 'args': [" OUT "]",
        "{\"F\":\"-DA=1 -DB=2 --param max-unroll-times=4\",\"TYPE\":\"unsigned short\",\"U\":9}");
    write_main("void k(int *)", "k(&out)");
    const char *line = _i ? "eval cc" : "cc";
    ck_assert_str_eq(
        shell_expect(0, "%s $(tune best k.json --cflags) k.c main.c && ./a.out", line).out, "122");
}
END_TEST

static const char *const guarded[] = {"tune build k.json --output k.a && cc main.c k.a",
                                      "tune emit k.json --object k.o && cc main.c k.o"};

START_TEST(an_integer_that_was_given_as_a_literal_must_have_that_value)
{
    write_kernel("void k(int *out, int count) { *out = count; }\n",
                 "'knobs': {'A': [1]}, 'args': [" OUT
                 ", {'name': 'count', 'type': 'int', 'value': -12}]",
                 "{\"A\":1}");
    write_main("void k(int *, int)", "k(&out, -12); k(&out, 13)");
    shell_expect(0, "%s", guarded[_i]);
    assert_contains(shell_expect(134, "./a.out").err,
                    "k(count=13): it was verified only with count=-12");
    assert_contains(shell_expect(0, "tune best k.json --cflags").err, "the argument count is -12");
}
END_TEST

// Each digit shows one way in which a build's flags could reach the kernel.
static void write_sensitive_kernel(void)
{
    write_kernel("void k(int *out) {\n  *out = 1 + 10 * (sizeof(enum {A}) != 4);\n"
                 "#ifdef __FAST_MATH__\n  *out += 100;\n#endif\n"
                 "#if defined NDEBUG || defined _OPENMP\n  *out += 1000;\n#endif\n"
                 "#ifdef OWN\n  *out += 10000;\n#endif\n}\n",
                 "'knobs': {'B': [1]}, 'args': [" OUT "]", "{\"B\":1}");
    write_main("void k(int *)", "k(&out)");
}

START_TEST(a_file_of_flags_undoes_the_usual_ones_before_it)
{
    write_sensitive_kernel();
    shell_expect(0,
                 "tune emit k.json --output t.h --flags t.flags && cc -Werror -Ofast -ffast-math "
                 "-fshort-enums -fopenmp -DNDEBUG -flto @t.flags -include t.h -c k.c");
    ck_assert_str_eq(shell_expect(0, "cc main.c k.o && ./a.out").out, "1");
}
END_TEST

START_TEST(no_flag_of_a_cmake_target_reaches_the_kernel)
{
    write_sensitive_kernel();
    write_project("add_library(options INTERFACE)\n"
                  "target_compile_options(options INTERFACE -ffast-math)\n"
                  "add_executable(direct main.c)\n"
                  "target_link_libraries(direct PRIVATE options)\n"
                  "target_compile_definitions(direct PRIVATE OWN)\n"
                  "tune_apply(direct SPEC k.json STRICT)\n"
                  "target_sources(direct PRIVATE k.c)\n"
                  "foreach(type STATIC SHARED OBJECT)\n"
                  "  add_library(k${type} ${type})\n"
                  "  tune_apply(k${type} SPEC k.json STRICT)\n"
                  "  add_executable(${type}-user main.c)\n"
                  "  target_link_libraries(${type}-user k${type})\n"
                  "endforeach()\n");
    cmake_build(0, "-DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS=-fshort-enums "
                   "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON");
    ck_assert_str_eq(
        shell_expect(0, "b/direct && b/STATIC-user && b/SHARED-user && b/OBJECT-user").out, "1111");
}
END_TEST

// With this compiler, only B=1 is right.
static void write_other_compiler(void)
{
    write_file("other", "#!/bin/sh\n[ \"$1\" = --version ] && echo 'Other 1.0' && exit\n"
                        "exec cc -DOTHER \"$@\"\n");
    write_kernel("void k(int *out) {\n  *out = 1;\n#ifdef OTHER\n  *out = B;\n#endif\n}\n",
                 "'knobs': {'B': [1, 2]}, 'args': [" OUT "]", "{\"B\":2}");
    record_trial(NULL, "n=1", "{\"B\":1}", 20);
    write_main("void k(int *)", "k(&out)");
    shell_expect(0, "chmod +x other");
}

START_TEST(another_compiler_is_refused_if_strict_and_else_verified)
{
    write_other_compiler();
    write_project("add_executable(app main.c)\ntune_apply(app SPEC k.json)\n");
    const char *said = cmake_build(1, "-DCMAKE_C_COMPILER=$PWD/other -DTUNE_STRICT=ON");
    assert_contains(said, "would be built with Other 1.0");
    assert_contains(said, text_at(json_line(shell("tune best k.json --json").out, 0), "compiler"));
    assert_contains(cmake_build(0, "-DCMAKE_C_COMPILER=$PWD/other"), "B=2 fails the audit");
    ck_assert_str_eq(shell_expect(0, "b/app").out, "1");
}
END_TEST

START_TEST(a_strict_library_refuses_another_compiler)
{
    write_other_compiler();
    shell_expect(0, "sed -i 's|\"source\"|\"compiler\": \"./other\", &|' k.json");
    assert_contains(shell_expect(3, "tune build k.json --output libk.a --strict").err,
                    "would be built with Other 1.0");
}
END_TEST

static const char *const header_paths[] = {"CPATH", "C_INCLUDE_PATH"};

START_TEST(the_environment_gives_the_compiler_no_headers)
{
    shell_expect(0, "mkdir far && echo '#define FAR 3' > far/far.h");
    write_kernel("#include <far.h>\nvoid k(int *out) { *out = FAR; }\n",
                 "'knobs': {'B': [1]}, 'args': [" OUT "]", "{\"B\":1}");
    struct ran ran = shell_expect(1, "%s=$PWD/far tune try k.json", header_paths[_i]);
    assert_contains(ran.out, "is ignored: list its folders");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, macros_carry_the_threads_and_the_knobs_that_are_passed);
    tcase_add_test(tests, an_object_sets_the_threads_and_the_knobs_that_are_passed);
    tcase_add_loop_test(tests, the_line_of_flags_needs_no_quotes_for_spaces, 0, 2);
    tcase_add_loop_test(tests, an_integer_that_was_given_as_a_literal_must_have_that_value, 0,
                        COUNT_OF(guarded));
    tcase_add_test(tests, a_file_of_flags_undoes_the_usual_ones_before_it);
    tcase_add_test(tests, no_flag_of_a_cmake_target_reaches_the_kernel);
    tcase_add_test(tests, another_compiler_is_refused_if_strict_and_else_verified);
    tcase_add_test(tests, a_strict_library_refuses_another_compiler);
    tcase_add_loop_test(tests, the_environment_gives_the_compiler_no_headers, 0,
                        COUNT_OF(header_paths));
}
