# Two row operations. Each is its formula, with a variant for the CPU and one for the GPU.
# The worker also has a launcher of the built-in RMSNorm.
warpgauge_add_worker(rows-worker NO_BUILTIN_VARIANTS SOURCES add_rmsnorm.cpp quantise.cpp on_cpu.cpp on_gpu.cu launcher.cu)
