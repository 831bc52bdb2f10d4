# Each dependency comes from the system if it is there, and else from a pinned tag.
include(FetchContent)

macro(sutra_require package version target repository tag)
  if(NOT TARGET ${target})
    find_package(${package} ${version} QUIET)
  endif()
  if(NOT TARGET ${target})
    message(STATUS "Sutra: ${package} is not installed, so ${tag} is fetched")
    FetchContent_Declare(${package} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW TRUE)
    FetchContent_MakeAvailable(${package})
    # Warnings in a dependency's headers are not ours.
    get_target_property(sutra_real_target ${target} ALIASED_TARGET)
    get_target_property(sutra_includes ${sutra_real_target} INTERFACE_INCLUDE_DIRECTORIES)
    set_target_properties(${sutra_real_target} PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${sutra_includes}")
  endif()
endmacro()

# Lets the variables below set the dependencies' options.
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)

# An installed Sutra needs nlohmann_json, so a fetched one is installed with it.
set(JSON_Install ${SUTRA_INSTALL})
set(JSON_BuildTests OFF)
sutra_require(nlohmann_json 3.11 nlohmann_json::nlohmann_json https://github.com/nlohmann/json.git v3.11.3)

if(SUTRA_BUILD_CLI)
  set(CLI11_INSTALL OFF)
  sutra_require(CLI11 2.1 CLI11::CLI11 https://github.com/CLIUtils/CLI11.git v2.4.2)
endif()

# Only its header is wanted: its own CMake would bring TLS and compression with it.
if(SUTRA_BUILD_DEBUGGER OR SUTRA_BUILD_EDITOR OR SUTRA_BUILD_BENCH)
  find_path(SUTRA_HTTPLIB_INCLUDE httplib.h DOC "The folder with the header of cpp-httplib")
  if(NOT SUTRA_HTTPLIB_INCLUDE)
    message(STATUS "Sutra: cpp-httplib is not installed, so v0.43.2 is fetched")
    FetchContent_Declare(httplib GIT_REPOSITORY https://github.com/yhirose/cpp-httplib.git GIT_TAG v0.43.2 GIT_SHALLOW TRUE
                         SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(httplib)
    set(SUTRA_HTTPLIB_INCLUDE ${httplib_SOURCE_DIR})
  endif()
  # Debian takes the code out of the header, into a shared library.
  file(STRINGS ${SUTRA_HTTPLIB_INCLUDE}/httplib.h sutra_httplib_code REGEX "^inline Server::Server")
  if(NOT sutra_httplib_code)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(sutra_httplib REQUIRED cpp-httplib)
    set(SUTRA_HTTPLIB_LIBRARY ${sutra_httplib_LINK_LIBRARIES})
  endif()
endif()

if(SUTRA_BUILD_TESTS)
  set(DOCTEST_NO_INSTALL ON)
  set(DOCTEST_WITH_MAIN_IN_STATIC_LIB OFF)
  sutra_require(doctest 2.4 doctest::doctest https://github.com/doctest/doctest.git v2.4.12)
endif()
