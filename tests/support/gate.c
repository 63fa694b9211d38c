#include "tests/support/gate.h"

#include <unistd.h>

#include "base/file.h"
#include "tests/support/suite.h"

const char *gate_close(const char *condition)
{
    const char *gate = absolute_path("gate");
    write_file(gate, "");
    return until_test_ends(xformat("while ((%s) && access(\"%s\", F_OK) == 0)"
                                   "    usleep(link(\"%s\", \"%s-reached\") == 0 ? 0 : 1000);",
                                   condition, gate, gate, gate));
}

bool gate_is_reached(void)
{
    return file_exists("gate-reached");
}

void gate_open(void)
{
    ck_assert(unlink("gate") == 0);
}
