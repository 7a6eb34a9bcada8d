pkg_check_modules(matio REQUIRED IMPORTED_TARGET GLOBAL matio)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
conescope_library(records PLUMBING
  PUBLIC conescope::color conescope::synthesis conescope::proto absl::time
  PRIVATE PkgConfig::matio OpenSSL::Crypto PNG::PNG JPEG::JPEG)

find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)
conescope_embed(conescope_records ReportAsset ${CHART_JS} report/plots.js report/snapshot.js
                report/report.js report/style.css)
