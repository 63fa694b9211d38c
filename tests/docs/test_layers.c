// The folders depend on each other only as docs/architecture.md says.
#include "tests/support/shell.h"

static const struct {
    const char *folder;
    const char *may_include; // An extended regular expression for the start of a path.
} layers[] = {
    {"base", "base/"},
    {"schema/records", "base/|schema/records/"},
    {"schema/store", "base/|schema/(records|store)/"},
    {"schema/wire", "base/|schema/(records|wire)/"},
    {"space", "base/|schema/records/|space/"},
    {"search", "base/|schema/records/|space/|search/"},
    {"toolchain", "base/|schema/records/|schema/wire/bundle.h|space/|toolchain/"},
    {"loops", "base/|schema/records/|loops/"},
    {"loops/model", "base/|loops/(ir|model)/"},
    {"loops/schedule", "base/|loops/(digest.h|ir/|model/|schedule/)"},
    {"loops/ir", "base/|loops/ir/"},
    {"loops/parse", "base/|schema/records/|loops/(ir|parse)/"},
    {"results --exclude-dir=ship",
     "base/|schema/(records|store)/|space/|results/(formats|lookup|report)/"},
    {"results/ship", "base/|schema/(records|store)/|space/|toolchain/|results/|client/"
                     "(client|derive|spec_reader).h"},
    {"daemon/scheduler",
     "base/|schema/records/|search/share.h|space/spec/metric_limits.h|daemon/scheduler/"},
    {"daemon", "base/|schema/|space/|search/|toolchain/|results/(formats|lookup|report)/|daemon/"},
    {"worker/measure", "base/|schema/(records|wire)/|worker/measure/"},
    {"worker", "base/|schema/(records|wire)/|worker/"},
    {"client/session",
     "base/|schema/(records|store)/|space/|search/|results/lookup/|client/session/|"
     "worker/measure/(race|final|compare|tolerance).h"},
    {"client --exclude-dir=session",
     "base/|schema/|space/|search/|results/(formats|lookup)/|loops/ir/|client/"},
    {"cli", "base/|schema/|space/|search/|results/|client/|cli/"},
    {"packaging", "base/|packaging/"},
};

START_TEST(a_folder_includes_only_what_lies_below_it)
{
    const char *ours = "'^#include \"[a-z]+/'";
    shell_expect(0, "(cd '%s' && grep -rnE --include='*.[ch]' %s %s) >includes", SOURCE_DIR, ours,
                 layers[_i].folder);
    ck_assert_str_eq(shell("grep -vE '#include \"(%s)' includes", layers[_i].may_include).out, "");
}
END_TEST

// The parts of daemon/, from the bottom up. Its own files put them together, and may use them all.
static const struct {
    const char *name;
    const char *may_use; // An extended regular expression for the other parts.
} daemon_parts[] = {
    {"scheduler", "scheduler"},
    {"services", "scheduler"},
    {"roster", "scheduler|services"},
    {"tasks", "scheduler|services|roster"},
    {"jobs", "scheduler|services|roster|tasks"},
    {"web", "scheduler|services|roster|jobs"},
};

static void list_daemon_uses(void)
{
    shell_expect(0, "sh '%s/tests/docs/daemon_uses.sh' '%s' '%s' >uses", SOURCE_DIR, SOURCE_DIR,
                 BUILD_DIR);
    assert_contains(read_file("uses"), "daemon/server.c daemon/server.h include\n");
    assert_contains(read_file("uses"), "daemon/server.c daemon/requests.c requests_serve\n");
}

START_TEST(a_part_of_the_daemon_uses_only_the_headers_and_symbols_of_those_below_it)
{
    list_daemon_uses();
    struct text names = {0};
    for (size_t i = 0; i < COUNT_OF(daemon_parts); i++) {
        const char *name = daemon_parts[i].name;
        shell_expect(0, "grep '^daemon/%s/' uses >own", name);
        ck_assert_str_eq(
            shell("grep -vE ' daemon/(%s|%s)/' own", name, daemon_parts[i].may_use).out, "");
        text_format(&names, "%s%s", i ? "|" : "", name);
    }
    ck_assert_str_eq(
        shell("grep -E '^daemon/\\w+/' uses | grep -vE '^daemon/(%s)/'", names.data).out, "");
    text_clear(&names);
}
END_TEST

START_TEST(the_parts_of_the_daemon_form_no_cycle)
{
    list_daemon_uses();
    shell_expect(0, "cut -d' ' -f1,2 uses | sed -E 's,/[^/ ]*( |$),\\1,g' | tsort");
}
END_TEST

START_TEST(no_two_headers_define_one_tag)
{
    shell_expect(0,
                 "(cd '%s' && grep -rhE --include='*.h' --exclude-dir=build --exclude-dir=examples "
                 "--exclude-dir='.?*' '^ *(typedef )?(struct|union|enum) \\w+ \\{' .) >definitions",
                 SOURCE_DIR);
    ck_assert_str_eq(shell("grep -oE '\\w+ \\{' definitions | sort | uniq -d").out, "");
}
END_TEST

START_TEST(search_and_the_scheduler_do_no_input_or_output_and_read_no_clock)
{
    struct ran ran = shell("cd '" SOURCE_DIR "' && grep -rnE '#include "
                           "[<\"](base/(clock|file|process|log)|uv|nng|sqlite3|unistd|time)[./"
                           "]' search daemon/scheduler");
    ck_assert_str_eq(ran.out, "");
    ck_assert_int_eq(ran.status, 1);
}
END_TEST

START_TEST(the_client_knows_nothing_of_options_the_terminal_or_signal_handlers)
{
    struct ran ran = shell(
        "cd '" SOURCE_DIR "' && grep -rnwE --include='*.[ch]' 'base/(options|program|log).h|FILE|"
        "std(in|out|err)|v?f?printf|f?puts|perror|sigaction|signal\\(.*' client");
    ck_assert_str_eq(ran.out, "");
    ck_assert_int_eq(ran.status, 1);
}
END_TEST

START_TEST(results_know_nothing_of_options_or_the_terminal)
{
    struct ran ran = shell("cd '" SOURCE_DIR "' && grep -rnwE --include='*.[ch]' "
                           "'base/options.h|std(out|err)|(printf|puts|perror)\\(.*' results");
    ck_assert_str_eq(ran.out, "");
    ck_assert_int_eq(ran.status, 1);
}
END_TEST

START_TEST(the_worker_links_neither_the_store_nor_the_search)
{
    const char *worker = shell_expect(0, "nm '" BUILD_DIR "/bin/tune-worker'").out;
    assert_contains(worker, " measurer_run");
    assert_lacks(worker, " sqlite3_");
    assert_lacks(worker, " uv_");
    assert_lacks(worker, " space_new");
    assert_lacks(worker, " search_new");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_folder_includes_only_what_lies_below_it, 0, COUNT_OF(layers));
    tcase_add_test(tests, a_part_of_the_daemon_uses_only_the_headers_and_symbols_of_those_below_it);
    tcase_add_test(tests, the_parts_of_the_daemon_form_no_cycle);
    tcase_add_test(tests, no_two_headers_define_one_tag);
    tcase_add_test(tests, search_and_the_scheduler_do_no_input_or_output_and_read_no_clock);
    tcase_add_test(tests, the_client_knows_nothing_of_options_the_terminal_or_signal_handlers);
    tcase_add_test(tests, results_know_nothing_of_options_or_the_terminal);
    tcase_add_test(tests, the_worker_links_neither_the_store_nor_the_search);
}
