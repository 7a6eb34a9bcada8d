conescope_library(flags PLUMBING PUBLIC conescope::client conescope::terminal conescope::records)
