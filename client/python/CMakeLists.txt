# Links the package together in python/ of the build folder, for PYTHONPATH.
set(package ${PROJECT_BINARY_DIR}/python/tune)
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/tune tune/*.*)
foreach(file ${files})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/tune/${file} ${package}/${file} SYMBOLIC)
endforeach()
foreach(folder bin lib)
    file(CREATE_LINK ${PROJECT_BINARY_DIR}/${folder} ${package}/${folder} SYMBOLIC)
endforeach()

# scikit-build-core installs this component alone, and adds the Python files.
install(CODE "set(built \"${PROJECT_BINARY_DIR}\")
    set(CMAKE_OBJDUMP \"${CMAKE_OBJDUMP}\")
    set(libclang \"${clang_LIBRARY}\")
    set(CMAKE_STRIP \"${CMAKE_STRIP}\")
    include(\"${PROJECT_SOURCE_DIR}/packaging/wheel/bundle.cmake\")"
    COMPONENT python EXCLUDE_FROM_ALL)
