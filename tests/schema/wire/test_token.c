#include <sys/stat.h>

#include "tests/schema/wire/mock_server.h"

static struct token new_token(void)
{
    struct mock_server *server = mock_start("127.0.0.1:0", 0);
    struct token token = server->token;
    mock_stop(server);
    return token;
}

START_TEST(only_its_owner_can_read_a_token_or_a_key)
{
    umask(0);
    write_file("mock.token", "an older file, open to all");
    new_token();
    struct stat status;
    ck_assert(stat("mock.token", &status) == 0 && (status.st_mode & 0777) == 0600);
    ck_assert(stat("mock.key", &status) == 0 && (status.st_mode & 0777) == 0600);
}
END_TEST

START_TEST(a_token_survives_an_editor)
{
    struct token token = new_token();
    struct token read;
    struct error err;
    write_file("a.token", until_test_ends(xformat("\xef\xbb\xbf\r\n %s\r\n%s\t%s \r\n\r\n",
                                                  token.address, token.key, token.secret)));
    assert_ok(token_read("a.token", &read, &err), err);
    ck_assert_str_eq(read.address, token.address);
    ck_assert_str_eq(read.key, token.key);
    ck_assert_str_eq(read.secret, token.secret);
}
END_TEST

START_TEST(a_token_cut_short_is_refused_without_being_quoted)
{
    struct token token = new_token();
    char *line = until_test_ends(xstrdup(read_file("mock.token")));
    token.secret[8] = '\0';
    for (size_t length = strlen(line) - 1; length-- > 0;) {
        struct error err;
        line[length] = '\0';
        write_file("cut.token", line);
        ck_assert(!token_read("cut.token", &(struct token){0}, &err));
        ck_assert_int_eq(err.kind, ERROR_INPUT);
        assert_lacks(err.message, token.secret);
    }
}
END_TEST

START_TEST(an_address_is_a_host_and_a_port)
{
    ck_assert_int_eq(address_host_length("farm.example:7557"), 12);
    ck_assert_int_eq(address_host_length("[::1]:0"), 5);
    ck_assert_int_eq(address_host_length(":80"), 0);
    const char *const bad[] = {"", "7557", "a:", "a:65536", "a:-1", "a:1x", "::1:80", "tcp://a:1"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ck_assert_msg(address_host_length(bad[i]) < 0, "accepted '%s'", bad[i]);
    }
}
END_TEST

START_TEST(a_damaged_key_is_reported_and_not_replaced)
{
    struct error err;
    write_file("key", "junk");
    const struct listener_options options = {.address = "127.0.0.1:0", .key_path = "key"};
    ck_assert(!listener_new(&options, &err));
    assert_contains(err.message, "holds no server key");
    ck_assert_str_eq(read_file("key"), "junk");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, only_its_owner_can_read_a_token_or_a_key);
    tcase_add_test(tests, a_token_survives_an_editor);
    tcase_add_test(tests, a_token_cut_short_is_refused_without_being_quoted);
    tcase_add_test(tests, an_address_is_a_host_and_a_port);
    tcase_add_test(tests, a_damaged_key_is_reported_and_not_replaced);
}
