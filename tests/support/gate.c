#include "tests/support/gate.h"

#include <unistd.h>

#include "base/file.h"
#include "tests/support/suite.h"

const char *gate_close(const char *condition)
{
    const char *gate = absolute_path(GATE_FOLDER "/gate");
    write_file(gate, "");
    return until_test_ends(xformat("while ((%s) && access(\"%s\", F_OK) == 0)"
                                   "    usleep(link(\"%s\", \"%s-reached\") == 0 ? 0 : 1000);",
                                   condition, gate, gate, gate));
}

const char *gate_grant(void)
{
    struct error err;
    assert_ok(folder_make(GATE_FOLDER, 0755, &err), err);
    return "--allow-write " GATE_FOLDER;
}

bool gate_is_reached(void)
{
    return file_exists(GATE_FOLDER "/gate-reached");
}

void gate_open(void)
{
    ck_assert(unlink(GATE_FOLDER "/gate") == 0);
}
