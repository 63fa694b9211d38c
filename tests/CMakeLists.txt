# Each FOLDER/test_NAME.c is a program, and the test FOLDER/NAME. FOLDER's other C files are its
# helpers. Tests in full/ need `./dev deps --full`.
find_package(PkgConfig REQUIRED)
pkg_check_modules(check REQUIRED IMPORTED_TARGET check)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC tune_cli tune_daemon tune_worker PkgConfig::check)
target_compile_definitions(test_support PUBLIC
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")

file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(source ${tests})
    string(REGEX MATCH "(.*)/test_(.*)\\.c" _ ${source})
    set(folder ${CMAKE_MATCH_1})
    set(name ${CMAKE_MATCH_2})
    string(REPLACE / _ stem ${folder})
    if(NOT TARGET helpers_${stem})
        file(GLOB helpers CONFIGURE_DEPENDS ${folder}/*.c)
        list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
        add_library(helpers_${stem} STATIC support/suite.h ${helpers})
        set_target_properties(helpers_${stem} PROPERTIES LINKER_LANGUAGE C)
        target_link_libraries(helpers_${stem} PUBLIC test_support)
    endif()
    add_executable(test_${stem}_${name} ${source})
    target_link_libraries(test_${stem}_${name} PRIVATE helpers_${stem})
    set_target_properties(test_${stem}_${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_test(NAME ${folder}/${name} COMMAND test_${stem}_${name})
    set_tests_properties(${folder}/${name} PROPERTIES LABELS ${folder} TIMEOUT 900
        ENVIRONMENT "TSAN_OPTIONS=halt_on_error=1:suppressions='${CMAKE_CURRENT_SOURCE_DIR}/tsan.supp'")
endforeach()

# These link only with the fuzz preset: ./dev fuzz NAME.
foreach(name expression results spec wire)
    add_executable(fuzz-${name} EXCLUDE_FROM_ALL fuzz/libfuzzer/entry.c fuzz/walk.c fuzz/${name}.c)
    target_compile_definitions(fuzz-${name} PRIVATE TARGET=fuzz_${name})
    target_link_libraries(fuzz-${name} PRIVATE tune_formats tune_wire)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
endforeach()
