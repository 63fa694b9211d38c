// The manual pages as groff sets them, and the completions as the real shells run them.
#include "cli/command.h"
#include "daemon/usage.h"
#include "tests/support/shell.h"
#include "worker/usage.h"

static void install(void)
{
    shell_expect(0, "cmake --install '" BUILD_DIR "' --prefix \"$PWD/usr\"");
}

static const char *expect_page(const char *name, const struct usage *usage)
{
    struct ran ran =
        shell_expect(0, "groff -man -ww -Tutf8 -P-cbou -rLL=200n usr/share/man/man1/%s.1", name);
    ck_assert_str_eq(ran.err, "");
    assert_contains(ran.out, usage->example);
    for (size_t i = 0; usage_option(usage, i); i++) {
        assert_contains(ran.out, until_test_ends(xformat("--%s", usage_option(usage, i)->name)));
    }
    return ran.out;
}

START_TEST(every_program_and_command_has_a_page_with_its_options_and_example)
{
    install();
    expect_page("tune-server", &server_program.usage);
    expect_page("tune-worker", &worker_program.usage);
    const char *overview = expect_page("tune", &cli_program.usage);
    for (const struct command *const *command = commands; *command; command++) {
        const char *name = until_test_ends(xformat("tune-%s", (*command)->name));
        assert_contains(overview, name);
        expect_page(name, &(*command)->usage);
    }
}
END_TEST

// In a folder with the file kernel.json and the folder kernels/.
static const struct {
    const char *typed;
    const char *completed;
} lines[] = {
    {"tune sna", "tune snapshot"},
    {"tune help sna", "tune help snapshot"},
    {"tune --v", "tune --version"},
    {"tune run --no-c", "tune run --no-cutoff"},
    {"tune best --no-c", "tune best --no-c"},
    {"tune run --fresh kernel.", "tune run --fresh kernel.json"},
    {"tune run --db kernel.", "tune run --db kernel.json"},
    {"tune run --trials kernel.", "tune run --trials kernel."},
    {"tune run a.json --strategy ex", "tune run a.json --strategy exhaustive"},
    {"tune replay --strategy=r", "tune replay --strategy=random"},
    {"tune export --format a", "tune export --format autotvm"},
    {"tune token re", "tune token revoke"},
    {"tune token add ci --role c", "tune token add ci --role client"},
    {"tune watch kernel.", "tune watch kernel."},
    {"tune-server --state k", "tune-server --state kernels"},
    {"tune-worker --devices --backend o", "tune-worker --devices --backend opencl"},
};

// The lines that a shell on a terminal runs, when each is typed and followed by Tab and Enter.
static const char *type_into(const char *shell_command, const char *setup)
{
    struct text keys = {0};
    text_format(&keys, "%s\n", setup);
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        text_format(&keys, "%s\t\n", lines[i].typed);
    }
    text_add(&keys, "exit\n");
    write_file("typed", until_test_ends(text_take(&keys)));
    write_file("record", "#!/bin/sh\necho \"${0##*/}\" \"$@\" | sed 's|/$||' >>ran\n");
    shell_expect(0, "chmod +x record && for name in tune tune-server tune-worker; do"
                    " cp record usr/bin/$name; done");
    shell_expect(0, "HOME=$PWD PATH=$PWD/usr/bin:$PATH TERM=vt100 script -qc '%s' /dev/null <typed",
                 shell_command);
    return read_file("ran");
}

static const char *type_into_bash(void)
{
    return type_into("bash --norc -i",
                     "for file in usr/share/bash-completion/completions/*; do . $file; done");
}

static const char *type_into_zsh(void)
{
    return type_into("zsh -f -i",
                     "fpath+=($PWD/usr/share/zsh/site-functions); autoload compinit; compinit -u");
}

// Fish can be asked without a terminal. It lists what may replace the last word.
static const char *type_into_fish(void)
{
    struct text ran = {0};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const char *typed = lines[i].typed;
        const char *word = strrchr(typed, ' ') + 1;
        struct ran asked = shell_expect(
            0,
            "HOME=$PWD fish --no-config -c 'set -p fish_complete_path usr/share/fish/*;"
            " complete --do-complete \"%s\" | string match -- \"%s*\"; true'",
            typed, word);
        ck_assert_str_eq(asked.err, "");
        ck_assert_uint_le(count_lines(asked.out), 1);
        const char *found = *asked.out ? asked.out : word;
        text_format(&ran, "%.*s%.*s\n", (int)(word - typed), typed, (int)strcspn(found, "/\t\n"),
                    found);
    }
    return until_test_ends(text_take(&ran));
}

static const char *(*const shells[])(void) = {type_into_bash, type_into_zsh, type_into_fish};

START_TEST(a_shell_completes_commands_options_choices_and_paths)
{
    install();
    shell_expect(0, "mkdir kernels && touch kernel.json");
    struct text expected = {0};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        text_format(&expected, "%s\n", lines[i].completed);
    }
    ck_assert_str_eq(shells[_i](), expected.data);
    text_clear(&expected);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_program_and_command_has_a_page_with_its_options_and_example);
    tcase_add_loop_test(tests, a_shell_completes_commands_options_choices_and_paths, 0,
                        COUNT_OF(shells));
}
