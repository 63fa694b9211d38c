// Goes before a PolyBench program, and makes it dump each element as a double in binary. Its own
// dump has two decimals, which would hide a missing term.
#include <stdio.h>

static inline void dump_element(double value)
{
    fwrite(&value, sizeof value, 1, stdout);
}

#define DUMP_SECOND(first, second, ...) second
#define DUMP_VALUE(value) _Generic((value), const char * : 0, char * : 0, default : (value))
#define DUMP_IS_TEXT(value) _Generic((value), const char * : 1, char * : 1, default : 0)
#define DUMP(value) (DUMP_IS_TEXT(value) ? (void)0 : dump_element(DUMP_VALUE(value)))
#define fprintf(stream, ...) DUMP(DUMP_SECOND(__VA_ARGS__, "", ""))
