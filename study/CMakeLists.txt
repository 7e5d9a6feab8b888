find_package(Boost REQUIRED)
find_package(nlohmann_json REQUIRED)

firstsweep_module(study
  PUBLIC fmt::fmt
  PRIVATE ICU::uc OpenSSL::Crypto TBB::tbb tomlplusplus::tomlplusplus firstsweep_external::csv
          $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# By itself, so that the test under ThreadSanitizer can link its own in its place.
set_source_files_properties(parallel.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(firstsweep_study PRIVATE FIRSTSWEEP_VERSION="${PROJECT_VERSION}")
