#include "tests/space/specs.h"

#include "base/file.h"
#include "tests/support/shell.h"

// Every file here is part of the kernel.
static const char *const project[][2] = {
    {"p/app/k.c",
     "\xef\xbb\xbf#include \"own.h\"\r\n  #  include <lib/deep.h>\r\n#include <stdio.h>\r\n"
     "#define CHOSEN \"chosen.h\"\n#include CHOSEN\nint use = T;\n"},
    {"p/app/own.h", "#include \"../common/up.h\"\n#include \"own.h\"\n"},
    {"p/common/up.h", "#include /* why */ \\\n \"../app/own.h\"\n#include \"flagged.h\"\n"},
    {"p/app/inc/lib/deep.h", "#include \"sibling.h\"\n"},
    {"p/app/inc/lib/sibling.h", ""},
    {"p/app/chosen.h", "// chosen\n"},
    {"p/third party/flagged.h", "// flagged\n"},
    {"p/app/forced.h", "// forced\n"},
    {"p/app/more.c", "// more\n"},
    {"p/app/naive.c", "#include \"naive.h\"\n"},
    {"p/app/naive.h", "// naive\n"},
    {"p/app/setup.c", "// setup\n"},
    {"p/app/libs/libfirst.so", "first"},
    {"p/app/libs/libsecond.so", "second"},
    {"p/app/libs/libstatic.a", "static"},
    {"p/app/link.map", "map"},
    {"p/app/gen.py", "print(\"#include \\\"emitted.h\\\"\")\n"},
    {"p/app/emitted.h", "// emitted\n"},
    {"p/app/loop.in", "template"},
    {"p/app/rules/a/b.txt", "rule"},
    {"p/app/in.bin", "1234"},
};

static const char whole_spec[] =
    "{'source': ['k.c', 'more.c'], 'include': ['inc', 'unused'], 'reference': 'naive.c',"
    " 'flags': ['-I', '../third party', '-include', 'forced.h', '-Llibs', "
    "'-Wl,--version-script=link.map'],"
    " 'libraries': ['libs/libfirst.so', 'second', 'static', 'm'], 'setup': 'setup.c',"
    " 'generate': ['/bin/sh', 'gen.py', '--template=loop.in'], 'depends': ['rules/'],"
    " 'shapes': 'shapes.csv', 'knobs': {'T': [1]},"
    " 'args': [{'name': 'y', 'type': 'int', 'size': 1, 'role': 'inout', 'file': 'in.bin'}]}";

static void write_project(void)
{
    for (size_t i = 0; i < COUNT_OF(project); i++) {
        write_file(project[i][0], project[i][1]);
    }
    write_json("p/app/k.json", whole_spec);
    write_file("p/app/shapes.csv", "N\n8\n");
    write_file("p/app/unused/other.h", "");
}

static const char *version_at(const char *path)
{
    struct loaded loaded = loaded_file(path);
    char *version = xstrdup(digest_hex(&loaded.manifest.version).text);
    loaded_clear(&loaded);
    return until_test_ends(version);
}

START_TEST(editing_any_file_of_the_kernel_changes_its_version)
{
    write_project();
    const char *before = version_at("p/app/k.json");
    write_file(project[_i][0], "edit");
    ck_assert_str_ne(version_at("p/app/k.json"), before);
}
END_TEST

START_TEST(other_files_leave_the_version_alone)
{
    write_project();
    const char *before = version_at("p/app/k.json");
    write_file("p/app/shapes.csv", "N\n16\n");
    write_file("p/app/unused/other.h", "edit");
    write_file("p/app/rules/__pycache__/b.pyc", "");
    write_file("p/app/rules/.b.txt.swp", "");
    write_file("p/app/rules/tune.db", "");
    ck_assert_str_eq(version_at("p/app/k.json"), before);
}
END_TEST

START_TEST(a_copy_of_the_manifest_alone_has_the_same_version)
{
    write_project();
    struct loaded loaded = loaded_file("p/app/k.json");
    // The others are shapes.csv, and own.h by its second name.
    ck_assert_uint_eq(loaded.manifest.file_count, COUNT_OF(project) + 2);
    ck_assert_uint_eq(loaded.manifest.warnings.count, 0);
    write_json("far/away/k.json", whole_spec);
    for (size_t i = 0; i < loaded.manifest.file_count; i++) {
        const char *path = loaded.manifest.files[i].path;
        write_file(until_test_ends(path_join("far/away", path)),
                   read_file(until_test_ends(path_join("p/app", path))));
    }
    ck_assert(strcmp(version_at("far/away/k.json"), digest_hex(&loaded.manifest.version).text) ==
              0);
    loaded_clear(&loaded);
}
END_TEST

START_TEST(shared_libraries_load_after_those_that_they_need)
{
    write_project();
    struct loaded loaded = loaded_file("p/app/k.json");
    const struct workload *workload = &loaded.problem->workload;
    const struct digest order[] = {digest_of("second", 6), digest_of("first", 5)};
    ck_assert_uint_eq(workload->library_count, 2);
    ck_assert_mem_eq(workload->libraries, order, sizeof order);
    loaded_clear(&loaded);
}
END_TEST

START_TEST(a_header_above_a_linked_folder_is_the_one_that_the_compiler_reads)
{
    write_file("k.c", "#include \"link/a.h\"\n");
    write_file("real/sub/a.h", "#include \"../b.h\"\n");
    write_file("real/b.h", "");
    shell_expect(0, "ln -s real/sub link");
    write_json("k.json", "{'source': 'k.c', 'knobs': {'T': [1]}, " ONE_OUTPUT "}");
    const char *before = version_at("k.json");
    write_file("real/b.h", "edit");
    ck_assert_str_ne(version_at("k.json"), before);
}
END_TEST

