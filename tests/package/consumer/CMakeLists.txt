cmake_minimum_required(VERSION 3.21)
project(consumer CXX)

if(SUTRA_URL)
  include(FetchContent)
  FetchContent_Declare(sutra GIT_REPOSITORY ${SUTRA_URL} GIT_TAG main)
  FetchContent_MakeAvailable(sutra)
else()
  find_package(sutra REQUIRED)
endif()

add_executable(consumer first_rules.cpp)
target_link_libraries(consumer PRIVATE sutra::sutra)
