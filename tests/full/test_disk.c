// A disk that is really full, for a moment.
#include <unistd.h>

#include "tests/support/farm.h"

static const char *const silent_steps[] = {
    "'run': ['./s.sh', '{X}']",
    "'build': ['./s.sh', '{X}'], 'run': ['echo', 'cost: {X}']",
};

static const char *status_of_second(void)
{
    const char *out = shell_expect(0, "tune run c.json --json --strategy exhaustive").out;
    const cJSON *trials = json_at(json_line(out, 0), "trials");
    ck_assert(number_at(trials, "1.config.X") == 2);
    return text_at(trials, "1.status");
}

// The filler is in the step's own folder, and goes with it.
START_TEST(a_step_that_fails_silently_on_a_full_disk_is_measured_again)
{
    ck_assert_msg(farm_isolate(), "this test needs namespaces");
    shell_expect(0, "mkdir small && mount -t tmpfs -o size=32m none small && touch lacking");
    setenv("TMPDIR", absolute_path("small"), true);
    write_file("s.sh", until_test_ends(xformat("#!/bin/sh\n[ $1 = 2 ] && [ -e '%s' ] &&"
                                               " { cat /dev/zero >filler 2>&-; exit 1; }\n"
                                               "echo cost: $1\n",
                                               absolute_path("lacking"))));
    write_json(
        "c.json",
        until_test_ends(xformat(
            "{'name': 'c', 'language': 'command', 'knobs': {'X': [1, 2]}, 'objective': 'cost', %s}",
            silent_steps[_i])));
    ck_assert_str_ne(status_of_second(), "ok");
    unlink("lacking");
    ck_assert_str_eq(status_of_second(), "ok");
    shell_expect(0, "umount -l small");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_step_that_fails_silently_on_a_full_disk_is_measured_again, 0,
                        COUNT_OF(silent_steps));
}
