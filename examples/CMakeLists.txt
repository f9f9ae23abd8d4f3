# Builds an example against the installed library.
cmake_minimum_required(VERSION 3.10)
project(xtc_prob_examples C)

find_package(xtc_prob 1.0 REQUIRED)

add_executable(dedup dedup.c)
target_link_libraries(dedup PRIVATE xtc_prob::xtc_prob)
