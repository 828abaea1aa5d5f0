# Finding and enabling CUDA, for this project and for those that build workers against it.
include(${CMAKE_CURRENT_LIST_DIR}/architectures.cmake)

function(warpgauge_find_nvcc)
  if(NOT CMAKE_CUDA_COMPILER)
    # The toolkit's installer leaves nvcc off PATH.
    find_program(WARPGAUGE_NVCC NAMES $ENV{CUDACXX} nvcc
                 PATHS $ENV{CUDA_HOME}/bin /usr/local/cuda/bin)
    if(WARPGAUGE_NVCC)
      set(CMAKE_CUDA_COMPILER ${WARPGAUGE_NVCC} CACHE FILEPATH "CUDA compiler" FORCE)
    endif()
  endif()
endfunction()

# Tells a target's kernels what they were built for, which their reports then say.
function(_warpgauge_note_architectures target)
  # nvcc splits a definition at its commas.
  set(list "$<JOIN:$<TARGET_PROPERTY:CUDA_ARCHITECTURES>,+>")
  target_compile_definitions(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:WARPGAUGE_ARCHITECTURES=\"${list}\">")
endfunction()

# Sets WARPGAUGE_HAS_CUDA. A macro, because CMake enables languages only at file scope.
macro(warpgauge_enable_cuda)
  warpgauge_find_nvcc()
  set(WARPGAUGE_HAS_CUDA OFF)
  if(CMAKE_CUDA_COMPILER)
    set(WARPGAUGE_HAS_CUDA ON)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
      set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}")
    endif()
    warpgauge_choose_architectures(CMAKE_CUDA_ARCHITECTURES ${CMAKE_CUDA_COMPILER}
                                   "${CMAKE_CUDA_ARCHITECTURES}")
    if(NOT CMAKE_CUDA_COMPILER_LOADED)
      enable_language(CUDA)
    endif()
    if(CMAKE_VERSION VERSION_LESS 3.25.2)  # Debian 12's does not know nvcc's flag
      set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
      set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
    endif()
  endif()
endmacro()
