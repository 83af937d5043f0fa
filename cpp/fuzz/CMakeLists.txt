# The core needs the instrumentation too:
#   CMAKE_CXX_FLAGS="-fsanitize=address,undefined,fuzzer-no-link"
foreach(name IN ITEMS metadata model recipe)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE gbhlfd_fixtures gbhlfd_core)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()

add_executable(write_seeds write_seeds.cpp)
target_link_libraries(write_seeds PRIVATE gbhlfd_fixtures gbhlfd_core)
