# Each FOLDER/test_NAME.c is a program, and the test FOLDER/NAME. FOLDER's other C files are its
# helpers. Tests in full/ need `./dev deps --full`, and those in gpu/ a GPU.
find_package(PkgConfig REQUIRED)
pkg_check_modules(check REQUIRED IMPORTED_TARGET check)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC tune_cli tune_daemon tune_worker tune_ir PkgConfig::check)
target_compile_definitions(test_support PUBLIC
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")

function(tune_add_test name label)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 900 SKIP_RETURN_CODE 77
        ENVIRONMENT "TSAN_OPTIONS=halt_on_error=1:suppressions='${CMAKE_CURRENT_SOURCE_DIR}/tsan.supp'")
endfunction()

# Each group of optional_tests() is a test of its own, so that a skip hides no other result.
function(tune_add_tests source name label program)
    file(READ ${source} text)
    string(REGEX MATCHALL "optional_tests\\([ \n]*\"[^\"]+" groups "${text}")
    list(TRANSFORM groups REPLACE "^[^\"]*\"" "")
    foreach(group ${groups})
        tune_add_test(${name}/${group} ${label} ${program} ${group})
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    endforeach()
    if(NOT text MATCHES "\\(void\\)tests;") # Unless all of its tests are optional.
        tune_add_test(${name} ${label} ${program} --without ${groups})
    endif()
endfunction()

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
    tune_add_tests(${source} ${folder}/${name} ${folder} test_${stem}_${name})
endforeach()

target_link_libraries(test_client_session PRIVATE tune_lookup)

# These link only with the fuzz preset: ./dev fuzz NAME.
foreach(name expression results spec wire)
    add_executable(fuzz-${name} EXCLUDE_FROM_ALL fuzz/libfuzzer/entry.c fuzz/walk.c fuzz/${name}.c)
    target_compile_definitions(fuzz-${name} PRIVATE TARGET=fuzz_${name})
    target_link_libraries(fuzz-${name} PRIVATE tune_formats tune_wire)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
endforeach()