#define PLAIN "'source': 'k.c', 'shape': {'N': 8}, 'knobs': {'T': [1, 2]}, "
#define OUTPUT(members) "'args': [{'name': 'y', 'role': 'inout', " members "}]"
#define USUAL "'type': 'float', 'size': '2 * N'"

static const struct {
    bool same;
    const char *members;
} variants[] = {
    {true, OUTPUT("'size': '2*N', 'type': 'float32'") ",\n'knobs': {'U': [4]}, 'shape': {'N': 9}, "
                                                      "'source': ['./k.c']"},
    {true, PLAIN OUTPUT(USUAL) ", 'constraints': ['T > 1'], 'default': {'T': 2}"},
    {true,
     PLAIN OUTPUT(USUAL) ", 'timeout': 1, 'build_timeout': 1, 'flops': 'N', 'shapes': [{'N': 1}]"},
    {true, PLAIN OUTPUT(USUAL ", 'partial': false") ", 'cache': 'hot', 'entry': 'k', 'flags': []"},
    {false, PLAIN OUTPUT(USUAL) ", 'entry': 'other'"},
    {false, PLAIN OUTPUT(USUAL) ", 'flags': ['-O2']"},
    {false, PLAIN OUTPUT(USUAL) ", 'libraries': ['m']"},
    {false, PLAIN OUTPUT(USUAL) ", 'macro_prefix': 'P_'"},
    {false, PLAIN OUTPUT(USUAL) ", 'threads': 2"},
    {false, PLAIN OUTPUT(USUAL) ", 'cache': 'cold'"},
    {false, PLAIN OUTPUT(USUAL) ", 'reference': 'k.c'"},
    {false, PLAIN OUTPUT(USUAL) ", 'generate': ['m4']"},
    {false, PLAIN OUTPUT("'type': 'double', 'size': '2 * N'")},
    {false, PLAIN OUTPUT("'type': 'float', 'size': '3 * N'")},
    {false, PLAIN OUTPUT(USUAL ", 'range': [0, 1]")},
    {false, PLAIN OUTPUT(USUAL ", 'fill': 0")},
    {false, PLAIN OUTPUT(USUAL ", 'rtol': 0")},
    {false, PLAIN OUTPUT(USUAL ", 'atol': 0")},
    {false, PLAIN OUTPUT(USUAL ", 'partial': true")},
};

START_TEST(the_version_follows_only_what_can_change_a_result)
{
    struct loaded plain = loaded_from(PLAIN OUTPUT(USUAL));
    struct loaded variant = loaded_from(variants[_i].members);
    ck_assert(digest_equal(&plain.manifest.version, &variant.manifest.version) ==
              variants[_i].same);
    loaded_clear(&plain);
    loaded_clear(&variant);
}
END_TEST

START_TEST(depending_on_the_whole_folder_leaves_the_spec_out_of_the_version)
{
    struct loaded plain = loaded_from(PLAIN OUTPUT(USUAL) ", 'depends': '.'");
    struct loaded relaid = loaded_from("'depends': ['./'],\n" PLAIN OUTPUT(USUAL));
    ck_assert(digest_equal(&plain.manifest.version, &relaid.manifest.version));
    loaded_clear(&plain);
    loaded_clear(&relaid);
}
END_TEST

static const struct {
    const char *source;
    const char *members;
    const char *warning;
} warnings[] = {
    {"int TT; // T\n", "", "knobs.T: no source mentions T"},
    {"int a = T;\n", ", 'macro_prefix': 'P_'", "no source mentions P_T"},
    {"#define T 4\n", "", "put it inside #ifndef T"},
    {"int a = T;\n#include HEADER\n", "", "k.c names a header through a macro"},
    {"int a = T;\n#include \"a.h\"\n", ", 'include': 'gone'", "there is no folder 'gone'"},
    {"#ifndef T\n#define T 4\n#endif\n", "", NULL},
    {"#define LEVEL(i) T_##i\n", "", NULL},
    {"", ", 'threads': 'T'", NULL},
    {"", ", 'threads': '8 // T'", NULL},
    {"", ", 'flags': ['-O{T}']", NULL},
};

START_TEST(a_knob_that_would_change_nothing_gets_a_warning)
{
    write_file("k.c", warnings[_i].source);
    struct loaded loaded =
        loaded_from(until_test_ends(xformat(PLAIN ONE_OUTPUT "%s", warnings[_i].members)));
    ck_assert_uint_eq(loaded.manifest.warnings.count, warnings[_i].warning != NULL);
    if (warnings[_i].warning) {
        assert_contains(loaded.manifest.warnings.items[0], warnings[_i].warning);
    }
    loaded_clear(&loaded);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, editing_any_file_of_the_kernel_changes_its_version, 0,
                        COUNT_OF(project));
    tcase_add_test(tests, other_files_leave_the_version_alone);
    tcase_add_test(tests, a_copy_of_the_manifest_alone_has_the_same_version);
    tcase_add_test(tests, shared_libraries_load_after_those_that_they_need);
    tcase_add_test(tests, a_header_above_a_linked_folder_is_the_one_that_the_compiler_reads);
    tcase_add_loop_test(tests, the_version_follows_only_what_can_change_a_result, 0,
                        COUNT_OF(variants));
    tcase_add_test(tests, depending_on_the_whole_folder_leaves_the_spec_out_of_the_version);
    tcase_add_loop_test(tests, a_knob_that_would_change_nothing_gets_a_warning, 0,
                        COUNT_OF(warnings));
}
