option(SUTRA_COMPILE_RULES "If this is off, sutra_compile_rules gives empty code, so the rules are interpreted" ON)
set(SUTRA_CLI "" CACHE FILEPATH "A sutra-cli that runs on this machine, for sutra_compile_rules. By default it is looked for")

# Adds a source from to_cpp or sutra-cli compile to a target. The source undoes a game's floating-point flags by itself,
# so these options only keep it fast.
function(sutra_add_native_source target source)
  target_sources(${target} PRIVATE ${source})
  if(MSVC)
    set(options /fp:precise /utf-8)
  else()
    set(options -fno-fast-math -ffp-contract=off -fno-math-errno)
  endif()
  set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES
                              COMPILE_OPTIONS "${options}" SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

function(sutra_find_cli result)
  if(SUTRA_CLI)
    set(${result} ${SUTRA_CLI} PARENT_SCOPE)
  elseif(TARGET sutra-cli AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
    set(${result} sutra-cli PARENT_SCOPE)
  else()
    # When cross-compiling, the one that was installed beside this library is for the other machine.
    get_property(installed GLOBAL PROPERTY SUTRA_INSTALLED_CLI_DIR)
    if(installed AND NOT CMAKE_CROSSCOMPILING)
      find_program(sutra_found_cli sutra-cli PATHS ${installed} NO_DEFAULT_PATH NO_CACHE)
    endif()
    find_program(sutra_found_cli sutra-cli PATHS ENV PATH NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
    if(NOT sutra_found_cli)
      message(FATAL_ERROR "sutra_compile_rules needs a sutra-cli that runs on this machine. Put one on the PATH, or give its "
                          "path as -DSUTRA_CLI=FILE. If Sutra is part of this build, -DSUTRA_BUILD_CLI=ON makes one.")
    endif()
    set(${result} ${sutra_found_cli} PARENT_SCOPE)
  endif()
endfunction()

# sutra_compile_rules(TARGET RULES... [NAME name] [VOCABULARY file])
#
# Compiles rule files to C++ as part of the target, again whenever they or the files that they read have changed.
# For rules/guard.json, the target then has `extern const sutra::NativeCode guard_code`. With NAME, all the files are in
# one NativeCode of that name, and what they have in common is compiled once.
function(sutra_compile_rules target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "NAME;VOCABULARY" "")
  if(NOT given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "sutra_compile_rules has no rule files. Write sutra_compile_rules(${target} rules/guard.json)")
  endif()
  if(given_VOCABULARY)
    cmake_path(ABSOLUTE_PATH given_VOCABULARY NORMALIZE)
    set(vocabulary --vocabulary ${given_VOCABULARY})
  else()
    set(vocabulary)
  endif()
  if(NOT given_NAME)
    foreach(file IN LISTS given_UNPARSED_ARGUMENTS)
      cmake_path(GET file STEM LAST_ONLY stem)
      string(MAKE_C_IDENTIFIER "${stem}_code" name)
      string(REPLACE "--vocabulary" "VOCABULARY" passed_on "${vocabulary}")
      sutra_compile_rules(${target} ${file} NAME ${name} ${passed_on})
    endforeach()
    return()
  endif()

  get_property(names TARGET ${target} PROPERTY SUTRA_NATIVE_NAMES)
  if(given_NAME IN_LIST names)
    message(FATAL_ERROR "${target} has native code named ${given_NAME} already. Give sutra_compile_rules another NAME for "
                        "${given_UNPARSED_ARGUMENTS}")
  endif()
  set_property(TARGET ${target} APPEND PROPERTY SUTRA_NATIVE_NAMES ${given_NAME})

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/sutra_native/${target})
  if(NOT SUTRA_COMPILE_RULES)
    file(CONFIGURE OUTPUT ${folder}/${given_NAME}.empty.cpp CONTENT
         "#include <sutra/native_code.hpp>\nextern const sutra::NativeCode ${given_NAME};\nconst sutra::NativeCode ${given_NAME}(nullptr, 0);\n")
    target_sources(${target} PRIVATE ${folder}/${given_NAME}.empty.cpp)
    return()
  endif()

  sutra_find_cli(cli)
  set(files)
  foreach(file IN LISTS given_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    list(APPEND files ${file})
  endforeach()
  file(MAKE_DIRECTORY ${folder})
  set(source ${folder}/${given_NAME}.cpp)
  add_custom_command(OUTPUT ${source} DEPENDS ${files} ${cli} DEPFILE ${source}.d VERBATIM
                     COMMAND ${cli} compile ${files} ${vocabulary} --name ${given_NAME} -o ${source} --depfile ${source}.d
                     COMMENT "Compiling rules to ${given_NAME}.cpp")
  # A command serves only the targets of its own directory, and this one may have been made in another.
  add_custom_target(${target}-${given_NAME} DEPENDS ${source})
  add_dependencies(${target} ${target}-${given_NAME})
  set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON)
  sutra_add_native_source(${target} ${source})
endfunction()
