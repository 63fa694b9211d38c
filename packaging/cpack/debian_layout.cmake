# Rearranges the staged files of each package as Debian expects them.
foreach(component ${CPACK_COMPONENTS_ALL})
    string(TOUPPER ${component} upper)
    set(share ${CPACK_TEMPORARY_DIRECTORY}/${component}/usr/share)
    set(documents ${share}/doc/${CPACK_DEBIAN_${upper}_PACKAGE_NAME})

    file(READ ${CPACK_TUNE_SOURCE_DIR}/LICENSE licence)
    file(READ ${CPACK_TUNE_SOURCE_DIR}/NOTICE.md notices)
    file(READ ${CPACK_TUNE_SOURCE_DIR}/CHANGELOG.md changes)
    file(WRITE ${documents}/copyright "${licence}\n${notices}\n"
        "On Debian, the LGPL and the Apache licence are in /usr/share/common-licenses/LGPL-2.1 and\n"
        "/usr/share/common-licenses/Apache-2.0.\n")
    file(WRITE ${documents}/changelog "${changes}")

    file(GLOB pages ${share}/man/man1/*.1)
    execute_process(COMMAND gzip -9n ${documents}/changelog ${pages} COMMAND_ERROR_IS_FATAL ANY)

    # Debian's zsh looks in site-functions only under /usr/local.
    if(EXISTS ${share}/zsh)
        file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
    endif()
endforeach()
