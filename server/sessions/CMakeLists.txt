conescope_library(sessions PLUMBING PUBLIC conescope::records conescope::storage spdlog::spdlog)
