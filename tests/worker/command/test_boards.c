// Boards: how they are named, who serves them, and what happens when one hangs.
#include <unistd.h>

#include "results/formats/spec_file.h"
#include "tests/support/farm.h"
#include "tests/worker/command/commands.h"

static const char *board_of(const char *makefile, const char *keys)
{
    write_file("Makefile", makefile);
    command_write(until_test_ends(xformat("'run': 'true', 'knobs': {}%s", keys)));
    struct error err;
    struct spec *spec = spec_load("c.json", &err);
    const char *board = !spec ? err.message : spec_board(spec) ? spec_board(spec) : "none";
    board = until_test_ends(xstrdup(board));
    spec_free(spec);
    return board;
}

// Each means "uno", and make itself agrees.
static const char *const makefiles[] = {
    "BOARD=uno",
    "\357\273\277BOARD := uno\r\n",
    "# BOARD = a\n#\\\nBOARD = b\n  BOARD\t?= uno  # BOARD = c\r\n",
    "BOARD ?= a\nBOARD = uno\nBOARD ?= b\nBOARDS = c\nMY_BOARD = d\n",
    "x:\n\tBOARD=a true\n\n# c\n\tBOARD=b true\nexport BOARD ::= \\\r\n  uno\nx: BOARD = c\n",
    "BOARD = $(strip ${A})$B\nA = u$(C)\nB = o\nC = n\n",
    "A = uno\nBOARD := $(A)\nA = b\n",
    "override BOARD = uno\nBOARD = a\n",
    "ifndef BOARD\n\tBOARD = uno\nendif\nifndef BOARD\nBOARD = a\nendif\n",
    "M=2\nifeq ($(M),1)\nBOARD=a\nelse ifeq \"$(M)\" '2'\nBOARD=uno\nelse\nBOARD=b\nendif\n",
    "BOARD = uno\nifneq ($(BOARD), uno)\nifdef BOARD\nBOARD = a\nendif\nBOARD = b\nendif\n",
    "BOARD = uno\ndefine HELP\nBOARD = a\nendef\n",
    "BOARD = a\n-include absent.mk board.mk\n",
    "ifeq ($(shell echo 1),1)\nA = 1\nendif\nBOARD += uno\n",
    "BOARD = $(shell echo uno)\n",
    "BOARD != echo uno\r\n",
    "BOARD = a\nifeq ($(shell echo 1),1)\nBOARD = uno\nendif\n",
    "A = x-u.c\nBOARD = $(if $(A),$(subst x-,,$(A:.c=no)),b)\n",
    "define pick\nBOARD := $(1)\nendef\n$(eval $(call pick,uno))\n",
    "include $(dir $(lastword $(MAKEFILE_LIST)))b*.mk\n",
};

START_TEST(the_board_is_what_make_would_take_it_to_be)
{
    write_file("board.mk", "BOARD = uno\n");
    ck_assert_str_eq(board_of(makefiles[_i], ""), "uno");
    write_file("ask.mk", "ask:\n\t@echo $(BOARD)\n");
    ck_assert_str_eq(shell_expect(0, "make -s -f Makefile -f ask.mk ask").out, "uno\n");
}
END_TEST

START_TEST(the_board_is_found_at_the_end_of_a_long_makefile)
{
    struct text makefile = {0};
    for (int i = 0; i < 50000; i++) {
        text_format(&makefile, "V%d = $(V%d) $(V%d) # BOARD = no\r\n", i + 1, i, i);
    }
    text_add(&makefile, "all: $(V50000)\nBOARD = \"Nucleo F4\"");
    ck_assert_str_eq(board_of(makefile.data, ""), "Nucleo F4");
    text_clear(&makefile);
}
END_TEST

START_TEST(the_spec_and_makes_arguments_come_before_the_makefile)
{
    write_file("sub/other.mk", "BOARD = due\n");
    ck_assert_str_eq(board_of("# BOARD = uno\n", ""), "none");
    ck_assert_str_eq(board_of("BOARD = uno\n", ", 'board': false"), "none");
    ck_assert_str_eq(board_of("BOARD = uno\n", ", 'board': 'pico'"), "pico");
    ck_assert_str_eq(board_of("BOARD = uno\n", ", 'build': 'make BOARD=mega'"), "mega");
    ck_assert_str_eq(board_of("BOARD = uno\n", ", 'build': 'make -C sub -fother.mk'"), "due");
}
END_TEST

START_TEST(a_board_that_make_cannot_work_out_is_not_guessed)
{
    static const char *const unclear[] = {
        "BOARD = $(shell cat name)",
        "BOARD != cat name",
        "BOARD = $(BOARD)x",
        "BOARD ?=",
    };
    for (size_t i = 0; i < COUNT_OF(unclear); i++) {
        assert_contains(board_of(unclear[i], ""), "set \"board\"");
    }
}
END_TEST

START_TEST(asking_make_runs_no_recipe_and_heeds_no_environment)
{
    setenv("BOARD", "mega", true);
    setenv("SDK", "here", true);
    ck_assert_str_eq(
        board_of("ifndef SDK\n$(error set SDK)\nBOARD ?= uno\nendif\n-include made.mk\n"
                 "all made.mk Makefile: ; touch ran\n\t+$(shell touch ran)\n",
                 ", 'build': 'make'"),
        "uno");
    shell_expect(3, "tune best c.json");
    shell_expect(0, "test ! -e ran");
}
END_TEST

START_TEST(make_is_needed_only_to_read_a_makefile)
{
    setenv("PATH", absolute_path("bin"), true);
    write_file("bin/none", "");
    ck_assert_int_eq(symlink("/usr/bin/env", "bin/env"), 0);
    assert_contains(board_of("BOARD = uno\n", ""), "needs GNU make");
    ck_assert_str_eq(board_of("BOARD = uno\n", ", 'board': 'pico'"), "pico");
}
END_TEST

