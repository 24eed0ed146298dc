#pragma once

#include "core/results/run_result.h"

namespace lrlab {

/// A design's runs under its seeds.
struct ReportedRun {
    std::string name;
    std::vector<ResultPtr> seeds;
};

enum class ReportFormat : std::uint8_t { Csv, Markdown, Latex };

/// A row for each, with the mean and the standard deviation of each final measure over the seeds that
/// finished. CSV has all their digits in two columns, and the others are rounded for reading. LaTeX needs no
/// package.
std::string reportTable(const std::vector<ReportedRun>& runs, ReportFormat format);

} // namespace lrlab
