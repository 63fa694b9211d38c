#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/file.h"
#include "schema/wire/channel.h"
#include "tests/support/farm.h"

static struct token read_token(const char *path)
{
    struct error err;
    struct token token;
    assert_ok(token_read(path, &token, &err), err);
    return token;
}

START_TEST(a_server_prints_the_workers_command_and_keeps_its_secrets)
{
    struct process server =
        background_start("server.log", "tune-server --state state --listen 127.0.0.1:0");
    wait_until(strstr(read_file("server.log"), "tune-worker --join"));
    farm_start_worker("--log-level debug --name rack7");
    wait_until(strstr(shell("tune workers" JOIN).out, "rack7"));
    ck_assert_str_eq(shell("stat -c %%a state/admin.token state/worker.token").out, "600\n600\n");
    ck_assert_int_eq(shell("grep -rF -e '%s' -e '%s' . --exclude '*.token'",
                           read_token("state/admin.token").secret,
                           read_token("state/worker.token").secret)
                         .status,
                     1);
    process_stop(&server);
}
END_TEST

START_TEST(a_token_can_do_only_what_its_role_allows)
{
    farm_start_server("");
    farm_write_spec(2, "");
    shell_expect(0, "tune token add ci --role client --output ci.token" JOIN);
    const char *const for_clients[] = {"run k.json --detach", "jobs", "workers", "cancel 1",
                                       "export --format csv"};
    for (size_t i = 0; i < COUNT_OF(for_clients); i++) {
        struct ran ran = shell_expect(1, "tune %s --join state/worker.token", for_clients[i]);
        assert_contains(ran.err, "token");
        ck_assert_str_eq(ran.out, "");
        assert_lacks(shell("tune %s --join ci.token", for_clients[i]).err, "token may");
    }
    ck_assert_str_eq(text_at(farm_job(1), "owner"), "ci");
    shell_expect(1, "tune token list --join ci.token");
    shell_expect(1, "tune token revoke admin --join ci.token");
    shell_expect(1, "tune token add me --role admin --output me.token --join ci.token");
    ck_assert(!file_exists("me.token"));
}
END_TEST

START_TEST(a_bad_token_request_changes_nothing)
{
    farm_start_server("");
    const char *before = shell_expect(0, "cat state/admin.token; tune token list" JOIN).out;
    shell_expect(2, "tune token add a --role king --output a.token" JOIN);
    shell_expect(2, "tune token add admin --role worker --output a.token" JOIN);
    shell_expect(2, "tune token add a --role worker --output state/admin.token" JOIN);
    shell_expect(2, "tune token add a --role worker" JOIN);
    shell_expect(2, "tune token revoke nobody" JOIN);
    shell_expect(2, "tune token revoke" JOIN);
    shell_expect(2, "tune token list");
    ck_assert(!file_exists("a.token"));
    ck_assert_str_eq(shell_expect(0, "cat state/admin.token; tune token list" JOIN).out, before);
}
END_TEST

START_TEST(revoking_a_token_ends_its_idle_worker_and_outlasts_a_crash)
{
    struct process server = farm_start_server("");
    shell_expect(0, "tune token add board --role worker --output board.token" JOIN);
    shell_expect(0, "tune token add ci --role client --output ci.token" JOIN);
    struct process worker = farm_start_worker("--join board.token");
    wait_until(count_lines(shell("tune workers --json" JOIN).out) == 1);

    shell_expect(0, "tune token revoke board" JOIN);
    ck_assert_str_eq(shell_expect(0, "tune workers --json" JOIN).out, "");
    ck_assert_int_eq(background_wait(&worker), 1);

    process_stop(&server);
    farm_start_server("");
    assert_contains(shell_expect(1, "tune-worker --join board.token").err, "token");
    shell_expect(0, "tune jobs --join ci.token");
    const char *tokens = shell_expect(0, "tune token list --json" JOIN).out;
    assert_contains(tokens, "{\"name\":\"ci\",\"role\":\"client\"");
    assert_lacks(tokens, "board");
}
END_TEST

START_TEST(a_wrong_secret_is_denied)
{
    struct error err;
    farm_start_server("");
    struct token token = read_token("state/admin.token");
    token_new_secret(&token);
    assert_ok(token_write("wrong.token", &token, &err), err);
    assert_contains(shell_expect(1, "tune jobs --join wrong.token").err, "token");
    shell_expect(1, "tune-worker --join wrong.token");
}
END_TEST

