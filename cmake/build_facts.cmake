# Writes OUTPUT, a worker's `main` with its commit and BUILD_TYPE, if they have changed. It is no part
# of a library, so that the linker refuses a kernel's file that has a `main` of its own.
execute_process(COMMAND git describe --always --dirty --abbrev=40 --exclude=*
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
namespace warpgauge {
int worker_main(int argc, char** argv);
extern const char* const worker_commit = "@commit@";
extern const char* const worker_build_type = "@BUILD_TYPE@";
}  // namespace warpgauge
int main(int argc, char** argv) { return warpgauge::worker_main(argc, argv); }
]] @ONLY)
