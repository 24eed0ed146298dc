#pragma once

#include "core/results/run_result.h"

// Logs of training, read as results. A format is a file in formats/ and a line in log_format.cpp.
namespace lrlab {

struct LogFormat {
    /// `bytes` are the whole log, which need not be text.
    bool (*recognises)(std::string_view bytes) = nullptr;
    /// Adds the series. It may leave off at step `until`.
    void (*read)(std::string_view bytes, Step until, RunResult& result) = nullptr;
};

/// A log's steps before `until`, as a run that has ended and has no plan. Errors are InputErrors, which leave
/// naming the file to the caller.
RunResult readLog(std::string_view bytes, Step until = never);

} // namespace lrlab
