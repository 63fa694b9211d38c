#include "tests/e2e/variants.h"

void variants_write(const struct variants *variants)
{
    write_file("k.c",
               until_test_ends(xformat("#include <math.h>\n#include <stdint.h>\n"
                                       "#include <stdlib.h>\n#include <string.h>\n"
                                       "#include <unistd.h>\n"
                                       "#define EACH(i, end) for (int i = 0; i < (end); i++)\n%s",
                                       variants->source)));
    write_json("k.json",
               until_test_ends(xformat("{'source': 'k.c', 'flags': ['-O1', '-ffp-contract=off'], "
                                       "'libraries': ['m'], 'knobs': {'V': 'range(8)'}, %s}",
                                       variants->keys)));
}

const char *variant_try(int variant, int status)
{
    return shell_expect(status, "tune try k.json V=%d 2>&1", variant).out;
}
