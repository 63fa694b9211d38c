// The HTTP side of a real server. tests/full has the page itself, in a browser.
#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/support/farm.h"

struct answer {
    long status;
    const char *head;
    const char *body;
};

static long port_of(const char *folder)
{
    const char *url = read_file(until_test_ends(path_join(folder, "dashboard.url")));
    ck_assert(text_starts_with(url, "http://127.0.0.1:"));
    return strtol(strrchr(url, ':') + 1, NULL, 10);
}

static const char *secret(void)
{
    const char *line = read_file("state/dashboard.token");
    return until_test_ends(xstrndup(line, strcspn(line, "\n")));
}

static const char *bearer(const char *word)
{
    return until_test_ends(xformat("Authorization: Bearer %s\r\n", word));
}

static struct answer ask(const char *request, const char *headers)
{
    struct sockaddr_in address = {AF_INET, htons(port_of("state")), {htonl(INADDR_LOOPBACK)}, {0}};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert_int_eq(connect(fd, (struct sockaddr *)&address, sizeof address), 0);
    dprintf(fd, "%s HTTP/1.0\r\n%s\r\n", request, headers);
    struct text text = {0};
    char chunk[4096];
    for (ssize_t size; (size = read(fd, chunk, sizeof chunk)) > 0;) {
        text_add_bytes(&text, chunk, size);
    }
    close(fd);
    char *head = until_test_ends(text_take(&text));
    char *end = strstr(head, "\r\n\r\n");
    ck_assert_ptr_nonnull(end);
    *end = '\0';
    return (struct answer){strtol(head + strlen("HTTP/1.1"), NULL, 10), head, end + 4};
}

static const char *get(const char *path)
{
    const struct answer answer = ask(until_test_ends(xformat("GET %s", path)), bearer(secret()));
    ck_assert_int_eq(answer.status, 200);
    return answer.body;
}

static void stop(struct process *server)
{
    kill(server->pid, SIGTERM);
    ck_assert_int_eq(background_wait(server), 0);
}

START_TEST(data_needs_the_dashboards_own_token_and_nothing_can_be_changed)
{
    struct process server = farm_start_server("--log-level debug");
    struct token admin;
    struct error err;
    assert_ok(token_read("state/admin.token", &admin, &err), err);
    const char *guarded[] = {"GET /farm", "GET /results", "GET /metrics"};
    for (size_t i = 0; i < COUNT_OF(guarded); i++) {
        ck_assert_int_eq(ask(guarded[i], "").status, 401);
        ck_assert_int_eq(ask(guarded[i], bearer("")).status, 401);
        ck_assert_int_eq(ask(guarded[i], bearer(admin.secret)).status, 401);
        ck_assert_int_eq(ask(guarded[i], bearer(secret())).status, 200);
    }
    ck_assert_int_eq(ask("POST /farm", bearer(secret())).status, 405);
    ck_assert_int_eq(ask("GET /admin.token", bearer(secret())).status, 404);
    ck_assert_str_eq(ask("GET /health", "").body, "ok\n");
    ck_assert(!strstr(ask("GET /", "").body, secret()));
    stop(&server);
    assert_lacks(read_file("server.log"), secret());
    assert_contains(read_file("server.log"), "dashboard.url");
    ck_assert_str_eq(shell("stat -c %%a state/dashboard.*").out, "600\n600\n");
}
END_TEST

START_TEST(it_shows_jobs_workers_metrics_and_results_as_they_come)
{
    struct process server = farm_start_server("");
    assert_contains(get("/results"), "\"kernels\":[]");
    farm_write_spec(4, "");
    farm_submit("--trials 4");
    wait_until(strstr(get("/metrics"), "tune_jobs{state=\"waiting\"} 1\n"));
    farm_start_worker("--label 'a\"b'");
    wait_until(strstr(get("/farm"), "\"state\":\"done\""));
    const cJSON *farm = json_line(get("/farm"), 0);
    ck_assert_int_eq(number_at(farm, "jobs.0.tasks.0.trials"), 4);
    ck_assert_int_ge(number_at(farm, "trials"), 4); // A doubtful one is measured again.
    assert_contains(text_at(farm, "workers.0.device"), "a\"b");
    wait_until(strstr(get("/metrics"), "a\\\"b)\",state=\"idle\"} 1\n"));
    wait_until(strstr(get("/results"), "\"verdict\":\"exhausted\""));
    const cJSON *remote = json_line(shell_expect(0, "tune show k.json --json" JOIN).out, 0);
    wait_until(
        strcmp(text_at(json_line(get("/results"), 0), "kernel_reports.0.tasks.0.top.0.words"),
               text_at(remote, "top.0.words")) == 0); // It may not have seen the final yet.
    shell_expect(0, "%s %s", text_at(remote, "command"), text_at(remote, "top.0.words"));
    stop(&server);
    ck_assert(!file_exists("state/tune.db-wal"));
}
END_TEST

START_TEST(results_that_the_page_has_are_not_sent_again)
{
    farm_start_server("");
    const char *tag = strstr(ask("GET /results", bearer(secret())).head, "ETag: ");
    ck_assert_ptr_nonnull(tag);
    char *headers = until_test_ends(xformat("%sIf-None-Match:%.*s\r\n", bearer(secret()),
                                            (int)strcspn(tag + 5, "\r"), tag + 5));
    ck_assert_int_eq(ask("GET /results", headers).status, 304);
}
END_TEST

START_TEST(the_link_outlasts_a_restart_and_a_second_server_takes_another_port)
{
    struct process server = farm_start_server("");
    const char *url = read_file("state/dashboard.url");
    get("/health");
    stop(&server);
    farm_start_server("");
    ck_assert_str_eq(read_file("state/dashboard.url"), url);

    write_file("other/dashboard.url", url);
    background_start("other.log", "tune-server --state other");
    wait_until(file_exists("other/admin.token"));
    ck_assert_int_ne(port_of("other"), port_of("state"));
    assert_contains(
        shell_expect(1, "tune-server --state third --dashboard 127.0.0.1:%ld", port_of("state"))
            .err,
        "in use");
}
END_TEST

START_TEST(a_token_of_the_users_choosing_is_read_as_saved_or_refused)
{
    write_file("state/dashboard.token", "short\n");
    assert_contains(shell_expect(2, "tune-server --state state").err, "dashboard.token");
    write_file("state/dashboard.token", "\xef\xbb\xbf\r\n0123456789abcdef \r\n\r\n");
    assert_contains(shell_expect(2, "tune-server --state state --dashboard 80").err, "HOST:PORT");
    farm_start_server("");
    ck_assert_int_eq(ask("GET /farm", bearer("0123456789abcdef")).status, 200);
}
END_TEST

START_TEST(a_private_server_or_one_told_not_to_has_none)
{
    const char *options[] = {"--private tune.db", "--dashboard off"};
    farm_start_server(options[_i]);
    ck_assert(!file_exists("state/dashboard.token") && !file_exists("state/dashboard.url"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, data_needs_the_dashboards_own_token_and_nothing_can_be_changed);
    tcase_add_test(tests, it_shows_jobs_workers_metrics_and_results_as_they_come);
    tcase_add_test(tests, results_that_the_page_has_are_not_sent_again);
    tcase_add_test(tests, the_link_outlasts_a_restart_and_a_second_server_takes_another_port);
    tcase_add_test(tests, a_token_of_the_users_choosing_is_read_as_saved_or_refused);
    tcase_add_loop_test(tests, a_private_server_or_one_told_not_to_has_none, 0, 2);
}
