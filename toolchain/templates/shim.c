// Lets the worker call any kernel. The command line defines the macros.

RESULT kernel(PARAMETERS) __asm__(ENTRY);

// So that a missing entry cannot resolve to the C library's function of the same name.
__asm__(".hidden " ENTRY);

__attribute__((visibility("default"))) CALLER(void **args)
{
    KEEP_RESULT kernel(ARGUMENTS);
}
