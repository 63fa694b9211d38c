#include "tests/support/suite.h"

#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/sandbox/landlock.h"

enum {
    EXIT_SKIPPED = 77 // As tests/CMakeLists.txt tells CTest.
};

static struct strings kept;

// `PROGRAM NAME` runs one optional group, and `PROGRAM --without NAME...` all else.
static struct {
    struct strings names;
    bool is_without;
    Suite *suite;
    bool has_skipped;
} selection;

void *until_test_ends(void *memory)
{
    strings_add_owned(&kept, memory);
    return memory;
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line)
{
    ck_assert_msg((text && strstr(text, part)) == wanted, "%s:%d: '%s' is %s:\n%.3000s", file, line,
                  part, wanted ? "missing from" : "in", text ? text : "(null)");
}

void write_file(const char *path, const char *contents)
{
    struct error err;
    assert_ok(folder_make(until_test_ends(path_folder(path)), 0755, &err), err);
    assert_ok(file_write(path, contents, strlen(contents), 0644, &err), err);
}

void write_json(const char *path, const char *contents)
{
    char *json = until_test_ends(xstrdup(contents));
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    write_file(path, json);
}

const char *read_file(const char *path)
{
    struct error err;
    struct text text = {0};
    assert_ok(file_read(path, 1 << 28, &text, &err), err);
    return until_test_ends(text_take(&text));
}

const char *absolute_path(const char *name)
{
    return until_test_ends(path_join(until_test_ends(get_current_dir_name()), name));
}

const char *kernel_flag(void)
{
    int abi = landlock_abi();
    return abi == 0 ? "--unconfined" : abi < LANDLOCK_ABI_WITH_SIGNALS ? "--partly-confined" : "";
}

// Puts scripts on the PATH that give a farm's programs that flag.
static bool wrap_farm_programs(void)
{
    static const char *const programs[] = {"tune-server", "tune-worker"};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(programs); i++) {
        const char *script = until_test_ends(
            xformat("#!/bin/sh\ncase \"$*\" in *confined*) ;; *) set -- %s \"$@\" ;; esac\n"
                    "exec '" BUILD_DIR "/bin/%s' \"$@\"\n",
                    kernel_flag(), programs[i]));
        ok = file_write(programs[i], script, strlen(script), 0755, &(struct error){0});
    }
    setenv("PATH", until_test_ends(xformat("%s:%s", absolute_path(""), getenv("PATH"))), true);
    return ok;
}

static void enter_new_folder(void)
{
    char name[] = "test-XXXXXX";
    ck_assert(mkdtemp(name) && chdir(name) == 0);
}

static void free_kept(void)
{
    strings_clear(&kept);
}

TCase *optional_tests(const char *name, bool can_run, const char *need)
{
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, 240); // Only a hang takes this long, even on a busy machine.
    tcase_add_checked_fixture(tests, enter_new_folder, free_kept);
    bool is_selected = strings_contain(&selection.names, name) != selection.is_without;
    tcase_set_tags(tests, is_selected && can_run ? "selected" : "");
    suite_add_tcase(selection.suite, tests);
    if (is_selected && !can_run) {
        printf("skipped: %s, which needs %s\n", name, need);
        fflush(stdout);
        selection.has_skipped = true;
    }
    return tests;
}

static int run_selected(int argc, char **argv)
{
    selection.is_without = argc == 1 || strcmp(argv[1], "--without") == 0;
    for (int i = 1; i < argc; i++) {
        strings_add(&selection.names, argv[i]);
    }
    selection.suite = suite_create(path_name(argv[0]));
    add_tests(optional_tests("tests", true, NULL));
    SRunner *runner = srunner_create(selection.suite);
    srunner_run_tagged(runner, NULL, NULL, "selected", NULL, CK_ENV);
    bool has_failed = srunner_ntests_failed(runner) > 0;
    bool has_run = srunner_ntests_run(runner) > 0;
    srunner_free(runner);
    return has_failed ? 1 : selection.has_skipped || !has_run ? EXIT_SKIPPED : 0;
}

int main(int argc, char **argv)
{
    char root[] = "/tmp/tune-tests-XXXXXX";
    if (!mkdtemp(root) || chdir(root) != 0) {
        perror(root);
        return 1;
    }
    unsetenv("TUNE_DB");
    // Tests neither wait for the machine's other runs nor, frozen or hung, hold them up.
    setenv("TUNE_CORES_LOCK", absolute_path("cores.lock"), true);
    setenv("PATH", until_test_ends(xformat(BUILD_DIR "/bin:%s", getenv("PATH"))), true);
    if (*kernel_flag() && !wrap_farm_programs()) {
        perror(root);
        return 1;
    }
    check_set_max_msg_size(16384);
    int status = run_selected(argc, argv);
    folder_remove(root);
    return status;
}
