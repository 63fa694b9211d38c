# Writes HEADER, which defines TUNE_LOOPS_DIGEST as a digest of the contents of FILES.
foreach(path ${FILES})
    file(SHA256 ${path} digest)
    string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
file(WRITE ${HEADER} "#define TUNE_LOOPS_DIGEST \"${digest}\"\n")
