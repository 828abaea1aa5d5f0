# Five general operations. Each has a variant for the CPU and one for the GPU, and a wrong twin.
set(sources)
foreach(name saxpy norm first_max row_sums dot8 wrong_twins)
  list(APPEND sources ${name}.cpp ${name}.cu)
endforeach()
warpgauge_add_worker(operations-worker NO_BUILTIN_VARIANTS SOURCES ${sources})