// Sends bytes as they are, inside TLS, and gives the answer.
static const char *send_raw(const char *bytes)
{
    struct error err;
    struct token token = read_token("state/admin.token");
    const struct channel_wait wait = {-1, clock_now_ms() + PATIENCE_MS};
    struct channel *channel = NULL;
    struct text message = {0};
    nng_tls_config *tls = tls_for_client(&token, &err);
    ck_assert_int_eq(channel_open(&channel, token.address, tls, &wait), 0);
    const struct text request = {(char *)bytes, strlen(bytes), 0};
    ck_assert_int_eq(channel_exchange(channel, &request, &message, &wait), 0);
    channel_close(channel);
    nng_tls_config_free(tls);
    return until_test_ends(text_take(&message));
}

START_TEST(no_kind_of_request_is_served_without_a_secret)
{
    farm_start_server("");
    for (enum request_kind kind = 0; kind < REQUEST_KIND_COUNT; kind++) {
        struct text bytes = {0};
        struct job_file file = {"k.json", digest_of("", 0), false};
        struct strings names = {&file.path, 1};
        request_encode(&(struct request){kind,
                                         .worker = {.name = "w", .device = {"cpu", .model = "any"}},
                                         .file = file.digest, .names = names, .role = "admin",
                                         .job = {.files = &file, .file_count = 1, .specs = names}},
                       &bytes);
        assert_contains(send_raw(until_test_ends(bytes.data)), "\"denied\":true");
    }
    assert_contains(send_raw("tune/999 {}\n"), "version 2, and this program version 999");
}
END_TEST

static int connect_plainly(void)
{
    struct token token = read_token("state/admin.token");
    const struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons(strtol(strrchr(token.address, ':') + 1, NULL, 10)),
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert(connect(fd, (const struct sockaddr *)&address, sizeof address) == 0);
    return fd;
}

START_TEST(a_request_outside_tls_is_not_served_even_with_the_secret)
{
    farm_start_server("");
    struct token token = read_token("state/admin.token");
    struct text request = {0};
    request_encode(&(struct request){.kind = REQUEST_JOBS, .secret = token.secret}, &request);
    assert_lacks(send_raw(until_test_ends(request.data)), "denied");

    int fd = connect_plainly();
    const uint32_t frame_head[] = {htonl(request.length), htonl(1)};
    send(fd, frame_head, sizeof frame_head, MSG_NOSIGNAL);
    send(fd, request.data, request.length, MSG_NOSIGNAL);
    char answer[4096];
    ssize_t size = recv(fd, answer, sizeof answer, MSG_WAITALL); // Until the server hangs up.
    ck_assert(size <= 0 || !memmem(answer, size, "tune/", strlen("tune/")));
}
END_TEST

START_TEST(peers_that_stall_babble_or_vanish_hold_up_nobody)
{
    farm_start_server("");
    const char *const openings[] = {"", "\x16\x03\x01\x01", "GET / HTTP/1.0\r\n\r\n"};
    for (size_t i = 0; i < 60; i++) {
        int fd = connect_plainly();
        send(fd, openings[i % 3], strlen(openings[i % 3]), MSG_NOSIGNAL);
        if (i % 2) {
            close(fd);
        }
    }
    farm_start_worker("");
    farm_write_spec(3, "");
    shell_expect(0, "tune run k.json" JOIN);
    farm_assert_complete(3);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_server_prints_the_workers_command_and_keeps_its_secrets);
    tcase_add_test(tests, a_token_can_do_only_what_its_role_allows);
    tcase_add_test(tests, a_bad_token_request_changes_nothing);
    tcase_add_test(tests, revoking_a_token_ends_its_idle_worker_and_outlasts_a_crash);
    tcase_add_test(tests, a_wrong_secret_is_denied);
    tcase_add_test(tests, no_kind_of_request_is_served_without_a_secret);
    tcase_add_test(tests, a_request_outside_tls_is_not_served_even_with_the_secret);
    tcase_add_test(tests, peers_that_stall_babble_or_vanish_hold_up_nobody);
}
