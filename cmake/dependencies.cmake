# xsimd and nlohmann/json are header-only and private to the core.
add_library(gbhlfd_header_libraries INTERFACE)
set(GBHLFD_XSIMD_INCLUDE_DIR "" CACHE PATH "The folder that holds xsimd/xsimd.hpp")
set(GBHLFD_JSON_INCLUDE_DIR "" CACHE PATH "The folder that holds nlohmann/json.hpp")

function(gbhlfd_find_in_python package folder result)
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -c
            "import importlib.util as u; print(u.find_spec('${package}').submodule_search_locations[0])"
    OUTPUT_VARIABLE location OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(TO_CMAKE_PATH "${location}/${folder}" location)
  set(${result} "${location}" PARENT_SCOPE)
endfunction()

# Takes the headers from `folder` if there is one, else from an installed package, else from `url`.
function(gbhlfd_use_headers package oldest target folder url)
  if(NOT folder)
    find_package(${package} CONFIG QUIET)
    if(${package}_FOUND AND ${package}_VERSION VERSION_GREATER_EQUAL oldest)
      target_link_libraries(gbhlfd_header_libraries INTERFACE ${target})
      return()
    endif()
    include(FetchContent)
    # This subfolder has no CMakeLists.txt, so the package's own targets and options stay out.
    FetchContent_Declare(${package} URL "${url}" SOURCE_SUBDIR include)
    FetchContent_MakeAvailable(${package})
    set(folder "${${package}_SOURCE_DIR}/include")
  endif()
  target_include_directories(gbhlfd_header_libraries SYSTEM INTERFACE "${folder}")
endfunction()

if(GBHLFD_PYTHON)
  # A Python build takes both from its build requirements, so it needs PyPI and nothing else.
  find_package(Python 3.15 REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
  gbhlfd_find_in_python(pythran . GBHLFD_XSIMD_INCLUDE_DIR)
  gbhlfd_find_in_python(nlohmann_json include GBHLFD_JSON_INCLUDE_DIR)
endif()

gbhlfd_use_headers(xsimd 14 xsimd "${GBHLFD_XSIMD_INCLUDE_DIR}"
                   https://github.com/xtensor-stack/xsimd/archive/refs/tags/14.1.0.tar.gz)
gbhlfd_use_headers(nlohmann_json 3.11 nlohmann_json::nlohmann_json "${GBHLFD_JSON_INCLUDE_DIR}"
                   https://github.com/nlohmann/json/releases/download/v3.12.0/json.tar.xz)
