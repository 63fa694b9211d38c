#include "cli/command.h"
#include "tests/support/shell.h"

START_TEST(every_command_has_help_with_an_example_and_refuses_an_unknown_option)
{
    const struct command *command = commands[_i];
    struct ran ran = shell_expect(0, "tune %s --help", command->name);
    assert_contains(ran.out, "Example:\n  ");
    assert_contains(command->usage.example, until_test_ends(xformat("tune %s", command->name)));
    assert_contains(shell_expect(0, "tune --help").out, command->usage.summary);
    assert_contains(shell_expect(2, "tune %s --no-such-thing", command->name).err,
                    "unknown option");
}
END_TEST

START_TEST(a_mistyped_command_or_option_gets_its_near_match)
{
    assert_contains(shell_expect(2, "tune rnu").err, "did you mean 'run'?");
    assert_contains(shell_expect(2, "tune run k.json --trails 5").err, "did you mean '--trials'?");
    assert_contains(shell_expect(2, "tune run k.json --trials").err, "--trials needs N");
    assert_contains(shell_expect(2, "tune run k.json --time=soon").err, "a number above zero");
    assert_contains(shell_expect(2, "tune run").err, "expected SPEC");
}
END_TEST

START_TEST(every_program_tells_its_version_and_use)
{
    static const char *const programs[] = {"tune", "tune-server", "tune-worker"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        assert_contains(shell_expect(0, "%s --version", programs[i]).out, TUNE_VERSION);
        assert_contains(shell_expect(0, "%s --help", programs[i]).out, "Example:");
        shell_expect(2, "%s", programs[i]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    int count = 0;
    while (commands[count]) {
        count++;
    }
    tcase_add_loop_test(tests, every_command_has_help_with_an_example_and_refuses_an_unknown_option,
                        0, count);
    tcase_add_test(tests, a_mistyped_command_or_option_gets_its_near_match);
    tcase_add_test(tests, every_program_tells_its_version_and_use);
}
