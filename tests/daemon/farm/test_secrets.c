// What a failing program prints of its environment reaches no store, snapshot or report.
#include <sqlite3.h>

#include "tests/support/farm.h"

static void write_command(void)
{
    write_file("step.sh", "[ $2 = $1 ] || { echo \"cost: $2\"; exit; }\n"
                          "echo \"no login with $ON_SERVER $ON_WORKER $IN_SPEC $3\" >&2; exit 1\n");
    write_json("c.json", "{'name': 'c', 'language': 'command', 'knobs': {'P': [1, 2, 3]},"
                         " 'build': ['sh', 'step.sh', '2', '{P}', '--password=Hush0'],"
                         " 'run': ['sh', 'step.sh', '3', '{P}', '--password=Hush0'],"
                         " 'env': {'IN_SPEC': 'Hush1spec-{P}'}, 'objective': 'cost'}");
}

START_TEST(a_farm_stores_no_value_from_an_environment)
{
    write_command();
    setenv("ON_SERVER", "Hush2server", 1);
    farm_start_server("");
    unsetenv("ON_SERVER");
    setenv("ON_WORKER", "Hush3worker", 1);
    farm_start_worker("");
    unsetenv("ON_WORKER");
    assert_lacks(shell_expect(0, "tune run c.json" JOIN " 2>&1").out, "Hush");
    const char *trials = shell_expect(0, "tune export --format csv" JOIN).out;
    assert_contains(trials, "${ON_WORKER} ${IN_SPEC}3 --password=${password}");
    assert_lacks(trials, "Hush");
    shell_expect(0, "tune snapshot" JOIN " && tune report" JOIN);
    shell_expect(1, "grep -a -e Hush -e step.sh tune.snapshot");
    shell_expect(1, "grep -a Hush tune-report.html");
    assert_contains(shell_expect(0, "tune best c --json --db tune.snapshot").out, "{\"P\":1}");
    assert_contains(shell_expect(0, "tune best c.json --json --db tune.snapshot").out, "{\"P\":1}");
}
END_TEST

START_TEST(reports_and_exports_mask_what_an_earlier_release_stored)
{
    write_command();
    shell_expect(0, "tune run c.json");
    sqlite3 *db;
    ck_assert_int_eq(sqlite3_open("tune.db", &db), SQLITE_OK);
    const char *unmask =
        "UPDATE trial SET message = 'as Hush0, Hush1spec-2, Hush4here' WHERE status != 'ok'";
    ck_assert_int_eq(sqlite3_exec(db, unmask, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
    const char *page = shell_expect(0, "HERE=Hush4here tune report --output -").out;
    assert_contains(page, "as ${password}, ${IN_SPEC}2, ${HERE}");
    assert_lacks(page, "Hush");
    const char *csv = shell_expect(0, "HERE=Hush4here tune export --format csv").out;
    assert_contains(csv, "as ${password}, ${IN_SPEC}2, ${HERE}");
    assert_lacks(csv, "Hush");
    shell_expect(0, "mkdir state && tune merge tune.db --db state/tune.db");
    farm_start_server("");
    assert_contains(shell_expect(0, "tune export --format csv" JOIN).out,
                    "as ${password}, ${IN_SPEC}2,");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_farm_stores_no_value_from_an_environment);
    tcase_add_test(tests, reports_and_exports_mask_what_an_earlier_release_stored);
}
