# A project of its own, which finds an installed Sutra as any game would.
cmake_minimum_required(VERSION 3.21)
project(stealth_squad CXX)

find_package(sutra 1.0 REQUIRED)
find_package(EnTT 3.13 QUIET)
if(NOT EnTT_FOUND)
  include(FetchContent)
  FetchContent_Declare(EnTT GIT_REPOSITORY https://github.com/skypjack/entt.git GIT_TAG v3.16.0 GIT_SHALLOW TRUE)
  FetchContent_MakeAvailable(EnTT)
endif()

add_executable(stealth-squad main.cpp saving.cpp world.cpp)
target_link_libraries(stealth-squad PRIVATE sutra::sutra EnTT::EnTT)
target_compile_definitions(stealth-squad PRIVATE DEFAULT_RULES="${PROJECT_SOURCE_DIR}/rules")