// The digest is the one that stores of format 1 hold for this project.
START_TEST(a_makefiles_rules_give_the_version_that_they_always_have)
{
    shell_expect(0, "for name in a.c b.c c.h d e f g h; do echo $name > $name; done");
    write_file("more.mk", "LATE = f\r\nmore: e \\\r\n c.h\r\n");
    write_file("Makefile", "\357\273\277OBJECTS = b.o a.o\nSYSTEM := $(shell uname)\n"
                           "all: $(OBJECTS) $(wildcard h)\nifeq ($(X),1)\n\t@echo d\nendif\n"
                           "include more.mk\nifeq ($(SYSTEM),Linux)\nb.o: $(LATE)\nendif\n"
                           "ifdef NEVER\na.o: g\nendif\n");
    command_write("'build': 'make X={X}', 'run': 'true', 'knobs': {'X': [1]}");
    struct error err;
    struct spec_manifest manifest;
    struct spec *spec = spec_load("c.json", &err);
    assert_ok(spec && spec_manifest(spec, &manifest, &err), err);
    ck_assert_uint_eq(manifest.file_count, 8);
    ck_assert_str_eq(digest_hex(&manifest.version).text,
                     "8c3a121b1c742c2e5cc016330d75a7ddc64cace15d20836f3b9e579e47acfd96");
    spec_manifest_clear(&manifest);
    spec_free(spec);
}
END_TEST

// The folder $TUNE_PORT stands for the board. An even X wedges it until it is reset.
static void write_project(const char *reset, const char *values)
{
    write_file("Makefile", "BOARD ?= uno\nimage:\n\techo $(X) $(BOARD) > $@\n");
    script_write("flash", "grep -q $2 image && test $BOARD = $2 || exit 1; read x _ < image\n"
                          "test $((x % 2)) = 1 || touch $1/wedged\n"
                          "test ! -e $1/wedged || sleep 300; echo cycles $((10 - x))");
    command_write(until_test_ends(xformat(
        "'build': 'make X={X}', 'run': './flash {TUNE_PORT} {BOARD}', 'objective': 'cycles',"
        "'reset': %s, 'timeout': 2, 'knobs': {'X': %s}",
        reset, values)));
    shell_expect(0, "mkdir -p port");
    setenv("TUNE_PORT", absolute_path("port"), true);
}

START_TEST(a_board_that_hangs_is_reset_and_the_run_goes_on)
{
    write_project("'rm -f {TUNE_PORT}/wedged'", "[1, 2, 3]");
    write_file("port/wedged", ""); // By whoever used it last.
    const cJSON *result = command_tune(0, "--strategy exhaustive");
    ck_assert_str_eq(text_at(result, "device"), "uno");
    ck_assert_str_eq(text_at(command_trial(result, 2), "status"), "timeout");
    ck_assert_double_eq(number_at(result, "best.value"), 7);
    shell_expect(0, "tune best c.json --exact && tune best c");
}
END_TEST

START_TEST(a_board_that_cannot_be_reset_blames_no_candidate)
{
    write_project("'test ! -e {TUNE_PORT}/wedged'", "[1, 2, 4]");
    struct ran ran = shell_expect(1, "tune run c.json --strategy exhaustive --json");
    assert_contains(ran.err, "\"reset\" exited with status 1");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(json_line(ran.out, 0), "trials")), 2);
}
END_TEST

START_TEST(only_the_worker_beside_the_board_serves_it)
{
    write_project("'true'", "[1]");
    farm_start_server("");
    farm_start_worker("");
    farm_start_worker("--board uno-r4");
    shell_expect(0, "tune run c.json --trials 1 --detach" JOIN " && rm Makefile flash");
    wait_until(strstr(shell("tune jobs" JOIN).out, "started with --board 'uno'"));
    farm_start_worker("--board uno --label rev-b");
    assert_contains(shell_expect(0, "tune watch 1" JOIN).out, "cycles 9");
    ck_assert_str_eq(text_at(farm_job(1), "tasks.0.device"), "uno (rev-b)");
    ck_assert_double_eq(number_at(farm_job(1), "tasks.0.value"), 9);
}
END_TEST

START_TEST(another_boards_result_is_not_borrowed)
{
    command_write("'run': 'echo {X}', 'objective': 'n', 'knobs': {'X': [1]}, 'board': 'uno-r4'");
    command_tune(0, "");
    shell_expect(0, "sed -i s/uno-r4/uno/ c.json && tune best c.json --device uno-r4");
    shell_expect(3, "tune best c.json");
    shell_expect(0, "sed -i s/.uno./false/ c.json");
    shell_expect(3, "tune best c.json");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_board_is_what_make_would_take_it_to_be, 0, COUNT_OF(makefiles));
    tcase_add_test(tests, the_board_is_found_at_the_end_of_a_long_makefile);
    tcase_add_test(tests, the_spec_and_makes_arguments_come_before_the_makefile);
    tcase_add_test(tests, a_board_that_make_cannot_work_out_is_not_guessed);
    tcase_add_test(tests, asking_make_runs_no_recipe_and_heeds_no_environment);
    tcase_add_test(tests, a_makefiles_rules_give_the_version_that_they_always_have);
    tcase_add_test(tests, make_is_needed_only_to_read_a_makefile);
    tcase_add_test(tests, a_board_that_hangs_is_reset_and_the_run_goes_on);
    tcase_add_test(tests, a_board_that_cannot_be_reset_blames_no_candidate);
    tcase_add_test(tests, only_the_worker_beside_the_board_serves_it);
    tcase_add_test(tests, another_boards_result_is_not_borrowed);
}
