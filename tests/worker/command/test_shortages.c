// A lack of disk space or memory, once it has passed, leaves no failure in the store.
#include <unistd.h>

#include "base/alloc.h"
#include "tests/worker/command/commands.h"

static const char *status_of_second(void)
{
    return text_at(command_trial(command_tune(0, ""), 2), "status");
}

static const struct {
    const char *steps;
    const char *failure;
    const char *status;
    const char *later;
} failures[] = {
    {"'run': ['./s.sh', '{X}']", "/bin/echo >/dev/full", "crash", "ok"},
    {"'run': ['./s.sh', '{X}']", "kill -9 $$", "crash", "ok"},
    {"'build': ['./s.sh', '{X}'], 'run': ['echo', 'cost: {X}']", "echo virtual memory exhausted",
     "build_error", "ok"},
    {"'run': ['./s.sh', '{X}']", "echo no such tile", "crash", "crash"},
};

START_TEST(a_later_run_measures_again_only_what_lacked_room)
{
    write_file("lacking", "");
    script_write("s.sh", until_test_ends(xformat("[ $1 = 2 ] && [ -e '%s' ] && { %s; exit 1; }\n"
                                                 "echo cost: $1",
                                                 absolute_path("lacking"), failures[_i].failure)));
    command_write(until_test_ends(
        xformat("'knobs': {'X': [1, 2]}, 'objective': 'cost', %s", failures[_i].steps)));
    ck_assert_str_eq(status_of_second(), failures[_i].status);
    unlink("lacking");
    ck_assert_str_eq(status_of_second(), failures[_i].later);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_later_run_measures_again_only_what_lacked_room, 0,
                        COUNT_OF(failures));
}
