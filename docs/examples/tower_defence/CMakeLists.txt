# A project of its own, which finds an installed Sutra as any game would.
cmake_minimum_required(VERSION 3.21)
project(tower_defence CXX)

find_package(sutra 1.0 REQUIRED)
find_package(EnTT 3.13 QUIET)
if(NOT EnTT_FOUND)
  include(FetchContent)
  FetchContent_Declare(EnTT GIT_REPOSITORY https://github.com/skypjack/entt.git GIT_TAG v3.16.0 GIT_SHALLOW TRUE)
  FetchContent_MakeAvailable(EnTT)
endif()
find_package(SDL2 2.0.18 QUIET)

add_executable(tower-defence main.cpp bindings.cpp debugging.cpp headless.cpp map.cpp saving.cpp world.cpp)
target_link_libraries(tower-defence PRIVATE sutra::sutra EnTT::EnTT)
target_compile_definitions(tower-defence PRIVATE DEFAULT_RULES="${PROJECT_SOURCE_DIR}/rules")

# The rules as C++. After a change to bindings.cpp, write the vocabularies again with the game's `vocabulary` command.
foreach(name rounds spawner tower creep)
  sutra_compile_rules(tower-defence rules/${name}.json VOCABULARY vocabularies/${name}.vocabulary.json)
endforeach()

# A game that ships would leave this out.
if(TARGET sutra::debugger)
  target_link_libraries(tower-defence PRIVATE sutra::debugger)
  target_compile_definitions(tower-defence PRIVATE WITH_DEBUGGER)
endif()

if(SDL2_FOUND)
  target_sources(tower-defence PRIVATE canvas.cpp drawing.cpp window.cpp)
  target_link_libraries(tower-defence PRIVATE SDL2::SDL2)
  target_compile_definitions(tower-defence PRIVATE WITH_WINDOW SDL_MAIN_HANDLED)
else()
  message(STATUS "SDL2 was not found, so the game will only run with --headless")
endif()
