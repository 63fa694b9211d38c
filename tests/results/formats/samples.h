// Small files in other tools' formats, with ' for ", as write_json() takes them.
#pragma once

// A cache's start, as Kernel Tuner leaves it while it runs: entries and the closing braces follow.
#define CACHE_HEADER                                                                             \
    "{\n'device_name': 'Big GPU',\n'kernel_name': 'blur',\n'problem_size': [640, 480],\n"        \
    "'tune_params_keys': ['x', 'mode'],\n'tune_params': {'x': [1, 2, 4], 'mode': ['a', 'b']},\n" \
    "'cache': {\n"

// Lines 8 to 10 of a cache.
#define CACHE_ENTRIES                                                                         \
    "'1,a': {'x': 1, 'mode': 'a', 'time': 8.23, 'times': [8.2, 8.26], 'compile_time': 70.5, " \
    "'timestamp': '2024-03-01 12:00:00.250000+01:00'},\n"                                     \
    "'2,a': {'x': 2, 'mode': 'a', 'time': 'CompilationFailedConfig'},\n"                      \
    "'4,b': {'x': 4, 'mode': 'b', 'time': 0.30000000000000004}"

#define CACHE CACHE_HEADER CACHE_ENTRIES "}\n}"

#define T4_RESULT(config, invalidity, value, unit)                                           \
    "{'configuration': " config ", 'times': {}, 'invalidity': '" invalidity "', "            \
    "'correctness': 1, 'measurements': [{'name': 'time', 'value': " value ", 'unit': '" unit \
    "'}]}"

#define LOG_LINE(type, tile, result)                                                            \
    "{'input': ['llvm -mcpu=core', 'dense.x86', [['TENSOR', [8, 16], '" type "'], null], {}], " \
    "'config': {'index': 9007199254740993, 'code_hash': null, 'entity': [['tile', 'sp', " tile  \
    "], ['axes', 're', [1, 0]], ['hint', 'an', ['none', 'vec']], ['unroll', 'ot', true]]}, "    \
    "'result': " result ", 'version': 0.2}\n"

#define OLD_LOG_LINE                                                                              \
    "{'v': 0.1, 'r': [[0.5], 0, 1.5, 1600000000.5], 'i': ['cuda', 'conv', [3], {}, ['conv', 3], " \
    "{'i': 4, 't': 'direct', 'c': null, 'e': [['step', 'ot', 512]]}]}\n"

// Three results of one workload, the second a repeat and the third a failure.
#define LOG                                                                \
    LOG_LINE("float32", "[-1, 4]", "[[0.001, 0.003], 0, 1.0, 1600000000]") \
    LOG_LINE("float32", "[-1, 4]", "[[0.004], 0, 1.0, 1600000001]")        \
    LOG_LINE("float32", "[-1, 8]", "[[1000000000.0], 7, 10.0, 1600000002]")
