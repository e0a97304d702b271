#pragma once

#include <string_view>

namespace seqsweep {

/// page.html with its style, its scripts and the plotting library, which cmake/report.cmake puts together.
std::string_view report_page();

}  // namespace seqsweep
