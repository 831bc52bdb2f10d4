cmake_minimum_required(VERSION 3.21)
project(native CXX)

find_package(sutra REQUIRED)
add_executable(native main.cpp)
target_link_libraries(native PRIVATE sutra::sutra)
sutra_compile_rules(native "my rules/root.json")
