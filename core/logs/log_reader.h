#pragma once

#include "core/logs/log_format.h"

#include <chrono>
#include <optional>

namespace lrlab {

/// How often a log that is followed is looked at.
inline constexpr std::chrono::milliseconds logPollInterval{500};

/// Reads a run on this machine, and then what is added to it. It keeps none of its values.
class LogReader {
public:
    /// `run` is empty where the path has only one.
    LogReader(std::filesystem::path path, std::string run)
        : path_(std::move(path)), runName_(std::move(run)) {}

    /// The next piece, or why there is none. Empty when nothing has changed since the last.
    std::optional<LogNews> next();

private:
    LogNews read();
    /// False when there are several to choose from, which are then put in the news.
    bool find(LogNews& news);
    double ageOf(const LogNews& news);
    bool hasBecomeAnother();
    void open(const FoundRun& run);

    std::filesystem::path path_;
    std::string runName_;
    FoundRun run_;
    /// Of the folder, when it was searched.
    std::filesystem::file_time_type searchedAt_;
    std::unique_ptr<LogSink> sink_;
    std::unique_ptr<RunSource> source_;
    Step points_ = 0;
    double lastEntryAt_ = 0;
    bool startsOver_ = true;
    /// Without its points.
    LogNews told_;
};

} // namespace lrlab
