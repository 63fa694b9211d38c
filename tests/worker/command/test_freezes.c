// A command or a build that stands still for a while is not blamed for it.
#include "base/alloc.h"
#include "tests/worker/command/commands.h"

// Each freezes something once, in mid-run. $PPID is the worker's helper.
static const char *const freezes[] = {
    "kill -STOP $$",
    "sh -c 'kill -STOP $$'",
    "(sleep 0.1; kill -CONT $PPID) & kill -STOP $PPID; wait",
};

START_TEST(a_frozen_command_runs_again)
{
    script_write("r.sh", until_test_ends(xformat("if [ $1 = 2 ] && mkdir '%s' 2>&-; then\n"
                                                 "    %s; echo cost: 99; exit\n"
                                                 "fi\n"
                                                 "echo cost: $((5 - $1))",
                                                 absolute_path("once"), freezes[_i])));
    command_write("'knobs': {'X': [1, 2]}, 'run': ['./r.sh', '{X}'], 'objective': 'cost'");
    const cJSON *result = command_tune(0, "");
    ck_assert_str_eq(text_at(command_trial(result, 2), "status"), "ok");
    ck_assert(number_at(result, "best.config.X") == 2);
}
END_TEST

START_TEST(a_command_that_always_stops_itself_is_blamed)
{
    script_write("r.sh", "[ $1 = 2 ] && kill -STOP $$; echo cost: 1");
    command_write("'knobs': {'X': [1, 2]}, 'run': ['./r.sh', '{X}'], 'objective': 'cost',"
                  "'timeout': 2");
    ck_assert_str_eq(text_at(command_trial(command_tune(0, ""), 2), "status"), "timeout");
}
END_TEST

// A build that runs out of time has a second attempt anyway, so both are frozen.
START_TEST(a_frozen_build_is_made_again)
{
    const char *mark = absolute_path("frozen");
    script_write("b.sh", until_test_ends(xformat("if mkdir '%s1' || mkdir '%s2'; then\n"
                                                 "    while :; do sh -c 'kill -STOP $$'; done\n"
                                                 "fi",
                                                 mark, mark)));
    command_write("'knobs': {'X': [1]}, 'build': ['./b.sh'], 'run': ['echo', 'cost: {X}'],"
                  "'objective': 'cost', 'build_timeout': 1");
    ck_assert_str_eq(text_at(command_trial(command_tune(0, ""), 1), "status"), "ok");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_frozen_command_runs_again, 0, COUNT_OF(freezes));
    tcase_add_test(tests, a_command_that_always_stops_itself_is_blamed);
    tcase_add_test(tests, a_frozen_build_is_made_again);
}
